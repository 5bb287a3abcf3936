# karpenter-requirements-impossible: no Node is x86_64; and the label takes away the fallback to on-demand.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: spot-first
spec:
  template:
    metadata:
      labels:
        karpenter.sh/capacity-type: spot
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [x86_64]}
        - {key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand]}
