nodes:
  require:
    - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
    - {key: node.cluster.x-k8s.io/cost-center, operator: Exists}
