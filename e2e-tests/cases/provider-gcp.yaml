# GKE's pools.
cases:
  - name: a sound pool
    object: &gke {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPManagedMachinePool, spec: {kubernetesLabels: {tier: gpu}, additionalLabels: {k8s.io/a: b}, scaling: {maxCount: 3}}}
  - name: a node role, and a taint without a key
    object: {<<: *gke, kind: GCPManagedMachinePoolTemplate, spec: {template: {spec: {kubernetesLabels: {node-role.kubernetes.io/worker: ""}, kubernetesTaints: [{key: "", effect: NoSchedule}]}}}}
    expect: {denied: [kubelet-label-refused, kubelet-taint-refused], says: [GKE refuses]}
  - {name: its max is 1 by default, object: {<<: *gke, spec: {scaling: {minCount: 2}}}, expect: {denied: [limits-invalid]}}
  - {name: a pool that is not autoscaled has no floor, settings: &floor {limits: {minNodes: 2}}, object: {<<: *gke, spec: {scaling: {enableAutoscaling: false}}}}
  - {name: nor has one that says nothing, settings: *floor, object: {<<: *gke, spec: {}}}
  - {name: GKE sets restricted labels itself, object: {<<: *gke, spec: {kubernetesLabels: {node-restriction.kubernetes.io/workloadType: untrusted}}}}
  - name: a pool that GKE scales needs no limits
    settings: {lookups: true, limits: {required: true}}
    object: {<<: *mp, spec: {replicas: 2, template: {spec: {infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPManagedMachinePool, name: a}}}}}
    lookups: [{get: [infrastructure.cluster.x-k8s.io/v1beta1, GCPManagedMachinePool, default, a], returns: *gke}]
