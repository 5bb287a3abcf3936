# One organisation's rules. It combines some recipes of docs/fleet.md.
replicas:
  default: 3
limits:
  maxNodes: 10
nodeLabels:
  deniedDomains: [node-restriction.kubernetes.io]
overrides:
  - match: {namespaces: [web, web-*]}
    reason: The web team's ceiling
    limits: {maxNodes: 30}
  - match: {namespaces: [data, data-*]}
    reason: The data team's ceiling
    limits: {maxNodes: 80}
  - match: {namespaces: [ml, ml-*]}
    reason: Training jobs need room
    limits: {maxNodes: 200}
  - match: {namespaces: ["*-prod"]}
    reason: Production must survive losing a node
    limits: {required: true, minNodes: 2}
  - match: {userGroups: [platform]}
    reason: The platform team isolates nodes
    nodeLabels: {deniedDomains: []}
  - match: {namespaces: [web-prod], clusters: [shop], pools: [legacy]}
    reason: The legacy pool is being retired
    rules: {limits-ceiling: warn, replicas-ceiling: warn}
