cases:
  - name: allowed by one key and forbidden by another
    object: {<<: *deployment, spec: {template: {metadata: {annotations: {*evict : "true", *disrupt : "true"}}}}}
    expect: &warned {warned: [disruption-conflict]}
  - {name: both forbid, object: {<<: *deployment, spec: {template: {metadata: {annotations: {*evict : "false", *disrupt : "true"}}}}}}
  - {name: Karpenter's false beside a protection, object: {<<: *pod, metadata: {annotations: {*evict : "false", *disrupt : "false"}}}, expect: *warned}
  - {name: the retired key's false says nothing, object: {<<: *pod, metadata: {annotations: {*evict : "false", *disrupt : "true", karpenter.sh/do-not-evict: "false"}}}}
  - name: a CronJob
    object: {apiVersion: batch/v1, kind: CronJob, spec: {jobTemplate: {spec: {template: {metadata: {annotations: {*evict : "true", node-autoscaling.kubernetes.io/safe-to-evict: "false"}}}}}}}
    expect: *warned
