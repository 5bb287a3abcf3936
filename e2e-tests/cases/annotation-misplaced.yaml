cases:
  - name: only on the machine template
    object: {<<: *md, spec: {replicas: 2, template: {metadata: {annotations: {*max : "6"}}}}}
    expect: &warned {warned: [annotation-misplaced]}
  - name: in both places
    object: {<<: *md, metadata: {annotations: *two-to-six}, spec: {replicas: 2, template: {metadata: {annotations: *two-to-six}}}}
  - {name: as a label, object: {<<: *md, metadata: {labels: {*max : "6", app: web}}}, expect: {<<: *warned, says: [as a label]}}
  - {name: as a template label, object: {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {*default : "3"}}}}}, expect: *warned}
  - {name: as a pool entry's label, object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {labels: {*min : "1"}}}]}}}}, expect: *warned}
  - {name: on a KubeadmControlPlane, object: {<<: *kcp, metadata: {annotations: {*min : "3", note: hello}}}, expect: {<<: *warned, says: [control planes]}}
  - {name: on a topology's control plane, object: {<<: *cluster, spec: {topology: {controlPlane: {metadata: {annotations: {*cpu : "3"}}}}}}, expect: *warned}
  - {name: on a class's control plane, object: {<<: *class, spec: {controlPlane: {metadata: {annotations: {machinepool.cluster.x-k8s.io/default-replicas: "3"}}}}}, expect: *warned}
  - {name: the default key of another kind, object: {<<: *mp, metadata: {annotations: {*default : "3"}}}, expect: {<<: *warned, says: [Rename it to machinepool.]}}
  - {name: beside the right default key, object: {<<: *mp, metadata: {annotations: {*default : "3", machinepool.cluster.x-k8s.io/default-replicas: "3"}}}}
