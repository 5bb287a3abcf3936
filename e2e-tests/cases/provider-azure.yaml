# AKS's pools.
cases:
  - name: a sound pool
    object: &aks {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedMachinePool, spec: {nodeLabels: {tier: gpu}, taints: [{key: gpu, value: "true", effect: NoSchedule}], scaling: {minSize: 0, maxSize: 0}}}
  - name: reserved keys, AKS's own among them
    object: {<<: *aks, spec: {nodeLabels: {kubernetes.azure.com/mode: user, node-role.kubernetes.io/worker: ""}}}
    expect: {denied: [kubelet-label-refused, kubelet-label-refused], says: [AKS refuses the reserved key]}
  - name: a template's sizes
    object: {<<: *aks, kind: AzureManagedMachinePoolTemplate, spec: {template: {spec: {scaling: {minSize: 5, maxSize: 3}}}}}
    expect: {denied: [limits-invalid], says: ["spec.template.spec.scaling.minSize", so AKS refuses]}
  - name: a pool that AKS scales needs no limits
    settings: {lookups: true, limits: {required: true}}
    object: {<<: *mp, spec: {replicas: 2, template: {spec: {infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedMachinePool, name: a}}}}}
    lookups: [{get: [infrastructure.cluster.x-k8s.io/v1beta1, AzureManagedMachinePool, default, a], returns: {<<: *aks, spec: {scaling: {minSize: 1, maxSize: 3}}}}]
