# Lets Kubewarden's audit scanner report on stored objects.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-autoscaling-k3s-audit
rules:
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [kthreesconfigs, kthreesconfigtemplates]
    verbs: [list]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [kthreescontrolplanes, kthreescontrolplanetemplates]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-autoscaling-k3s-audit
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-autoscaling-k3s-audit}
subjects:
  - {kind: ServiceAccount, name: audit-scanner, namespace: kubewarden}
