# The Azure provider's pools for AKS. For the management cluster.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: node-autoscaling-azure
spec:
  module: registry://registry.example/kubewarden/node-autoscaling-policy:v0.1.0
  mutating: false
  failurePolicy: Fail
  settings: {}
  rules:
    - apiGroups: [infrastructure.cluster.x-k8s.io]
      apiVersions: [v1beta1]
      resources: [azuremanagedmachinepools, azuremanagedmachinepooltemplates]
      operations: [CREATE, UPDATE]
  # The policy accepts these untouched. Leaving them out here keeps them working while its server is down.
  matchConditions:
    - name: not-being-deleted
      expression: '!has(object.metadata.deletionTimestamp)'
