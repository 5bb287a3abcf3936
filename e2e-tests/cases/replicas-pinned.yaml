cases:
  - name: replicas beside limits
    object: &pinned {<<: *cluster, spec: {topology: {workers: {machinePools: [{name: gpu, replicas: 3, metadata: {annotations: *two-to-six}}]}}}}
    expect: {denied: [replicas-pinned], says: ["spec.topology.workers.machinePools[gpu].replicas: 3", or the min-size and max-size annotations]}
  - name: limits alone
    object: {<<: *cluster, spec: {topology: {workers: {machinePools: [{name: gpu, metadata: {annotations: *two-to-six}}]}}}}
  - {name: replicas alone, object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, replicas: 3}]}}}}}
  - name: zero replicas beside one limit, in v1beta1
    object: {<<: *cluster, apiVersion: cluster.x-k8s.io/v1beta1, spec: {topology: {workers: {machineDeployments: [{name: a, replicas: 0, metadata: {annotations: {*min : "1"}}}]}}}}
    expect: {denied: [replicas-pinned]}
  - {name: already stored, object: *pinned, before: {}, expect: {warned: [replicas-pinned]}}
  - name: a stored one may change its limits
    object: {<<: *cluster, spec: {topology: {workers: {machinePools: [{name: a, replicas: 3, metadata: {annotations: {*max : "400"}}}]}}}}
    before: {spec: {topology: {workers: {machinePools: [{name: a, replicas: 3, metadata: {annotations: {*max : "500"}}}]}}}}
    expect: {warned: [replicas-pinned]}
