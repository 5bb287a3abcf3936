# Lets the base policy read this provider's pools. List it after components/lookups.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [rbac.yaml]
patches:
  - target: {kind: ClusterAdmissionPolicy, name: node-autoscaling}
    patch: |-
      - {op: add, path: /spec/contextAwareResources/-, value: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPManagedMachinePool}}
