cases:
  - name: on the Deployment itself
    object: &outside {<<: *deployment, metadata: {annotations: &protection {*disrupt : "true"}}}
    expect: &warned {warned: [disruption-ineffective], says: [Move it to spec.template.metadata.annotations.]}
  - {name: on its pod template, object: {<<: *deployment, spec: {template: {metadata: {annotations: *protection}}}}}
  - {name: on both, object: {<<: *outside, spec: {template: {metadata: {annotations: *protection}}}}}
  - {name: a StatefulSet, object: {<<: *outside, kind: StatefulSet}, expect: *warned}
  - {name: a DaemonSet's label, object: {<<: *deployment, kind: DaemonSet, metadata: {labels: *protection}}, expect: *warned}
  - {name: a ReplicaSet's pod label, object: {<<: *deployment, kind: ReplicaSet, spec: {template: {metadata: {labels: *protection}}}}, expect: *warned}
  - {name: a Job, object: {<<: *outside, apiVersion: batch/v1, kind: Job}, expect: *warned}
  - name: a CronJob's job template
    object: {apiVersion: batch/v1, kind: CronJob, spec: {jobTemplate: {metadata: {annotations: *protection}}}}
    expect: {warned: [disruption-ineffective], says: [Move it to spec.jobTemplate.spec.template.metadata.annotations.]}
  - name: values that nothing reads
    object: {<<: *pod, metadata: {annotations: {*evict : "False", *disrupt : 0s, karpenter.sh/do-not-evict: 5m}}}
    expect: {warned: [disruption-ineffective, disruption-ineffective, disruption-ineffective], says: ['the value "False"']}
  - name: on a NodePool and not its template
    object: {<<: *nodepool, metadata: &protected {annotations: {*disrupt : "true"}}}
    expect: {warned: [disruption-ineffective], says: [Move it to spec.template.metadata.annotations.]}
  - {name: on a NodePool's template, object: {<<: *nodepool, spec: {template: {metadata: *protected}}}}
  - {name: a Node takes no duration, object: {<<: *nodepool, spec: {template: {metadata: &an-hour {annotations: {*disrupt : 1h}}}}}, expect: {warned: [disruption-ineffective]}}
  - {name: nor did a pod before 1.12, settings: {karpenterVersion: "1.11"}, object: {<<: *pod, metadata: *an-hour}, expect: {warned: [disruption-ineffective], says: [no Karpenter before 1.12]}}
  - {name: since then it does, settings: {karpenterVersion: "1.12"}, object: {<<: *pod, metadata: *an-hour}}
  - name: near misses of a key
    object:
      <<: *pod
      metadata:
        annotations:
          cluster-autoscaler.kubernetes.io/do-not-disrupt: "true"
          clusterautoscaler.kubernetes.io/safe_to_evict: "false"
          karpenter.k8s.aws/do-not-distrupt: "true"
          safe-to-evict: "false"
          cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes: cache
          example.com/do-not-disrupt: "true"
    expect: {warned: [disruption-ineffective, disruption-ineffective, disruption-ineffective, disruption-ineffective], says: [Rename it to karpenter.sh/do-not-disrupt.]}
  - {name: a near miss beside the right key, object: {<<: *nodepool, spec: {template: {metadata: {annotations: {do-not-disrupt: "true", *disrupt : "true"}}}}}}
