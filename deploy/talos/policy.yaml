# The Talos providers' configs and control planes. For the management cluster.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: node-autoscaling-talos
  labels: {node-autoscaling-policy/has-copies: ""}
spec:
  module: registry://registry.example/kubewarden/node-autoscaling-policy:v0.1.0
  mutating: false
  failurePolicy: Fail
  settings: {}
  rules:
    - apiGroups: [bootstrap.cluster.x-k8s.io]
      apiVersions: [v1alpha3, v1beta1]
      resources: [talosconfigs, talosconfigtemplates]
      operations: [CREATE, UPDATE]
    - apiGroups: [controlplane.cluster.x-k8s.io]
      apiVersions: [v1alpha3]
      resources: [taloscontrolplanes]
      operations: [CREATE, UPDATE]
  # The policy accepts these untouched. Leaving them out here keeps them working while its server is down.
  matchConditions:
    - name: not-being-deleted
      expression: '!has(object.metadata.deletionTimestamp)'
    - name: not-a-controllers-copy
      expression: >-
        !object.metadata.?ownerReferences.orValue([]).exists(owner,
          request.kind.kind.endsWith('Config') &&
            (owner.kind in ['Machine', 'MachineSet'] || owner.apiVersion.startsWith('controlplane.')))
