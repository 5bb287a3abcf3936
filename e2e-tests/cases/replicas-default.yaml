cases:
  - name: the annotation gives the count
    object: {<<: *md, metadata: {annotations: {*default : "3"}}, spec: {clusterName: prod}}
    expect: &to-three {fixed: [replicas-default], changes: {spec: {replicas: 3}}, says: [set spec.replicas to 3]}
  - name: a declared zero stays
    object: {<<: *md, metadata: {annotations: {*default : "3"}}, spec: {replicas: 0}}
  - name: null counts as omitted, in v1beta1 too
    object: {<<: *md, apiVersion: cluster.x-k8s.io/v1beta1, metadata: {annotations: {*default : "3"}}, spec: {replicas: null}}
    expect: *to-three
  - name: a MachineSet has its own key, and a null spec is empty
    object: {<<: *ms, metadata: {annotations: {machineset.cluster.x-k8s.io/default-replicas: "3"}}, spec: null}
    expect: *to-three
  - name: a MachinePool has its own key
    object: {<<: *mp, metadata: {annotations: {machinepool.cluster.x-k8s.io/default-replicas: "+003"}}, spec: {}}
    expect: *to-three
  - name: limits give min
    object: {<<: *md, metadata: {annotations: {*min : "3", *max : "3"}}, spec: {}}
    expect: *to-three
  - name: nothing gives 1
    object: {<<: *md, spec: {}}
    expect: &to-one {fixed: [replicas-default], changes: {spec: {replicas: 1}}}
  - name: half a pair gives 1
    object: {<<: *md, metadata: {annotations: {*max : "6"}}, spec: {}}
    expect: {<<: *to-one, warned: [limits-incomplete]}
  - name: a default of zero replaces the 1 that was filled in
    object: {<<: *md, metadata: {annotations: {*default : "0"}, managedFields: *unowned}, spec: {replicas: 1}}
    expect: {fixed: [replicas-default], changes: {spec: {replicas: 0}}}
  - name: a Cluster API that always fills in 1 is corrected
    object: {<<: *md, metadata: {annotations: {*min : "3", *max : "6"}, managedFields: *unowned}, spec: {replicas: 1}}
    expect: *to-three
  - name: an unowned count that no defaulting gives stays
    object: {<<: *md, metadata: {annotations: {<<: *two-to-six, *default : "3"}, managedFields: *unowned}, spec: {replicas: 4}}
  - name: a 1 that /scale owns stays
    object: {<<: *md, metadata: {annotations: {*default : "3"}, managedFields: *scaled}, spec: {replicas: 1}}
  - name: an empty managedFields list declares the count
    object: {<<: *md, metadata: {annotations: {*default : "3"}, managedFields: []}, spec: {replicas: 1}}
  - name: a running count outranks the annotation
    object: {<<: *md, metadata: {annotations: {*min : "2", *max : "20", *default : "2"}}, spec: {}}
    before: {spec: {replicas: 21}}
    expect: {fixed: [replicas-default], changes: {spec: {replicas: 20}}, warned: [replicas-shrunk]}
  - name: a running count below min is raised
    object: {<<: *md, metadata: {annotations: {*min : "3", *max : "6", *default : "5"}}, spec: {}}
    before: {spec: {replicas: 1}}
    expect: *to-three
  - name: a default outside the limits is passed over
    settings: {rules: {default-replicas-invalid: ignore}}
    object: {<<: *md, metadata: {annotations: {*min : "3", *max : "6", *default : "9"}}, spec: {}}
    expect: *to-three
  - name: HyperShift's 0/0 is left alone
    settings: {rules: {limits-zero: ignore}}
    object: {<<: *md, metadata: {annotations: {*min : "0", *max : "0"}}, spec: {}}
  - name: a paused group is left alone
    object: {<<: *md, metadata: {annotations: {*default : "3", cluster.x-k8s.io/paused: ""}}, spec: {}}
  - name: an externally managed count is left alone
    object: {<<: *mp, metadata: {annotations: {cluster.x-k8s.io/replicas-managed-by: ""}}, spec: {}}
  - name: replicas-managed-by false manages nothing
    object: {<<: *mp, metadata: {annotations: {cluster.x-k8s.io/replicas-managed-by: "false"}}, spec: {}}
    expect: *to-one
  - name: as a warning it says what to write
    settings: {rules: {replicas-default: warn}}
    object: {<<: *md, metadata: {annotations: {*default : "3"}}, spec: {}}
    expect: {warned: [replicas-default], says: [default-replicas annotation. Set it to 3.]}
  - name: an autoscaled group is never told to declare its count
    settings: &advise {mutate: false}
    object: {<<: *md, metadata: {annotations: {<<: *two-to-six, *default : "3"}}, spec: {}}
    expect: {warned: [replicas-default], says: ["Scale the group to 3 once, and leave replicas out"]}
  - {name: nor told what Cluster API will do anyway, settings: *advise, object: {<<: *md, metadata: {annotations: *two-to-six}, spec: {}}}
  - name: a default above the ceiling gives the ceiling
    settings: &fifty {limits: {maxNodes: 50}, rules: {limits-ceiling: ignore, replicas-ceiling: ignore}}
    object: {<<: *md, metadata: {annotations: {*default : "51"}}, spec: {}}
    expect: &to-fifty {fixed: [replicas-default], changes: {spec: {replicas: 50}}}
  - {name: a default at the ceiling, settings: *fifty, object: {<<: *md, metadata: {annotations: {*default : "50"}}, spec: {}}, expect: *to-fifty}
  - name: one above a max that stands alone gives that max
    object: {<<: *md, metadata: {annotations: {*max : "6", *default : "7"}}, spec: {}}
    expect: {fixed: [replicas-default], changes: {spec: {replicas: 6}}, warned: [limits-incomplete]}
  - {name: but no default is cut to HyperShift's 0/0, settings: {rules: {limits-zero: ignore}}, object: {<<: *md, metadata: {annotations: {*min : "0", *max : "0", *default : "3"}}, spec: {}}}
  - {name: a min above the ceiling is left to Cluster API, settings: *fifty, object: &large {<<: *md, metadata: {annotations: {*min : "60", *max : "90"}}, spec: {}}}
  - {name: so is a running count above it, settings: *fifty, object: *large, before: {spec: {replicas: 80}}}
  - name: unless an old Cluster API would empty the group
    settings: *fifty
    object: {<<: *md, metadata: {annotations: {*min : "1", *max : "90"}, managedFields: *unowned}, spec: {replicas: 1}}
    before: {spec: {replicas: 80}}
    expect: {<<: *to-fifty, warned: [replicas-shrunk]}
  - {name: the settings give the count, settings: &three {replicas: {default: 3}}, object: &bare {<<: *md, spec: {}}, expect: *to-three}
  - {name: after the annotation, settings: *three, object: {<<: *md, metadata: {annotations: {*default : "1"}}, spec: {}}, expect: *to-one}
  - name: and after min, so they never wake a group
    settings: *three
    object: {<<: *md, metadata: {annotations: *from-zero}, spec: {}}
    expect: {fixed: [replicas-default], changes: {spec: {replicas: 0}}}
  - {name: a default that is too high gives the nearest count, settings: {<<: *three, limits: {maxNodes: 2}}, object: *bare, expect: &two {fixed: [replicas-default], changes: {spec: {replicas: 2}}}}
  - {name: also under a ceiling on resources, settings: {<<: *three, limits: {maxResources: {cpu: 9}}}, object: {<<: *bare, metadata: {annotations: {*cpu : "4"}}}, expect: *two}
  - name: a running group keeps what it may of a default that is too high
    settings: *fifty
    object: {<<: *md, metadata: {annotations: {*default : "60"}}, spec: {}}
    before: {spec: {replicas: 60}}
    expect: {<<: *to-fifty, warned: [replicas-shrunk]}
  - name: with this fix alone turned off, an autoscaled group is not told to declare a count
    settings: {rules: {replicas-default: warn}}
    object: {<<: *md, metadata: {annotations: {<<: *two-to-six, *default : "3"}}, spec: {}}
    expect: {warned: [replicas-default], says: [leave replicas out]}
