# label-domain-denied: the settings keep this domain for the platform team.
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: team-a
spec:
  clusterName: prod
  replicas: 2
  selector: {}
  template:
    metadata:
      labels:
        node-restriction.kubernetes.io/pci: "true"
    spec:
      clusterName: prod
      version: v1.34.1
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: team-a}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachineTemplate, name: team-a}
