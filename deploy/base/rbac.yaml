# Lets Kubewarden's audit scanner report on stored objects.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-autoscaling-audit
rules:
  - apiGroups: [cluster.x-k8s.io]
    resources: [machinedeployments, machinesets, machinepools, machines, clusters, clusterclasses]
    verbs: [list]
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [kubeadmconfigs, kubeadmconfigtemplates]
    verbs: [list]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [kubeadmcontrolplanes, kubeadmcontrolplanetemplates]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-autoscaling-audit
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-autoscaling-audit}
subjects:
  - {kind: ServiceAccount, name: audit-scanner, namespace: kubewarden}
