# All that `kubectl why` reads from the cluster where the pods are. It only lists, and needs no Secret.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-why
rules:
  - apiGroups: [""]
    resources:
      - events
      - limitranges
      - namespaces
      - nodes
      - persistentvolumeclaims
      - persistentvolumes
      - pods
      - replicationcontrollers
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps]
    # If the autoscaler has --status-config-map-name, add that name.
    resourceNames: [cluster-autoscaler-status]
    verbs: [list]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [list]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [list]
  - apiGroups: [resource.k8s.io]
    resources: [deviceclasses, resourceclaims, resourceslices]
    verbs: [list]
  - apiGroups: [karpenter.sh]
    resources: [nodeclaims, nodeoverlays, nodepools]
    verbs: [list]
  # The rest is for a cluster that holds its own Cluster API objects.
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters, machinedeployments, machinepools, machines, machinesets]
    verbs: [list]
  # Only the kinds that a group refers to are listed. Keep your providers', and add yours if it is not here.
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources:
      - eksconfigtemplates
      - k0sworkerconfigtemplates
      - kthreesconfigtemplates
      - kubeadmconfigtemplates
      - nodeadmconfigtemplates
      - rke2configtemplates
      - talosconfigtemplates
    verbs: [list]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources:
      - awsmachinepools
      - awsmachinetemplates
      - awsmanagedmachinepools
      - azureasomanagedmachinepools
      - azuremachinepools
      - azuremachinetemplates
      - azuremanagedmachinepools
      - devmachinepools
      - devmachinetemplates
      - dockermachinepools
      - dockermachinetemplates
      - gcpmachinepools
      - gcpmachinetemplates
      - gcpmanagedmachinepools
      - hcloudmachinetemplates
      - ibmpowervsmachinetemplates
      - ibmvpcmachinetemplates
      - nutanixmachinetemplates
      - ocimachinepools
      - ocimanagedmachinepools
      - ocivirtualmachinepools
      - openstackmachinetemplates
      - rosamachinepools
      - vspheremachinetemplates
    verbs: [list]
  - apiGroups: [vmware.infrastructure.cluster.x-k8s.io]
    resources: [vspheremachinetemplates]
    verbs: [list]
