cases:
  - name: above max
    object: {<<: *md, metadata: {annotations: *two-to-six}, spec: {replicas: 7}}
    expect: {warned: [replicas-outside-limits], says: ["spec.replicas: 7 is outside the autoscaler's limits, 2 to 6", Scale the group to 6]}
  - {name: at max, object: {<<: *md, metadata: {annotations: *two-to-six}, spec: {replicas: 6}}}
  - {name: below min, object: {<<: *mp, metadata: {annotations: *two-to-six}, spec: {replicas: 1}}, expect: {warned: [replicas-outside-limits]}}
  - name: scaling to zero is denied when so set
    settings: &guarded {lookups: true, rules: {replicas-outside-limits: deny}}
    object: *scale
    before: {spec: {replicas: 4}}
    request: &to-scale {subResource: scale, resource: {group: cluster.x-k8s.io, version: v1beta2, resource: machinedeployments}}
    lookups: &parent
      - get: &get-parent [cluster.x-k8s.io/v1beta2, MachineDeployment, default, workers]
        returns: {<<: *md, metadata: {annotations: *two-to-six}}
    expect: &denied {denied: [replicas-outside-limits]}
  - {name: a scale within the limits, settings: *guarded, object: {<<: *scale, spec: {replicas: 6}}, before: {spec: {replicas: 4}}, request: *to-scale, lookups: *parent}
  - {name: a move up toward min, settings: *guarded, object: {<<: *scale, spec: {replicas: 1}}, before: {spec: {replicas: null}}, request: *to-scale, lookups: *parent}
  - {name: a move down toward max, settings: *guarded, object: &to-seven {<<: *scale, spec: {replicas: 7}}, before: {spec: {replicas: 9}}, request: *to-scale, lookups: *parent}
  - {name: a jump across the limits, settings: *guarded, object: *to-seven, before: {spec: {replicas: 0}}, request: *to-scale, lookups: *parent, expect: *denied}
  - {name: no move above max is an old fault, settings: *guarded, object: *to-seven, before: {}, request: *to-scale, lookups: *parent, expect: {warned: [replicas-outside-limits]}}
  - {name: no move below min is an old fault, settings: *guarded, object: *scale, before: {}, request: *to-scale, lookups: *parent, expect: {warned: [replicas-outside-limits]}}
  - {name: a scale without lookups, settings: {rules: {replicas-outside-limits: deny}}, object: *to-seven, before: {spec: {replicas: 4}}, request: *to-scale}
  - {name: an ignored rule looks nothing up, settings: {lookups: true, rules: {replicas-outside-limits: ignore, replicas-shrunk: ignore}}, object: *to-seven, before: {}, request: *to-scale}
  - {name: the scale of another group's resource, settings: *guarded, object: *to-seven, before: {}, request: {subResource: scale, resource: {group: example.com, resource: machinedeployments}}}
  - name: a scale whose group cannot be read
    settings: *guarded
    object: *to-seven
    before: {spec: {replicas: 4}}
    request: *to-scale
    lookups: [{get: *get-parent, fails: forbidden}]
    expect: {warned: [lookup-failed], says: ['judged without MachineDeployment "workers", which could not be read: ', forbidden]}
  - name: the scale of a MachineSet that a MachineDeployment owns
    settings: *guarded
    object: *scale
    before: {spec: {replicas: 4}}
    request: {subResource: scale, resource: {group: cluster.x-k8s.io, version: v1beta1, resource: machinesets}}
    lookups:
      - get: [cluster.x-k8s.io/v1beta1, MachineSet, default, workers]
        returns: {<<: *ms, metadata: {annotations: *two-to-six, ownerReferences: [{kind: MachineDeployment}]}}
  - name: the scale of a group that is being deleted
    settings: *guarded
    object: *scale
    before: {spec: {replicas: 4}}
    request: *to-scale
    lookups: [{get: *get-parent, returns: {<<: *md, metadata: {annotations: *two-to-six, deletionTimestamp: "2026-01-01T00:00:00Z"}}}]
  - name: a recorded scale to zero
    settings: {lookups: true}
    recorded: scale-to-zero
    lookups: [{get: [cluster.x-k8s.io/v1beta2, MachineDeployment, default, workers-9], returns: {<<: *md, metadata: {annotations: *two-to-six}}}]
    expect: {warned: [replicas-outside-limits]}
  - {name: a declared count steps toward its limits, settings: &firm {rules: {replicas-outside-limits: deny}}, object: &seven {<<: *md, metadata: {annotations: *two-to-six}, spec: {replicas: 7}}, before: {spec: {replicas: 9}}, expect: &step {warned: [replicas-outside-limits]}}
  - {name: or the limits toward it, settings: *firm, object: *seven, before: {metadata: {annotations: {*max : "4"}}}, expect: *step}
  - {name: but a jump across them is no step, settings: *firm, object: *seven, before: {spec: {replicas: 0}}, expect: *denied}
