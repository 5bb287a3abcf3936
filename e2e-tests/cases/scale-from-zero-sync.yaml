cases:
  - name: a group with min 0 and a synced label
    object: &group
      <<: *md
      metadata: {annotations: *from-zero}
      spec: &gpu-spec {replicas: 0, template: {metadata: {labels: {node.cluster.x-k8s.io/pool: gpu}}}}
    expect: &generated
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: &stored {*labels : node.cluster.x-k8s.io/pool=gpu, *marker : '{"version":1,"labels":{"value":"node.cluster.x-k8s.io/pool=gpu"}}'}}}
  - name: a value that a user wrote stays
    object: {<<: *group, metadata: {annotations: {<<: *from-zero, *labels : "node.cluster.x-k8s.io/pool=gpu,kubernetes.io/arch=arm64"}}}
  - {name: so does an empty one, object: {<<: *group, metadata: {annotations: {<<: *from-zero, *labels : ""}}}, expect: {warned: [scale-from-zero-stale]}}
  - {name: nothing to say, object: {<<: *group, spec: {replicas: 0, template: {metadata: {labels: {nodepool: a, node.cluster.x-k8s.io/bad: "a,b"}}}}}}
  - {name: min above zero, object: {<<: *group, metadata: {annotations: *two-to-six}, spec: {<<: *gpu-spec, replicas: 2}}}
  - name: taints, sorted, without those of start-up
    settings: {scaleFromZero: {ignoreTaints: [example.com/warming]}}
    object:
      <<: *md
      metadata: {annotations: *from-zero}
      spec:
        replicas: 0
        template:
          spec:
            taints:
              - {key: spot, effect: PreferNoSchedule, propagation: Always}
              - {key: gpu, value: "true", effect: NoSchedule}
              - {key: gpu, value: "true", effect: NoExecute}
              - {key: malformed, effect: Sometimes}
              - {key: booting, effect: NoSchedule, propagation: OnInitialization}
              - {key: node.cloudprovider.kubernetes.io/uninitialized, effect: NoSchedule}
              - {key: node.cilium.io/agent-not-ready, effect: NoSchedule}
              - {key: startup-taint.cluster-autoscaler.kubernetes.io/a, effect: NoSchedule}
              - {key: example.com/warming, effect: NoSchedule}
    expect:
      warned: [scale-from-zero-blocked, scale-from-zero-blocked, scale-from-zero-blocked]
      fixed: [scale-from-zero-sync]
      changes:
        metadata:
          annotations:
            *taints : gpu=true:NoExecute,gpu=true:NoSchedule,spot:PreferNoSchedule
            *marker : '{"version":1,"taints":{"value":"gpu=true:NoExecute,gpu=true:NoSchedule,spot:PreferNoSchedule"}}'
  - name: the value and its marker go once they are empty
    object: {<<: *md, metadata: {annotations: {<<: [*from-zero, *stored]}}}
    expect: &removed {fixed: [scale-from-zero-sync], changes: {metadata: {annotations: {*labels : null, *marker : null}}}, says: ["labels]; removed metadata."]}
  - name: and once the group stops qualifying
    object: {<<: *md, metadata: {annotations: {<<: [*two-to-six, *stored]}}, spec: {<<: *gpu-spec, replicas: 2}}
    expect: *removed
  - name: a user's value outlives the marker
    object: {<<: *md, metadata: {annotations: {*labels : a=b, <<: [*two-to-six, *stored]}}}
    expect: {fixed: [scale-from-zero-sync], changes: {metadata: {annotations: {*marker : null}}}}
  - name: a value that was copied into an applied manifest is the user's
    object:
      <<: *md
      metadata:
        annotations: {<<: [*from-zero, *stored]}
        managedFields:
          - {manager: gitops, operation: Apply, fieldsV1: {"f:metadata": {"f:annotations": &owns-labels {"f:capacity.cluster-autoscaler.kubernetes.io/labels": {}}}}}
    expect: {fixed: [scale-from-zero-sync], changes: {metadata: {annotations: {*marker : null}}}}
  - name: unless the marker was copied too, or the writer does not apply it again
    object:
      <<: *md
      metadata:
        annotations: {<<: [*from-zero, *stored]}
        managedFields:
          - {manager: gitops, operation: Apply, fieldsV1: {"f:metadata": {"f:annotations": {<<: *owns-labels, "f:node-autoscaling-policy/scale-from-zero": {}}}}}
          - {manager: editor, operation: Update, fieldsV1: {"f:metadata": {"f:annotations": *owns-labels}}}
    expect: *removed
  - name: an unreadable marker claims nothing
    object: {<<: *md, metadata: {annotations: {<<: *from-zero, *labels : a=b, *marker : '{"version":2,"labels":{"value":"a=b"}}'}}}
  - name: a generated taints value does not make the labels the policy's
    object: {<<: *md, metadata: {annotations: {<<: *from-zero, *labels : "a=b", *marker : '{"version":1,"taints":{"value":"a=b"}}'}}}
    expect: {fixed: [scale-from-zero-sync], changes: {metadata: {annotations: {*marker : null}}}}
  - name: as a warning it gives the value, and not the marker
    settings: {mutate: false}
    object: *group
    expect: {warned: [scale-from-zero-sync], says: ['Set it to "node.cluster.x-k8s.io/pool=gpu".']}
  - name: with another fix
    object: {<<: *group, spec: {<<: *gpu-spec, replicas: null}}
    expect: {fixed: [replicas-default, scale-from-zero-sync], changes: {metadata: {annotations: *stored}, spec: {replicas: 0}}}
