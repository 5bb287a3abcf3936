# Lets Kubewarden's audit scanner report on stored objects.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-autoscaling-rancher-audit
rules:
  - apiGroups: [provisioning.cattle.io]
    resources: [clusters]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-autoscaling-rancher-audit
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-autoscaling-rancher-audit}
subjects:
  - {kind: ServiceAccount, name: audit-scanner, namespace: kubewarden}
