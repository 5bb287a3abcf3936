# Judges what controllers stamp out, such as an owned Machine, when anyone but a controller writes it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: ClusterAdmissionPolicy, labelSelector: node-autoscaling-policy/has-copies}
    path: settings-patch.yaml
  - target: {kind: ClusterAdmissionPolicy, labelSelector: node-autoscaling-policy/has-copies}
    path: condition-patch.yaml
