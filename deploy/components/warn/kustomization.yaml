# Nothing is denied, and whoever applies an object is told what would be. Fixes are applied.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: ClusterAdmissionPolicy}
    patch: |-
      - {op: add, path: /spec/settings/enforce, value: false}
      - {op: replace, path: /spec/failurePolicy, value: Ignore}
