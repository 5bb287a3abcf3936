# nodes-taint-missing: a start-up taint is removed, and ordinary pods then fill the GPU Nodes.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: gpu
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
      startupTaints:
        - {key: nvidia.com/gpu, effect: NoSchedule}
