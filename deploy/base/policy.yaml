# Cluster API with kubeadm. For the management cluster.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: node-autoscaling
  labels: {node-autoscaling-policy/has-copies: ""}
spec:
  module: registry://registry.example/kubewarden/node-autoscaling-policy:v0.1.0
  mutating: true
  failurePolicy: Fail
  settings: {}
  rules:
    - apiGroups: [cluster.x-k8s.io]
      apiVersions: [v1beta1, v1beta2]
      resources: [machinedeployments, machinesets, machinepools, machines, clusters, clusterclasses]
      operations: [CREATE, UPDATE]
    - apiGroups: [bootstrap.cluster.x-k8s.io]
      apiVersions: [v1beta1, v1beta2]
      resources: [kubeadmconfigs, kubeadmconfigtemplates]
      operations: [CREATE, UPDATE]
    - apiGroups: [controlplane.cluster.x-k8s.io]
      apiVersions: [v1beta1, v1beta2]
      resources: [kubeadmcontrolplanes, kubeadmcontrolplanetemplates]
      operations: [CREATE, UPDATE]
  # The policy accepts these untouched. Leaving them out here keeps them working while its server is down.
  matchConditions:
    - name: not-being-deleted
      expression: '!has(object.metadata.deletionTimestamp)'
    - name: not-a-controllers-copy
      expression: >-
        !object.metadata.?ownerReferences.orValue([]).exists(owner,
          request.kind.kind == 'KubeadmConfig' &&
            (owner.kind in ['Machine', 'MachineSet'] || owner.apiVersion.startsWith('controlplane.')) ||
          request.kind.kind == 'MachineSet' && owner.kind == 'MachineDeployment' ||
          request.kind.kind == 'Machine' && owner.?controller.orValue(false))
