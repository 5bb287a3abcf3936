cases:
  - {name: zero and zero, object: {<<: *md, metadata: {annotations: {*min : "0", *max : "0"}}}, expect: {denied: [limits-zero]}}
  - {name: a max above zero, object: {<<: *md, metadata: {annotations: *two-to-six}}}
  - name: alone in a pool entry
    object: {<<: *class, spec: {workers: {machineDeployments: [{class: a, metadata: {annotations: {*max : "0"}}}]}}}
    expect: {denied: [limits-zero]}
  - name: HyperShift's way to say off
    object: {<<: *md, metadata: {annotations: {*min : "0", *max : "0"}}, spec: {replicas: 2, template: {metadata: {annotations: {hypershift.openshift.io/nodePool: a}}}}}
