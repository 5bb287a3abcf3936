# Lets Kubewarden's audit scanner report on stored objects.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-autoscaling-eks-audit
rules:
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [eksconfigs, eksconfigtemplates, nodeadmconfigs, nodeadmconfigtemplates]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-autoscaling-eks-audit
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-autoscaling-eks-audit}
subjects:
  - {kind: ServiceAccount, name: audit-scanner, namespace: kubewarden}
