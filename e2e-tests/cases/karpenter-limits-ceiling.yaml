cases:
  - name: no limit on Nodes
    settings: &ten {limits: {maxNodes: 10}}
    object: &unbounded {<<: *nodepool, spec: {limits: {cpu: 100}}}
    expect: &warned {warned: [karpenter-limits-ceiling], says: ["spec.limits[nodes]: ", "Add nodes: 10"]}
  - {name: a limit at the ceiling, settings: *ten, object: {<<: *nodepool, spec: {limits: {nodes: 10}}}}
  - {name: a higher one, settings: *ten, object: &eleven {<<: *nodepool, spec: {limits: {nodes: "11"}}}, expect: {<<: *warned, says: [Write 10 or less]}}
  - {name: no ceiling, object: *unbounded}
  - {name: a static count is its own limit, settings: *ten, object: {<<: *nodepool, spec: {replicas: 10}}}
  - {name: a static count above the ceiling, settings: *ten, object: &static {<<: *nodepool, spec: {replicas: 11}}, expect: {<<: *warned, says: ["spec.replicas: 11 is above"]}}
  - {name: before 1.11 no limit is asked for, settings: &old {<<: *ten, karpenterVersion: "1.10"}, object: *unbounded}
  - {name: but a static count is judged, settings: *old, object: *static, expect: {warned: [karpenter-limits-ceiling]}}
  - {name: from 1.11 on, settings: {<<: *ten, karpenterVersion: "1.11"}, object: *unbounded, expect: *warned}
  - name: an override for the pool
    settings: {<<: *ten, overrides: [{match: {pools: [batch-*]}, limits: {maxNodes: 50}}]}
    object: {<<: *eleven, metadata: {name: batch-a}}
  - {name: made firm, settings: &firm {<<: *ten, rules: {karpenter-limits-ceiling: deny}}, object: *eleven, expect: &denied {denied: [karpenter-limits-ceiling]}}
  - {name: any limit is a step from none, settings: *firm, object: *eleven, before: {spec: {limits: null}}, expect: &step {warned: [karpenter-limits-ceiling], says: [a step toward]}}
  - {name: removing it is none, settings: *firm, object: *unbounded, before: {spec: {limits: {nodes: 11}}}, expect: *denied}
  - {name: a lower static count is a step, settings: *firm, object: *static, before: {spec: {replicas: 12}}, expect: {<<: *step, warned: [karpenter-limits-ceiling, karpenter-replicas-shrunk]}}
