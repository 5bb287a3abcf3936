# `kwctl scaffold manifest` makes a policy of these rules, with no match condition. So they leave out Machines,
# MachineSets and KubeadmConfigs, which controllers must be able to write while the policy's server is down.
# The chart and deploy/ cover those, the other providers and lookups, which a bound needs in order to hold.
rules:
  - apiGroups: [cluster.x-k8s.io]
    apiVersions: [v1beta1, v1beta2]
    resources: [machinedeployments, machinepools, clusters, clusterclasses]
    operations: [CREATE, UPDATE]
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    apiVersions: [v1beta1, v1beta2]
    resources: [kubeadmconfigtemplates]
    operations: [CREATE, UPDATE]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    apiVersions: [v1beta1, v1beta2]
    resources: [kubeadmcontrolplanes, kubeadmcontrolplanetemplates]
    operations: [CREATE, UPDATE]
mutating: true
backgroundAudit: true
executionMode: kubewarden-wapc
hostCapabilities: [kubernetes/get_resource, kubernetes/list_resources_all, kubernetes/list_resources_by_namespace]
annotations:
  io.artifacthub.displayName: Node Autoscaling Policy
  io.artifacthub.keywords: cluster-api, cluster-autoscaler, karpenter, autoscaling
  io.artifacthub.resources: MachineDeployment, MachinePool, Cluster, ClusterClass, KubeadmConfigTemplate, KubeadmControlPlane, KubeadmControlPlaneTemplate
  io.kubewarden.policy.title: node-autoscaling-policy
  io.kubewarden.policy.version: 0.3.0
  io.kubewarden.policy.description: Defaults the replicas of Cluster API node groups, and refuses autoscaler limits and node labels that cannot work
  # A placeholder. `make address REGISTRY=host/org` sets it here and wherever it is copied. With AUTHOR and SOURCE,
  # it also adds those at the end of this file.
  io.kubewarden.policy.ociUrl: registry.example/kubewarden/node-autoscaling-policy
  io.kubewarden.policy.license: Apache-2.0
  io.kubewarden.policy.category: Cluster API
  io.kubewarden.policy.severity: medium
