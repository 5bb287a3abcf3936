# Karpenter's NodePools. For the workload cluster. Before Karpenter 1.9, set karpenterVersion.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: node-autoscaling-karpenter
spec:
  module: registry://registry.example/kubewarden/node-autoscaling-policy:v0.1.0
  mutating: false
  failurePolicy: Fail
  settings: {}
  rules:
    - apiGroups: [karpenter.sh]
      apiVersions: [v1]
      resources: [nodepools]
      operations: [CREATE, UPDATE]
  # The policy accepts these untouched. Leaving them out here keeps them working while its server is down.
  matchConditions:
    - name: not-being-deleted
      expression: '!has(object.metadata.deletionTimestamp)'
