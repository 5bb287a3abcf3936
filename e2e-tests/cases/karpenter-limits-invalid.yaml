cases:
  - name: memory has lost its unit
    object: &no-unit {<<: *nodepool, spec: {limits: {cpu: 100, memory: 1000}}}
    expect: &denied {denied: [karpenter-limits-invalid], says: ["spec.limits[memory]: ", no unit means bytes, launches none, as in 1000Gi]}
  - {name: limits that Nodes fit under, object: {<<: *nodepool, spec: {limits: {cpu: 100, memory: 1000Gi, nvidia.com/gpu: "8"}}}}
  - {name: m means milli, object: {<<: *nodepool, spec: {limits: {memory: 1000m}}}, expect: *denied}
  - {name: a pod's worth of memory, object: {<<: *nodepool, spec: {limits: {memory: 100Mi}}}, expect: {<<: *denied, says: ['under "100Mi", so']}}
  - {name: the least that passes, object: {<<: *nodepool, spec: {limits: {cpu: 1000m, memory: 256Mi, ephemeral-storage: 256Mi, pods: 3, nodes: 1, nvidia.com/gpu: 1}}}}
  - name: just below that
    object: {<<: *nodepool, spec: {limits: {cpu: 999m, memory: 255Mi, ephemeral-storage: 255Mi, pods: 2}}}
    expect: {denied: [karpenter-limits-invalid, karpenter-limits-invalid, karpenter-limits-invalid, karpenter-limits-invalid]}
  - {name: the smallest quantity is not 0, object: {<<: *nodepool, spec: {limits: {cpu: 1n}}}, expect: &refused {denied: [karpenter-limits-invalid]}}
  - {name: 0 stops a pool, object: {<<: *nodepool, spec: {limits: {cpu: 0, memory: 0Gi, pods: "0", nodes: "-0"}}}}
  - {name: -1 does not mean unlimited, object: {<<: *nodepool, spec: {limits: {cpu: -1}}}, expect: *refused}
  - {name: for any resource, object: {<<: *nodepool, spec: {limits: {example.com/dongle: "-1"}}}, expect: *refused}
  - {name: no quantity, object: {<<: *nodepool, spec: {limits: {memory: 100GB}}}, expect: &unread {denied: [karpenter-limits-invalid], says: [is not a quantity]}}
  - {name: a unit alone, object: {<<: *nodepool, spec: {limits: {memory: Gi}}}, expect: *unread}
  - {name: a fraction needs quotes, object: {<<: *nodepool, spec: {limits: {cpu: 2.5}}}, expect: {denied: [field-invalid], says: [Put the value in quotes]}}
  - {name: a null is no limit, object: {<<: *nodepool, spec: {limits: {cpu: null}}}}
  - {name: a static pool may limit its Nodes, object: {<<: *nodepool, spec: {replicas: 2, limits: {nodes: 3}}}}
  - {name: and nothing else, object: {<<: *nodepool, spec: {replicas: 2, limits: {cpu: 100}}}, expect: {<<: *refused, says: [static pool]}}
  - name: a stored fault, which a client has respelled
    object: *no-unit
    before: {spec: {limits: {cpu: 50, memory: 1k}}}
    expect: {warned: [karpenter-limits-invalid], says: [already stored]}
