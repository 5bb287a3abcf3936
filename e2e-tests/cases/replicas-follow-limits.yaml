cases:
  - name: min is raised above a count that the autoscaler set
    object: {<<: *md, metadata: {annotations: {*min : "5", *max : "9"}, managedFields: *scaled}, spec: {replicas: 4}}
    before: {metadata: {annotations: {*min : "2"}}}
    expect: {fixed: [replicas-follow-limits], changes: {spec: {replicas: 5}}}
  - name: the count is already within the new limits
    object: {<<: *md, metadata: {annotations: {*min : "4", *max : "9"}, managedFields: *scaled}, spec: {replicas: 4}}
    before: {metadata: {annotations: {*min : "2"}}}
  - name: limits become usable
    object: {<<: *md, metadata: {annotations: *two-to-six, managedFields: *unowned}, spec: {replicas: 1}}
    before: {metadata: {annotations: null}}
    expect: {fixed: [replicas-follow-limits], changes: {spec: {replicas: 2}}}
  - name: a parked group stays parked when max changes
    object: {<<: *md, metadata: {annotations: *two-to-six, managedFields: *scaled}, spec: {replicas: 0}}
    before: {metadata: {annotations: {*max : "4"}}}
    expect: &outside {warned: [replicas-outside-limits]}
  - name: a parked group stays parked when min is lowered
    object: {<<: *md, metadata: {annotations: *two-to-six, managedFields: *scaled}, spec: {replicas: 0}}
    before: {metadata: {annotations: {*min : "3"}}}
    expect: *outside
  - name: a paused group stays
    object: {<<: *md, metadata: {annotations: {<<: *two-to-six, cluster.x-k8s.io/paused: "true"}, managedFields: *scaled}, spec: {replicas: 1}}
    before: {metadata: {annotations: {*min : "1"}}}
    expect: *outside
  - name: a count shared by /scale and a manifest is declared
    object:
      <<: *md
      metadata:
        annotations: *two-to-six
        managedFields: [{subresource: scale, fieldsV1: &owns {"f:spec": {"f:replicas": {}}}}, {fieldsV1: *owns}]
      spec: {replicas: 1}
    before: {metadata: {annotations: {*min : "1"}}}
    expect: *outside
  - name: lowerToMax lowers the count
    settings: &lower {replicas: {lowerToMax: true}}
    object: &at-eight {<<: *md, metadata: {annotations: *two-to-six, managedFields: *scaled}, spec: {replicas: 8}}
    before: {metadata: {annotations: {*max : "9"}}}
    expect: &to-six {warned: [replicas-shrunk], fixed: [replicas-follow-limits], changes: {spec: {replicas: 6}}}
  - {name: lowerToMax acts on new limits, settings: *lower, object: *at-eight, before: {metadata: {annotations: null}}, expect: *to-six}
  - {name: lowerToMax ignores other edits, settings: *lower, object: *at-eight, before: {metadata: {annotations: {*min : "1"}}}, expect: *outside}
  - {name: lowerToMax ignores a raised max, settings: *lower, object: *at-eight, before: {metadata: {annotations: {*max : "5"}}}, expect: *outside}
  - name: with mutate false it warns, and checks see the unfixed count
    settings: {mutate: false}
    recorded: raise-min-unowned
    expect: {warned: [replicas-follow-limits, replicas-outside-limits], says: [Scale the group to 5.]}
  - name: a min above the ceiling is not followed
    settings: {limits: {maxNodes: 50}}
    object: {<<: *md, metadata: {annotations: {*min : "400", *max : "500"}, managedFields: *scaled}, spec: {replicas: 3}}
    before: {metadata: {annotations: {*min : "1"}}}
    request: *controller
    expect: {warned: [replicas-outside-limits, limits-ceiling, limits-ceiling], says: [without --enforce-node-group-min-size]}
  - name: a count that changes in the same write is left alone
    object: {<<: *md, metadata: {annotations: {*min : "3", *max : "6"}, managedFields: *scaled}, spec: {replicas: 2}}
    before: {metadata: {annotations: {*min : "1"}}, spec: {replicas: 4}}
    expect: {warned: [replicas-outside-limits]}
