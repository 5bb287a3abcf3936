cases:
  - name: protected from cluster-autoscaler only
    object: &protected {<<: *pod, metadata: {annotations: {*evict : "false"}}}
    expect: {fixed: [disruption-align], changes: {metadata: {annotations: {*disrupt : "true"}}}}
  - {name: protected from both, object: {<<: *pod, metadata: {annotations: &both {*evict : "false", *disrupt : "true"}}}}
  - {name: from Karpenter only, object: {<<: *pod, metadata: {annotations: {*disrupt : "true"}}}, expect: &gains-both {fixed: [disruption-align], changes: {metadata: {annotations: *both}}}}
  - {name: the retired key, object: {<<: *pod, metadata: {annotations: {karpenter.sh/do-not-evict: "true"}}}, expect: *gains-both}
  - {name: the proposal's first name, object: {<<: *pod, metadata: {annotations: {node-autoscaling.kubernetes.io/do-not-disrupt: "true"}}}, expect: *gains-both}
  - {name: the proposal's second name, object: {<<: *pod, metadata: {annotations: {node-autoscaling.kubernetes.io/safe-to-evict: "false"}}}, expect: *gains-both}
  - name: the proposal allows eviction
    object: {<<: *pod, metadata: {annotations: {node-autoscaling.kubernetes.io/safe-to-evict: "true"}}}
    expect: &gains-true {fixed: [disruption-align], changes: {metadata: {annotations: {*evict : "true"}}}}
  - {name: in its first name too, object: {<<: *pod, metadata: {annotations: {node-autoscaling.kubernetes.io/do-not-disrupt: "false"}}}, expect: *gains-true}
  - {name: Karpenter's false has no counterpart, object: {<<: *pod, metadata: {annotations: {*disrupt : "false"}}}}
  - {name: nor has a duration or on-completion, object: {<<: *pod, metadata: {annotations: {*disrupt : 30m, *evict : on-completion}}}}
  - {name: a key is never overwritten, object: {<<: *pod, metadata: {annotations: {*disrupt : 30m, *evict : "false"}}}}
  - {name: a conflict is not acted on, object: {<<: *pod, metadata: {annotations: {karpenter.sh/do-not-evict: "true", *evict : "true"}}}, expect: {warned: [disruption-conflict]}}
  - {name: an update, object: *protected, before: {}}
  - {name: a DaemonSet's pod, object: {<<: *pod, metadata: {annotations: {*evict : "false"}, ownerReferences: [{kind: DaemonSet}]}}}
  - {name: a pod that stands for one, object: {<<: *pod, metadata: {annotations: {*evict : "false", cluster-autoscaler.kubernetes.io/daemonset-pod: "true"}}}}
  - {name: a mirror pod, object: {<<: *pod, metadata: {annotations: {*evict : "false", kubernetes.io/config.mirror: a}}}}
  - {name: a ReplicaSet's pod, object: {<<: *pod, metadata: {annotations: {*evict : "false"}, ownerReferences: [{kind: ReplicaSet, controller: true}]}}, expect: *gains-both}
  - {name: a pod template is never edited, object: {<<: *deployment, spec: {template: {metadata: {annotations: {*evict : "false"}}}}}}
  - {name: as a warning, settings: {mutate: false}, object: *protected, expect: {warned: [disruption-align], says: [Karpenter reads only this key]}}
  - name: checks see the added key, among many annotations
    object:
      <<: *pod
      metadata:
        labels: {*disrupt : "true"}
        annotations: {*evict : "false", a1: a, a2: a, a3: a, a4: a, a5: a, a6: a, a7: a, a8: a, z1: a, z2: a, z3: a, z4: a, z5: a, z6: a, z7: a, z8: a}
    expect: *gains-both
manifestCases:
  - name: what a workload's Pods will gain
    object: &protected {<<: *deployment, spec: {template: {metadata: {annotations: {*evict : "false"}}}}}
    before: {}
    expect: {fixed: [disruption-align], says: ["spec.template.metadata.annotations[karpenter.sh/do-not-disrupt]"]}
  - {name: a DaemonSet's gain nothing, object: {<<: *protected, kind: DaemonSet}}
