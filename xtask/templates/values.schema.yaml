# The chart's own values. `make generate` adds the names of the covers and the settings' schema.
$schema: http://json-schema.org/draft-07/schema#
title: node-autoscaling-policy values
type: object
additionalProperties: false
required: [stage, kubewarden]
properties:
  repository:
    description: Where the module was pushed, as `host/org`. Required. The module's tag is the chart's version.
    type: string
    pattern: ^([a-z0-9][a-z0-9.-]*(:[0-9]+)?(/[a-z0-9._-]+)*)?$
  digest:
    description: Pins the module, as `sha256:…`. Change it with each upgrade, as it wins over the tag.
    type: string
    pattern: ^(sha256:[0-9a-f]{64})?$
  stage:
    description: "`monitor` only logs. `warn` makes fixes, and says what it would deny. `enforce` denies."
    enum: [monitor, warn, enforce]
  covers:
    description: What is sent to the policy. Empty means all that the cluster serves, without `workloads`. `scale` and `deletions` come with the settings that need them.
    type: array
    items: {type: string}
  settings:
    description: The policy's settings, one block for all that is covered.
    properties:
      # Helm reads these with Go's own parser, as Cluster API does. templates/checks.yaml relies on that.
      nodeLabels: {properties: {additionalSyncMachineLabels: {items: {format: regex}}}}
  failurePolicy:
    description: >-
      Whether writes `Fail` or go on (`Ignore`) while the policy's server is down. Empty means `Fail` at `enforce`, and
      `Ignore` before. `workloads`, `scale` and `deletions` always go on.
    enum: ["", Fail, Ignore]
  namespaceSelector:
    description: A label selector for the namespaces that are covered. NodePools have none, and are always covered.
    type: object
    additionalProperties: false
    properties:
      matchLabels:
        type: object
        additionalProperties: {type: string}
      matchExpressions:
        type: array
        items:
          type: object
          additionalProperties: false
          required: [key, operator]
          properties:
            key: {type: string, minLength: 1}
            operator: {enum: [In, NotIn, Exists, DoesNotExist]}
            values: {type: array, items: {type: string}}
          # Kubewarden stores a selector that breaks this, and then cannot make the policy's webhook.
          if: {properties: {operator: {enum: [In, NotIn]}}}
          then: {required: [values], properties: {values: {minItems: 1}}}
          else: {properties: {values: {maxItems: 0}}}
  kubewarden:
    type: object
    additionalProperties: false
    required: [namespace, policyServer, serviceAccounts]
    properties:
      namespace:
        description: The namespace of Kubewarden's accounts.
        type: string
        minLength: 1
      policyServer:
        description: The PolicyServer that runs the policy. Kubewarden refuses to change it later.
        type: string
        minLength: 1
      serviceAccounts:
        type: object
        additionalProperties: false
        required: [policyServer]
        properties:
          policyServer:
            description: That server's account. It may `get` what is looked up.
            type: string
            minLength: 1
          auditScanner:
            description: The audit scanner's account, which may `list` what is covered. Empty grants nothing.
            type: string
  # Helm passes this to every subchart.
  global: {type: object}
