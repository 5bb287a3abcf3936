# Lets Kubewarden's audit scanner report on stored objects.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-autoscaling-rke2-audit
rules:
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [rke2configs, rke2configtemplates]
    verbs: [list]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [rke2controlplanes, rke2controlplanetemplates]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-autoscaling-rke2-audit
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-autoscaling-rke2-audit}
subjects:
  - {kind: ServiceAccount, name: audit-scanner, namespace: kubewarden}
