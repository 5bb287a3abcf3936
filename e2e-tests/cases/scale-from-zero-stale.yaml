cases:
  - name: a label is contradicted
    object: &group
      <<: *md
      metadata: {annotations: {<<: *from-zero, *labels : node.cluster.x-k8s.io/pool=cpu}}
      spec: {replicas: 0, template: {metadata: {labels: {node.cluster.x-k8s.io/pool: gpu}}}}
    expect: {warned: [scale-from-zero-stale], says: [contradicts "node.cluster.x-k8s.io/pool=gpu"]}
  - name: the annotation agrees, and says more
    object: {<<: *group, metadata: {annotations: {<<: *from-zero, *labels : "node.cluster.x-k8s.io/pool=gpu,kubernetes.io/arch=arm64"}}}
  - name: a taint is omitted, and another spelling of the other is fine
    object:
      <<: *md
      metadata: {annotations: {<<: *from-zero, *taints : "a=:NoSchedule"}}
      spec: {replicas: 0, template: {spec: {taints: [{key: a, effect: NoSchedule}, {key: a, effect: NoExecute}]}}}
    expect: {warned: [scale-from-zero-stale], says: ['omits "a:NoExecute"']}
  - {name: a group that never reaches zero, object: {<<: *md, metadata: {annotations: {<<: *two-to-six, *labels : ""}}, spec: {replicas: 2, template: {metadata: {labels: {node.cluster.x-k8s.io/a: b}}}}}}
  - name: a predicted label that stays on the Machine
    settings: &on {lookups: true}
    object: &tiered
      <<: *md
      metadata: {annotations: {<<: *from-zero, *labels : "tier=gpu,kubernetes.io/arch=arm64,script=a"}}
      spec: {replicas: 0, selector: {matchLabels: &arch {kubernetes.io/arch: arm64}}, template: {metadata: {labels: {<<: *arch, tier: gpu}}, spec: {bootstrap: *bootstrap}}}
    lookups: [{get: *get-bootstrap, returns: *kct}]
    expect: {warned: [scale-from-zero-stale], says: ['"tier=gpu" is only on the Machine']}
  - name: kubelet sets it too
    settings: *on
    object: *tiered
    lookups: [{get: *get-bootstrap, returns: {<<: *kct, spec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: "tier={{ tier }}"}}}}}}}}]
  - name: or may do so
    settings: *on
    object: *tiered
    lookups: [{get: *get-bootstrap, returns: {<<: *kct, spec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: "{{ labels }}"}}}}}}}}]
  - {name: without its config nothing is known, settings: *on, object: *tiered, lookups: [{get: *get-bootstrap}, {get: *get-old-bootstrap}]}
  - {name: nor without lookups, object: *tiered}
manifestCases:
  - name: a placeholder may hold what seems to be missing
    object: {<<: *md, metadata: {annotations: {<<: *from-zero, *labels : "a=${REST}"}}, spec: {template: {metadata: {labels: {node.cluster.x-k8s.io/a: b}}}}}
    settings: {rules: {capacity-invalid: ignore, replicas-default: ignore}}
