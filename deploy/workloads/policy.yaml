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
    - name: has-a-disruption-key
      expression: >-
        [
          object.?metadata,
          object.?spec.?template.?metadata,
          object.?spec.?jobTemplate.?metadata,
          object.?spec.?jobTemplate.?spec.?template.?metadata
        ].exists(metadata, [
          'cluster-autoscaler.kubernetes.io/safe-to-evict',
          'karpenter.sh/do-not-disrupt',
          'karpenter.sh/do-not-evict',
          'node-autoscaling.kubernetes.io/do-not-disrupt',
          'node-autoscaling.kubernetes.io/safe-to-evict'
        ].exists(key, metadata.?annotations[?key].hasValue() || metadata.?labels[?key].hasValue()))
