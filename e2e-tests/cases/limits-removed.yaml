cases:
  - name: both limits are dropped
    object: *md
    before: &autoscaled {metadata: {annotations: *two-to-six}}
    expect: &warned {warned: [limits-removed], says: [the limits of 2 to 6 are removed]}
  - {name: the limits change, object: {<<: *md, metadata: {annotations: {*min : "1", *max : "3"}}}, before: *autoscaled}
  - {name: limits that never worked, object: *md, before: {metadata: {annotations: {*min : "5", *max : "3"}}}}
  - {name: a hand-over to another autoscaler, object: {<<: *mp, metadata: {annotations: {cluster.x-k8s.io/replicas-managed-by: aks}}}, before: *autoscaled}
  - name: a pool entry
    object: &entry {<<: *cluster, spec: {topology: {classRef: {name: base}, workers: {machinePools: [{name: a, class: bare}]}}}}
    before: &own {spec: {topology: {workers: {machinePools: [{<<: *autoscaled, name: a, class: bare}]}}}}
    expect: {<<: *warned, says: [unless its class has limits]}
  - name: its class takes over
    settings: &on {lookups: true}
    object: {<<: *cluster, spec: {topology: {classRef: {name: base}, workers: {machinePools: [{name: a, class: sized}]}}}}
    before: *own
    lookups: &found
      - get: [cluster.x-k8s.io/v1beta2, ClusterClass, default, base]
        returns: {<<: *class, spec: {workers: {machinePools: [{class: bare}, {<<: *autoscaled, class: sized}]}}}
  - {name: it moves to a class without limits, settings: *on, object: *entry, before: &sized {spec: {topology: {workers: {machinePools: [{name: a, class: sized}]}}}}, lookups: *found, expect: *warned}
  - {name: or to one that is not known yet, settings: *on, object: {<<: *cluster, spec: {topology: {classRef: {name: base}, workers: {machinePools: [{name: a, class: new}]}}}}, before: *sized, lookups: *found}
