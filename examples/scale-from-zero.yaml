# scale-from-zero-sync: the autoscaler learns the label and the taint that the first Node will have.
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: gpu
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "4"
    capacity.cluster-autoscaler.kubernetes.io/cpu: "16"
    capacity.cluster-autoscaler.kubernetes.io/memory: 64Gi
spec:
  clusterName: prod
  selector: {}
  template:
    metadata:
      labels:
        node.cluster.x-k8s.io/pool: gpu
    spec:
      clusterName: prod
      version: v1.34.1
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: gpu}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DockerMachineTemplate, name: gpu}
      taints:
        - {key: nvidia.com/gpu, effect: NoSchedule, propagation: Always}
