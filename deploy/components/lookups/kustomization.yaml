# The base policy reads a Cluster's class and a node group's kubeadm config.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [rbac.yaml]
patches:
  - path: policy-patch.yaml
