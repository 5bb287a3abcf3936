# The AWS provider's pools.
cases:
  - {name: an Auto Scaling group, object: {<<: *asg, spec: {minSize: 0, maxSize: 5}}}
  - {name: its max is 1 by default, object: &two {<<: *asg, spec: {minSize: 2}}, expect: {denied: [limits-invalid], says: ["spec.minSize: min size 2 is above max size 1, so AWS refuses"]}}
  - name: that harms no other group, so a controller is not stalled
    object: *two
    request: {userInfo: {username: "system:serviceaccount:capa-system:capa-controller-manager"}}
    expect: {warned: [limits-invalid]}
  - name: the ceiling and the floor
    settings: {limits: {minNodes: 2, maxNodes: 50}}
    object: {<<: *asg, spec: {minSize: 1, maxSize: 500}}
    expect: {denied: [limits-ceiling, limits-floor], says: [Write 50 or less., "spec.minSize: min size 1"]}
  - {name: an EKS pool, object: {<<: *eks-pool, spec: {labels: {tier: gpu}, taints: [{key: gpu, value: "", effect: no-schedule}, {key: gpu, effect: no-execute}, {key: a, effect: prefer-no-schedule}], scaling: {minSize: 1, maxSize: 3}}}}
  - name: with a node role
    object: {<<: *eks-pool, spec: {labels: {node-role.kubernetes.io/worker: "true"}}}
    expect: {denied: [kubelet-label-refused], says: ["spec.labels[node-role.kubernetes.io/worker]: EKS or its kubelet", Rename it to node.kubernetes.io/worker]}
  - {name: a comma is no separator in a map, object: {<<: *eks-pool, spec: {labels: {a: "b,c=d"}}}, expect: {denied: [kubelet-label-refused]}}
  - {name: a denied domain, settings: {nodeLabels: {deniedDomains: [example.com]}}, object: {<<: *eks-pool, spec: {labels: {example.com/a: b}}}, expect: {denied: [label-domain-denied]}}
  - {name: half of its scaling, object: {<<: *eks-pool, spec: {scaling: {maxSize: 3}}}, expect: {warned: [limits-incomplete], says: ["spec.scaling.minSize: only one"]}}
  - {name: a max of 0, object: {<<: *eks-pool, spec: {scaling: {minSize: 0, maxSize: 0}}}, expect: {denied: [limits-zero], says: [so EKS refuses]}}
  - {name: a negative min, object: {<<: *eks-pool, spec: {scaling: {minSize: -1, maxSize: 3}}}, expect: {denied: [limits-invalid], says: [such as 3.]}}
  - {name: ROSA may set a node role, object: &rosa {<<: *asg, kind: ROSAMachinePool, spec: {labels: {node-role.kubernetes.io/infra: ""}, autoscaling: {maxReplicas: 3}}}}
  - name: but no malformed taint, or a min above its max
    object: {<<: *rosa, spec: {taints: [{key: a b, effect: NoSchedule}], autoscaling: {minReplicas: 5, maxReplicas: 3}}}
    expect: {denied: [limits-invalid, kubelet-taint-refused], says: [so ROSA refuses]}
  - {name: a malformed key in a taint that is a map, object: {<<: *eks-pool, spec: {taints: [{key: a b, effect: no-schedule}]}}, expect: {denied: [kubelet-taint-refused], says: ["Spell its key and value as a label's."]}}
  - name: an override finds a pool by its own name
    settings: {limits: {maxNodes: 5}, overrides: [{match: {pools: [gpu]}, limits: {maxNodes: 9}}]}
    object: {<<: *asg, metadata: {name: gpu}, spec: {minSize: 1, maxSize: 9}}
