# limits-floor: the production pool "web" may shrink to 1, while "legacy" is only warned about its max.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
  namespace: web-prod
spec:
  topology:
    classRef: {name: standard}
    version: v1.34.1
    workers:
      machineDeployments:
        - name: web
          class: worker
          metadata:
            annotations:
              cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "1"
              cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "30"
        - name: legacy
          class: worker
          metadata:
            annotations:
              cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "2"
              cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "60"
