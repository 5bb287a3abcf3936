cases:
  - name: a patch that is not YAML
    object: {<<: *talos, spec: {strategicPatches: ["machine:\n  nodeLabels: [a\n"]}}
    expect: &warned {warned: [config-unreadable], says: ["strategicPatches[0]: this text is not YAML at its line"]}
  - {name: a patch that is, object: {<<: *talos, spec: {strategicPatches: ["machine:\n  nodeLabels: {a: b}\n"]}}}
  - {name: the other patches are still judged, object: {<<: *talos, spec: {strategicPatches: ["a: [", "machine: {nodeLabels: {a: b c}}"]}}, expect: {<<: *warned, denied: [kubelet-label-refused]}}
  - {name: data that nothing uses, object: {<<: *talos, spec: {generateType: worker, data: "a: ["}}}
  - name: a config that was not read predicts nothing
    settings: {lookups: true}
    object: {<<: *md, metadata: {annotations: *from-zero}, spec: {replicas: 0, template: {spec: {bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: TalosConfig, name: a}}}}}}
    lookups: [{get: [bootstrap.cluster.x-k8s.io/v1beta1, TalosConfig, default, a], returns: {<<: *talos, spec: {strategicPatches: ["a: [", "machine: {nodeLabels: {a: b}}"]}}}]
    expect: {warned: [lookup-failed]}
