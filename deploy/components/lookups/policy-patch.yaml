apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: node-autoscaling
spec:
  settings:
    lookups: true
  contextAwareResources:
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: ClusterClass}
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: ClusterClass}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfig}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfig}
