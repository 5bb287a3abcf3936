# disruption-align: a pod protected from cluster-autoscaler becomes protected from Karpenter too.
apiVersion: v1
kind: Pod
metadata:
  name: trainer
  annotations:
    cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
spec:
  containers:
    - {name: trainer, image: trainer}
