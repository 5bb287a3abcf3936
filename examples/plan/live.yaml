# All that the plan reads of `kubectl get machinedeployments -A -o yaml`.
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: shop-gpu-x7k2p
  namespace: web
  labels: {topology.cluster.x-k8s.io/deployment-name: gpu}
spec: {clusterName: shop, replicas: 11}
