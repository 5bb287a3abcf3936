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
