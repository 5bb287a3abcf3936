# This file is put before each case file, so that all can use its anchors.
#
# A file is named after a rule, or a topic. A rule's first case where it fires and its first case
# where it does not are its examples in docs/rules.md. A case has a `name`, and one of:
#
#   object:    the manifest to CREATE. With `before`, a merge patch that turns it into the stored
#              object, the request is an UPDATE.
#   edit:      a merge patch that UPDATEs the result of the case above, under the same settings.
#   recorded:  a file in ../requests, as kube-apiserver 1.34.3 sent it after an imitation of Cluster
#              API's defaulting webhook had run.
#
# It may add `settings`, `request` (a merge patch for the AdmissionRequest), `lookups` and `expect`;
# see corpus/src/case.rs for the last two. With no `expect`, it passes untouched and in silence.
# In place of `settings`, `recipe` names a heading of docs/fleet.md.
# A file's `settingsFile` gives the settings of all its cases. Its `manifestCases` are for what only the linter says.
anchors:
  keys:
    - &min cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size
    - &max cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size
    - &default machinedeployment.cluster.x-k8s.io/default-replicas
    - &cpu capacity.cluster-autoscaler.kubernetes.io/cpu
    - &memory capacity.cluster-autoscaler.kubernetes.io/memory
    - &gpus capacity.cluster-autoscaler.kubernetes.io/gpu-count
    - &labels capacity.cluster-autoscaler.kubernetes.io/labels
    - &taints capacity.cluster-autoscaler.kubernetes.io/taints
    - &marker node-autoscaling-policy/scale-from-zero
    - &evict cluster-autoscaler.kubernetes.io/safe-to-evict
    - &disrupt karpenter.sh/do-not-disrupt
  kinds:
    - &md {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, spec: {replicas: 2}}
    - &ms {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, spec: {replicas: 2}}
    - &mp {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool, spec: {replicas: 2}}
    - &machine {apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine}
    - &cluster {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster}
    - &class {apiVersion: cluster.x-k8s.io/v1beta2, kind: ClusterClass}
    - &kc {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfig}
    - &kct {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate}
    - &kcp {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane}
    - &kcpt {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate}
    - &rke2 {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: RKE2Config}
    - &k0s {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: K0sWorkerConfig}
    - &talos {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: TalosConfig}
    - &asg {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachinePool}
    - &eks-pool {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSManagedMachinePool}
    - &rancher {apiVersion: provisioning.cattle.io/v1, kind: Cluster}
    - &nodepool {apiVersion: karpenter.sh/v1, kind: NodePool}
    - &scale {apiVersion: autoscaling/v1, kind: Scale}
    - &pod {apiVersion: v1, kind: Pod}
    - &deployment {apiVersion: apps/v1, kind: Deployment}
  annotations:
    - &two-to-six {*min : "2", *max : "6"}
    - &from-zero {*min : "0", *max : "6", *cpu : "4", *memory : 16Gi}
  managedFields:
    - &unowned [{manager: gitops, fieldsV1: {"f:spec": {"f:clusterName": {}}}}]
    - &declared [{manager: gitops, fieldsV1: {"f:spec": {"f:replicas": {}}}}]
    - &scaled [{manager: autoscaler, subresource: scale, fieldsV1: {"f:spec": {"f:replicas": {}}}}]
  other:
    - &bad-label {labels: {kubernetes.io/role: worker}}
    - &controller {userInfo: {username: "system:serviceaccount:capi-system:capi-manager"}}
    - &of-group {subResource: scale, resource: {group: cluster.x-k8s.io, version: v1beta2, resource: machinedeployments}}
    - &get-scaled-group [cluster.x-k8s.io/v1beta2, MachineDeployment, default, workers]
    - &of-node-pool {subResource: scale, namespace: "", resource: {group: karpenter.sh, version: v1, resource: nodepools}}
    - &get-node-pool [karpenter.sh/v1, NodePool, "", workers]
    - &bootstrap {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: boot}}
    - &get-bootstrap [bootstrap.cluster.x-k8s.io/v1beta2, KubeadmConfigTemplate, default, boot]
    - &get-old-bootstrap [bootstrap.cluster.x-k8s.io/v1beta1, KubeadmConfigTemplate, default, boot]
    - &on-asg {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: pool}}
    - &get-asg [infrastructure.cluster.x-k8s.io/v1beta2, AWSMachinePool, default, pool]
    - &on-eks {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSManagedMachinePool, name: pool}}
    - &get-eks [infrastructure.cluster.x-k8s.io/v1beta2, AWSManagedMachinePool, default, pool]
    - &get-class [cluster.x-k8s.io/v1beta2, ClusterClass, default, standard]
    - &list-groups [cluster.x-k8s.io/v1beta2, MachineDeployment, default, ""]
    - &list-sets [cluster.x-k8s.io/v1beta2, MachineSet, default, ""]
    - &list-pools [cluster.x-k8s.io/v1beta2, MachinePool, default, ""]
    - &list-clusters [cluster.x-k8s.io/v1beta2, Cluster, default, ""]
    - &list-node-pools [karpenter.sh/v1, NodePool, "", ""]
    - &on-ec2 {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}}
