apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: any
spec:
  settings:
    exempt:
      copies: false
