# Lets Kubewarden's audit scanner report on stored objects.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-autoscaling-azure-audit
rules:
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [azuremanagedmachinepools, azuremanagedmachinepooltemplates]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-autoscaling-azure-audit
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-autoscaling-azure-audit}
subjects:
  - {kind: ServiceAccount, name: audit-scanner, namespace: kubewarden}
