# The policy reads single objects, and never lists or watches.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-autoscaling-k3s-lookups
rules:
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [kthreesconfigs, kthreesconfigtemplates]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-autoscaling-k3s-lookups
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-autoscaling-k3s-lookups}
subjects:
  - {kind: ServiceAccount, name: policy-server, namespace: kubewarden}
