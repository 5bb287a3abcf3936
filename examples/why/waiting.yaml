# Two groups, one Node, and a Deployment that gets none. Ask: node-autoscaling-lint --why examples/why/waiting.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: trainer
  namespace: ml
spec:
  replicas: 12
  template:
    spec:
      nodeSelector:
        accelerator: a100
      containers:
        - name: train
          resources:
            requests: { cpu: "4", memory: 16Gi }
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: gpu
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "12"
    capacity.cluster-autoscaler.kubernetes.io/cpu: "8"
    capacity.cluster-autoscaler.kubernetes.io/memory: 64Gi
spec:
  clusterName: prod
  template:
    spec:
      bootstrap:
        configRef: { apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: gpu }
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: gpu
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs:
            - { name: node-labels, value: accelerator=a100 }
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: general
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "5"
spec:
  clusterName: prod
---
apiVersion: v1
kind: Node
metadata:
  name: general-x7k2p-9fq4z
  annotations:
    cluster.x-k8s.io/cluster-name: prod
    cluster.x-k8s.io/cluster-namespace: default
    cluster.x-k8s.io/owner-kind: MachineSet
    cluster.x-k8s.io/owner-name: general-x7k2p
status:
  allocatable: { cpu: "8", memory: 32Gi, pods: "110" }
---
apiVersion: v1
kind: Pod
metadata:
  name: cache-0
  namespace: web
  ownerReferences:
    - { apiVersion: apps/v1, kind: StatefulSet, name: cache, controller: true }
spec:
  nodeName: general-x7k2p-9fq4z
  containers:
    - name: cache
      resources:
        requests: { cpu: 700m }
  volumes:
    - { name: scratch, emptyDir: {} }
