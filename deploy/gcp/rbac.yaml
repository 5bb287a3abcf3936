# Lets Kubewarden's audit scanner report on stored objects.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-autoscaling-gcp-audit
rules:
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [gcpmanagedmachinepools, gcpmanagedmachinepooltemplates]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-autoscaling-gcp-audit
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-autoscaling-gcp-audit}
subjects:
  - {kind: ServiceAccount, name: audit-scanner, namespace: kubewarden}
