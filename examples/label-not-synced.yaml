# label-not-synced: this label would stay on the Machine, and never reach the Node.
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: gpu
spec:
  clusterName: prod
  replicas: 2
  selector: {}
  template:
    metadata:
      labels:
        node.kubernetes.io/pool: gpu
    spec:
      clusterName: prod
      version: v1.34.1
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: gpu}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachineTemplate, name: gpu}
