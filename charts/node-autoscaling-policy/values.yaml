# README.md describes each value.

# Where the module was pushed, as host/org. Required.
repository: ""
digest: ""

# monitor, then warn, then enforce.
stage: monitor

# Such as [cluster-api, eks, aws, scale]. Empty means all that the cluster serves, without workloads.
# A ceiling, a floor, a total or a freeze adds scale, and a freeze adds deletions.
covers: []

# Such as {lookups: true, limits: {maxNodes: 100}}.
settings: {}

# Fail or Ignore. Empty means Fail at enforce, and Ignore before.
failurePolicy: ""
namespaceSelector: {}

# As Kubewarden's own charts install it.
kubewarden:
  namespace: kubewarden
  policyServer: default
  serviceAccounts:
    policyServer: policy-server
    auditScanner: audit-scanner
