# Judges what claims to be a controller's copy, such as an owned Machine, even where no bound is set.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: ClusterAdmissionPolicy, labelSelector: node-autoscaling-policy/has-copies}
    path: settings-patch.yaml
