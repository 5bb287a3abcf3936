cases:
  - name: a declared count
    settings: &fifty {limits: {maxNodes: 50}}
    object: &sixty {<<: *md, spec: {replicas: 60}}
    expect: &denied {denied: [replicas-ceiling]}
  - {name: at the ceiling, settings: *fifty, object: {<<: *md, spec: {replicas: 50}}}
  - {name: a default annotation, settings: *fifty, object: {<<: *md, metadata: {annotations: {*default : "51"}}}, expect: *denied}
  - {name: a pool entry, settings: *fifty, object: {<<: *cluster, spec: {topology: {workers: {machinePools: [{name: a, replicas: 51}]}}}}, expect: *denied}
  - {name: a step up, settings: *fifty, object: *sixty, before: {spec: {replicas: 59}}, expect: *denied}
  - {name: as a warning, settings: {<<: *fifty, rules: {replicas-ceiling: warn}}, object: *sixty, expect: &warned {warned: [replicas-ceiling]}}
  - {name: a step down, settings: *fifty, object: *sixty, before: {spec: {replicas: 61}}, expect: &step {<<: *warned, says: ["(Not denied: a step toward the right value.)"]}}
  - name: a Scale needs no lookup
    settings: *fifty
    object: &to-sixty {<<: *scale, spec: {replicas: 60}}
    before: &from-two {spec: {replicas: 2}}
    request: *of-group
    expect: *denied
  - {name: a Scale down, settings: *fifty, object: *to-sixty, before: {spec: {replicas: 90}}, request: *of-group, expect: *step}
  - name: with a lookup, a Scale gets the settings of its group
    settings: {<<: *fifty, lookups: true, overrides: [{match: {clusters: [ml], pools: [gpu]}, limits: {maxNodes: 60}}]}
    object: *to-sixty
    before: *from-two
    request: *of-group
    lookups:
      - get: *get-scaled-group
        returns: {<<: *md, metadata: {labels: {topology.cluster.x-k8s.io/deployment-name: gpu}}, spec: {clusterName: ml}}
  - name: and one of a group that is being deleted passes
    settings: {<<: *fifty, lookups: true}
    object: *to-sixty
    before: *from-two
    request: *of-group
    lookups: [{get: *get-scaled-group, returns: {<<: *md, metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}}]
  - name: a failed lookup never stops the autoscaler
    settings: &looking {<<: *fifty, lookups: true}
    object: *to-sixty
    before: *from-two
    request: *of-group
    lookups: [{get: *get-scaled-group, fails: timeout}]
    expect: {warned: [replicas-ceiling, lookup-failed], says: [a related object was not read]}
  - name: nor does a ceiling below the group's stored max
    settings: *looking
    object: *to-sixty
    before: *from-two
    request: *of-group
    lookups: [{get: *get-scaled-group, returns: {<<: *md, metadata: {annotations: {*min : "1", *max : "60"}}}}]
    expect: {<<: *warned, says: [already stored]}
  - name: past that max it is denied
    settings: *looking
    object: *to-sixty
    before: *from-two
    request: *of-group
    lookups: [{get: *get-scaled-group, returns: {<<: *md, metadata: {annotations: {*min : "1", *max : "59"}}}}]
    expect: {<<: *denied, warned: [replicas-outside-limits]}
  - name: Karpenter, which updates its groups, may use the stored max too
    settings: &count-only {<<: *fifty, rules: {limits-ceiling: ignore}}
    object: &karpenters {<<: *sixty, metadata: {labels: {node.cluster.x-k8s.io/karpenter-member: ""}, annotations: {*min : "1", *max : "60"}}}
    before: *from-two
    request: {userInfo: {username: "system:serviceaccount:kube-system:karpenter"}}
    expect: {warned: [replicas-ceiling], says: [already stored]}
  - {name: no other update may, settings: *count-only, object: *karpenters, before: *from-two, expect: *denied}
