# The policy reads single objects, and never lists or watches.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-autoscaling-scale
rules:
  - apiGroups: [cluster.x-k8s.io]
    resources: [machinedeployments, machinesets, machinepools]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-autoscaling-scale
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-autoscaling-scale}
subjects:
  - {kind: ServiceAccount, name: policy-server, namespace: kubewarden}
