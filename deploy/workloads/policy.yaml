# Pod protection under either autoscaler. For the workload cluster.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: node-autoscaling-workloads
spec:
  module: registry://registry.example/kubewarden/node-autoscaling-policy:v0.1.0
  mutating: true
  # Pods must start even when the policy's server is down.
  failurePolicy: Ignore
  timeoutSeconds: 3
  # These rules only fix and warn, and the audit scanner reports neither.
  backgroundAudit: false
  settings: {}
  rules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [pods]
      operations: [CREATE]
    - apiGroups: [apps]
      apiVersions: [v1]
      resources: [deployments, statefulsets, daemonsets, replicasets]
      operations: [CREATE, UPDATE]
    - apiGroups: [batch]
      apiVersions: [v1]
      resources: [jobs, cronjobs]
      operations: [CREATE, UPDATE]
  # Kubewarden adds its own namespace to these, and drops matchLabels.
  namespaceSelector:
    matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [kube-system, kube-public, kube-node-lease]
  matchConditions:
    # Wide enough for a key with a typo in one half of its name.
    - name: has-a-disruption-key
      expression: >-
        [
          object.?metadata,
          object.?spec.?template.?metadata,
          object.?spec.?jobTemplate.?metadata,
          object.?spec.?jobTemplate.?spec.?template.?metadata
        ].exists(metadata, [metadata.?annotations, metadata.?labels].exists(keys,
          keys.orValue({}).exists(key, key.matches('(?i)evict|disrupt|(^|/)(safe.?to|do.?not)'))))
