# Every policy logs what it would do, and neither denies nor changes anything.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: ClusterAdmissionPolicy}
    patch: |-
      - {op: add, path: /spec/mode, value: monitor}
      - {op: replace, path: /spec/failurePolicy, value: Ignore}
