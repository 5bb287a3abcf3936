cases:
  - name: no limits
    settings: &required {limits: {required: true}}
    object: *md
    expect: &denied {denied: [limits-required]}
  - {name: with limits, settings: *required, object: {<<: *md, metadata: {annotations: *two-to-six}}}
  - {name: a min of 0 alone autoscales nothing, settings: *required, object: {<<: *md, metadata: {annotations: {*min : "0"}}}, expect: {<<: *denied, warned: [limits-incomplete]}}
  - {name: nor does 0/0, settings: {<<: *required, rules: {limits-zero: ignore}}, object: {<<: *md, metadata: {annotations: {*min : "0", *max : "0"}}}, expect: *denied}
  - {name: something else scales it, settings: *required, object: {<<: *mp, metadata: {annotations: {cluster.x-k8s.io/replicas-managed-by: aks}}}}
  - {name: a stored group can still be edited, settings: *required, object: *md, before: {spec: {replicas: 1}}, expect: {warned: [limits-required]}}
  - {name: but no group can lose its limits, settings: *required, object: *md, before: {metadata: {annotations: *two-to-six}}, expect: {<<: *denied, warned: [limits-removed]}}
  - {name: a class leaves limits to its Clusters, settings: *required, object: &bare {<<: *class, spec: {workers: {machinePools: [{class: bare}, {class: sized, metadata: {annotations: *two-to-six}}]}}}}
  - name: an entry whose class is out of sight
    settings: {<<: *required, lookups: false}
    object: &entries {<<: *cluster, spec: {topology: {classRef: {name: base}, workers: {machinePools: [{name: a, class: bare}, {name: b, class: sized}]}}}}
    expect: {warned: [class-missing], says: ["was not read, so what it adds was not held to limits.required"]}
  - name: an entry whose class has none
    settings: {<<: *required, lookups: true}
    object: *entries
    lookups: [{get: [cluster.x-k8s.io/v1beta2, ClusterClass, default, base], returns: *bare}]
    expect: {<<: *denied, says: ["machinePools[a]"]}
  - {name: a cloud's pool may scale itself, settings: *required, object: {<<: *mp, spec: {replicas: 2, template: {spec: *on-eks}}}, expect: {warned: [limits-required]}}
  - {name: but this one does not, settings: {<<: *required, lookups: true}, object: {<<: *mp, spec: {replicas: 2, template: {spec: *on-eks}}}, lookups: [{get: *get-eks, returns: *eks-pool}], expect: *denied}
