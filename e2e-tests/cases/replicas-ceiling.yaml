cases:
  - name: a declared count
    settings: &fifty {limits: {maxNodes: 50}}
    object: &sixty {<<: *md, spec: {replicas: 60}}
    expect: &warned {warned: [replicas-ceiling]}
  - {name: at the ceiling, settings: *fifty, object: {<<: *md, spec: {replicas: 50}}}
  - {name: a default annotation, settings: *fifty, object: {<<: *md, metadata: {annotations: {*default : "51"}}}, expect: *warned}
  - {name: a pool entry, settings: *fifty, object: {<<: *cluster, spec: {topology: {workers: {machinePools: [{name: a, replicas: 51}]}}}}, expect: *warned}
  - {name: as a denial, settings: &firm {<<: *fifty, rules: {replicas-ceiling: deny}}, object: *sixty, before: {spec: {replicas: 59}}, expect: &denied {denied: [replicas-ceiling]}}
  - {name: a step down, settings: *firm, object: *sixty, before: {spec: {replicas: 61}}, expect: &step {<<: *warned, says: ["(Not denied: a step toward the right value.)"]}}
  - name: a Scale needs no lookup
    settings: *firm
    object: &scale {apiVersion: autoscaling/v1, kind: Scale, spec: {replicas: 60}}
    before: &from-two {spec: {replicas: 2}}
    request: &to-scale {subResource: scale, resource: {group: cluster.x-k8s.io, version: v1beta2, resource: machinedeployments}}
    expect: *denied
  - {name: a Scale down, settings: *firm, object: *scale, before: {spec: {replicas: 90}}, request: *to-scale, expect: *step}
  - name: with a lookup, a Scale gets the settings of its group
    settings: {<<: *firm, lookups: true, overrides: [{match: {clusters: [ml], pools: [gpu]}, limits: {maxNodes: 60}}]}
    object: *scale
    before: *from-two
    request: *to-scale
    lookups:
      - get: &get-group [cluster.x-k8s.io/v1beta2, MachineDeployment, default, workers]
        returns: {<<: *md, metadata: {labels: {topology.cluster.x-k8s.io/deployment-name: gpu}}, spec: {clusterName: ml}}
  - name: and one of a group that is being deleted passes
    settings: {<<: *firm, lookups: true}
    object: *scale
    before: *from-two
    request: *to-scale
    lookups: [{get: *get-group, returns: {<<: *md, metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}}]
  - name: a failed lookup never stops the autoscaler
    settings: &looking {<<: *firm, lookups: true}
    object: *scale
    before: *from-two
    request: *to-scale
    lookups: [{get: *get-group, fails: timeout}]
    expect: {warned: [replicas-ceiling, lookup-failed], says: [a related object was not read]}
  - name: nor does a ceiling below the group's stored max
    settings: *looking
    object: *scale
    before: *from-two
    request: *to-scale
    lookups: [{get: *get-group, returns: {<<: *md, metadata: {annotations: {*min : "1", *max : "60"}}}}]
    expect: {<<: *warned, says: [already stored]}
  - name: past that max it is denied
    settings: *looking
    object: *scale
    before: *from-two
    request: *to-scale
    lookups: [{get: *get-group, returns: {<<: *md, metadata: {annotations: {*min : "1", *max : "59"}}}}]
    expect: {<<: *denied, warned: [replicas-outside-limits]}
