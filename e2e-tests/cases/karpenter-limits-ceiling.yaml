cases:
  - name: no limit on Nodes
    settings: &ten {limits: {maxNodes: 10}}
    object: &unbounded {<<: *nodepool, spec: {limits: {cpu: 100}}}
    expect: &refused {denied: [karpenter-limits-ceiling], says: ["spec.limits[nodes]: ", "Add nodes: 10"]}
  - {name: a limit at the ceiling, settings: *ten, object: {<<: *nodepool, spec: {limits: {nodes: 10}}}}
  - {name: a higher one, settings: *ten, object: &eleven {<<: *nodepool, spec: {limits: {nodes: "11"}}}, expect: {<<: *refused, says: [Write 10 or less]}}
  - {name: no ceiling, object: *unbounded}
  - {name: a static count is its own limit, settings: *ten, object: {<<: *nodepool, spec: {replicas: 10}}}
  - {name: a static count above the ceiling, settings: *ten, object: &static {<<: *nodepool, spec: {replicas: 11}}, expect: {<<: *refused, says: ["spec.replicas: 11 is above"]}}
  - {name: before 1.11 it cannot be checked, settings: &old {<<: *ten, karpenterVersion: "1.10"}, object: *unbounded, expect: {warned: [karpenter-limits-ceiling], says: [was not checked]}}
  - {name: and its resources bound it instead, settings: {<<: *old, limits: {maxNodes: 10, maxResources: {cpu: 100}}}, object: *unbounded}
  - {name: but a static count is judged, settings: *old, object: *static, expect: &denied {denied: [karpenter-limits-ceiling]}}
  - {name: from 1.11 on, settings: {<<: *ten, karpenterVersion: "1.11"}, object: *unbounded, expect: *refused}
  - name: an override for the pool
    settings: {<<: *ten, overrides: [{match: {pools: [batch-*]}, limits: {maxNodes: 50}}]}
    object: {<<: *eleven, metadata: {name: batch-a}}
  - {name: as a warning, settings: {<<: *ten, rules: {karpenter-limits-ceiling: warn}}, object: *eleven, expect: {warned: [karpenter-limits-ceiling]}}
  - {name: a stored fault, settings: *ten, object: *unbounded, before: {spec: {limits: {cpu: 50}}}, expect: {warned: [karpenter-limits-ceiling], says: [already stored]}}
  - {name: any limit is a step from none, settings: *ten, object: *eleven, before: {spec: {limits: null}}, expect: &step {warned: [karpenter-limits-ceiling], says: [a step toward]}}
  - {name: removing it is none, settings: *ten, object: *unbounded, before: {spec: {limits: {nodes: 11}}}, expect: *denied}
  - {name: a lower static count is a step, settings: *ten, object: *static, before: {spec: {replicas: 12}}, expect: {<<: *step, warned: [karpenter-limits-ceiling, karpenter-replicas-shrunk]}}
  - {name: kubectl scale, settings: *ten, object: &to-eleven {<<: *scale, spec: {replicas: 11}}, before: {spec: {replicas: 2}}, request: *of-node-pool, expect: *denied}
  - {name: a scale down is a step, settings: *ten, object: *to-eleven, before: {spec: {replicas: 12}}, request: *of-node-pool, expect: {<<: *step, warned: [karpenter-limits-ceiling, karpenter-replicas-shrunk]}}
  - name: a failed lookup is no way past it
    settings: {<<: *ten, lookups: true}
    object: *to-eleven
    before: {spec: {replicas: 2}}
    request: *of-node-pool
    lookups: [{get: *get-node-pool, fails: timeout}]
    expect: {<<: *denied, warned: [lookup-failed]}
