cases:
  - name: below the floor
    settings: &two {limits: {minNodes: 2}}
    object: &one {<<: *md, metadata: {annotations: {*min : "1", *max : "6"}}}
    expect: &denied {denied: [limits-floor], says: ['Write "2" or higher.']}
  - {name: at the floor, settings: *two, object: {<<: *md, metadata: {annotations: *two-to-six}}}
  - {name: a group that is not autoscaled, settings: *two, object: {<<: *md, spec: {replicas: 1}}}
  - {name: nor is one with 0/0, settings: {<<: *two, rules: {limits-zero: ignore}}, object: {<<: *md, metadata: {annotations: {*min : "0", *max : "0"}}}}
  - name: a missing min is 0
    settings: *two
    object: {<<: *md, metadata: {annotations: {*max : "6"}}}
    expect: {denied: [limits-floor], warned: [limits-incomplete], says: ["min-size]: min size 0"]}
  - {name: unless the class may hold it, settings: *two, object: {<<: *cluster, spec: {topology: {workers: {machinePools: [{name: a, metadata: {annotations: {*max : "6"}}}]}}}}}
  - {name: a class's entry, settings: *two, object: {<<: *class, spec: {workers: {machinePools: [{class: a, metadata: {annotations: {*min : "0"}}}]}}}, expect: *denied}
  - {name: a step up toward the floor, settings: *two, object: *one, before: {metadata: {annotations: {*min : "0"}}}, expect: &step {warned: [limits-floor], says: [Not denied]}}
  - {name: so is giving a min where there was none, settings: *two, object: *one, before: {metadata: {annotations: {*min : null}}}, expect: *step}
  - {name: a step away, settings: {limits: {minNodes: 3}}, object: *one, before: {metadata: {annotations: {*min : "2"}}}, expect: {denied: [limits-floor]}}
  - name: a stored max below the floor is no second fault
    settings: {limits: {minNodes: 9}}
    object: *one
    before: {metadata: {labels: {a: b}}}
    expect: {warned: [limits-floor], says: [min size 1]}
  - name: max cannot be lowered to a min that is below the floor
    settings: *two
    object: {<<: *md, metadata: {annotations: {*min : "1", *max : "1"}}, spec: {replicas: 1}}
    before: {metadata: {annotations: {*max : "6"}}}
    expect: {denied: [limits-floor], warned: [limits-floor], says: [max size 1]}
  - name: a MachineSet that drops its owner is autoscaled from then on
    settings: *two
    object: {<<: *ms, metadata: {annotations: {*min : "1", *max : "6"}}, spec: {replicas: 2}}
    before: {metadata: {ownerReferences: [{kind: MachineDeployment, name: none, controller: true}]}}
    expect: *denied
