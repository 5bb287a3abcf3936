# The policy reads single objects, and never lists or watches.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-autoscaling-aws-lookups
rules:
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [awsmachinepools, awsmanagedmachinepools, rosamachinepools]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: node-autoscaling-aws-lookups
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-autoscaling-aws-lookups}
subjects:
  - {kind: ServiceAccount, name: policy-server, namespace: kubewarden}
