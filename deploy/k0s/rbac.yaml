# Lets Kubewarden's audit scanner report on stored objects.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-autoscaling-k0s-audit
rules:
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [k0sworkerconfigs, k0sworkerconfigtemplates, k0scontrollerconfigs]
    verbs: [list]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [k0scontrolplanes, k0scontrolplanetemplates]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-autoscaling-k0s-audit
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-autoscaling-k0s-audit}
subjects:
  - {kind: ServiceAccount, name: audit-scanner, namespace: kubewarden}
