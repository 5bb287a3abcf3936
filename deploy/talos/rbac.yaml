# Lets Kubewarden's audit scanner report on stored objects.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-autoscaling-talos-audit
rules:
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [talosconfigs, talosconfigtemplates]
    verbs: [list]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [taloscontrolplanes]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-autoscaling-talos-audit
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-autoscaling-talos-audit}
subjects:
  - {kind: ServiceAccount, name: audit-scanner, namespace: kubewarden}
