apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: shop, namespace: web}
spec:
  topology:
    classRef: {name: standard}
    version: v1.34.2
    workers:
      machineDeployments:
        - {name: batch-2, class: large, replicas: 6}
        - {name: general, class: small, replicas: 14}
        - name: gpu
          class: large
          metadata:
            annotations:
              cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "1"
              cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "4"
