# The policy reads single objects, and never lists or watches.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-autoscaling-lookups
rules:
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusterclasses]
    verbs: [get]
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [kubeadmconfigs, kubeadmconfigtemplates]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-autoscaling-lookups
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-autoscaling-lookups}
subjects:
  - {kind: ServiceAccount, name: policy-server, namespace: kubewarden}
