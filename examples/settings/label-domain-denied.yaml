nodeLabels:
  deniedDomains: [node-restriction.kubernetes.io]
