# Refuses a `kubectl scale` that takes a group out of its limits, or further from them.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: node-autoscaling-scale
spec:
  module: registry://registry.example/kubewarden/node-autoscaling-policy:v0.1.0
  mutating: false
  # The autoscaler scales through this path, and must not depend on the policy's server.
  failurePolicy: Ignore
  timeoutSeconds: 3
  backgroundAudit: false
  settings:
    lookups: true
    rules:
      replicas-outside-limits: deny
  rules:
    - apiGroups: [cluster.x-k8s.io]
      apiVersions: [v1beta1, v1beta2]
      resources: [machinedeployments/scale, machinesets/scale, machinepools/scale]
      operations: [UPDATE]
  contextAwareResources:
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment}
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment}
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet}
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet}
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool}
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachinePool}
