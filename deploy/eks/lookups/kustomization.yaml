# Lets the base policy read this provider's bootstrap configs. List it after components/lookups.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [rbac.yaml]
patches:
  - target: {kind: ClusterAdmissionPolicy, name: node-autoscaling}
    patch: |-
      - {op: add, path: /spec/contextAwareResources/-, value: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfig}}
      - {op: add, path: /spec/contextAwareResources/-, value: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfigTemplate}}
      - {op: add, path: /spec/contextAwareResources/-, value: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfig}}
      - {op: add, path: /spec/contextAwareResources/-, value: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfigTemplate}}
