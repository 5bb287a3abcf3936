# karpenter-limits-invalid: 1000 is bytes, so no Node fits; and "gpu" is no resource, so it limits nothing.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: general
spec:
  limits:
    cpu: 200
    memory: 1000
    gpu: 8
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-generation, operator: Gt, values: ["4"]}
