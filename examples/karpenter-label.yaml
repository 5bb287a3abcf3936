# karpenter-label-restricted: Karpenter 1.8 refuses this domain; 1.9 accepts it.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: gpu
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.cluster.x-k8s.io, kind: ClusterAPINodeClass, name: default}
      requirements:
        - {key: node.cluster.x-k8s.io/pool, operator: In, values: [gpu]}
