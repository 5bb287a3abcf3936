cases:
  - name: Cilium's taint among the lasting ones
    object: {<<: *nodepool, spec: {template: {spec: {taints: [{key: node.cilium.io/agent-not-ready, effect: NoExecute}]}}}}
    expect: {warned: [karpenter-startup-taint], says: [Move it to startupTaints.]}
  - name: in its place
    object: {<<: *nodepool, spec: {template: {spec: {startupTaints: [{key: node.cilium.io/agent-not-ready, effect: NoExecute}], taints: [{key: gpu, effect: NoSchedule}]}}}}
  - {name: a preference repels no pod, object: {<<: *nodepool, spec: {template: {spec: {taints: [{key: readiness.k8s.io/a, effect: PreferNoSchedule}]}}}}}
