cases:
  - name: an apply replaces the autoscaler's count
    object: &declares {<<: *md, metadata: {annotations: *two-to-six, managedFields: *declared}}
    before: &scaled-to-five {metadata: {managedFields: *scaled}, spec: {replicas: 5}}
    expect: {warned: [replicas-overwritten], says: [2 overwrites the running count of 5]}
  - name: the manifest leaves the count alone
    object: {<<: *md, metadata: {annotations: *two-to-six, managedFields: *scaled}, spec: {replicas: 5}}
    before: {}
  - {name: the old count was declared too, object: *declares, before: {spec: {replicas: 5}}}
  - {name: the count is the same, object: *declares, before: {metadata: {managedFields: *scaled}}}
  - {name: the group has a fixed size, object: {<<: *md, metadata: {annotations: {*min : "2", *max : "2"}, managedFields: *declared}}, before: *scaled-to-five}
  - {name: the group has no limits, object: {<<: *md, metadata: {managedFields: *declared}}, before: *scaled-to-five}
  - name: Rancher passes on a new quantity
    object:
      <<: *md
      metadata: {annotations: *two-to-six, managedFields: *declared}
      spec: {replicas: 3, template: {metadata: {labels: {rke.cattle.io/rke-machine-pool-name: workers}}}}
    before: {metadata: {managedFields: *scaled}, spec: {replicas: 5}}
