# All that `kubectl why --management-context` reads from a management cluster. It only lists, and needs no Secret.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-why-management
rules:
  # These two show cluster-autoscaler's flags and health, where it runs in this cluster.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list]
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
