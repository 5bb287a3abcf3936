# The AWS provider's bootstrap configs for EKS.
cases:
  - name: a node role
    object: {<<: *kc, kind: EKSConfigTemplate, spec: {template: {spec: {kubeletExtraArgs: {node-labels: node-role.kubernetes.io/worker=}}}}}
    expect: &denied {denied: [kubelet-label-refused]}
  - {name: a value that the shell fills in, object: {<<: *kc, kind: EKSConfig, spec: {kubeletExtraArgs: {node-labels: "a=b,id='$(curl -s id)'", register-with-taints: "a:NoSchedule", max-pods: "58"}}}}
  - {name: nodeadm's flags may span items, object: {<<: *kc, kind: NodeadmConfig, spec: {kubelet: {flags: [--v=2 --node-labels, k8s.io/a=b]}}}, expect: {<<: *denied, says: ["flags[1]"]}}
  - name: and its config has taints
    object: {<<: *kc, kind: NodeadmConfigTemplate, spec: {template: {spec: {kubelet: {config: {registerWithTaints: [{key: a, effect: Never}]}}}}}}
    expect: {denied: [kubelet-taint-refused]}
  - {name: a sound nodeadm config, object: {<<: *kc, kind: NodeadmConfig, spec: {kubelet: {flags: ["--node-labels='a=b'"], config: {maxPods: 58, registerWithTaints: [{key: a, effect: NoSchedule}]}}}}}
  - {name: a Machine's copy, object: {<<: *kc, kind: EKSConfig, metadata: {ownerReferences: [{kind: Machine}]}, spec: {kubeletExtraArgs: {node-labels: k8s.io/a=b}}}}
  - {name: a name with dashes of its own, object: {<<: *kc, kind: EKSConfig, spec: {kubeletExtraArgs: {--node-labels: a=b}}}, expect: {warned: [provider-value-ignored]}}
  - name: double quotes break the YAML that the provider writes for nodeadm
    object: &quoted {<<: *kc, kind: NodeadmConfig, spec: {kubelet: {flags: ['--node-labels="disk=ssd"']}}}
    expect: &broken {warned: [provider-value-ignored], says: [nodeadm cannot read its config, Remove its double quotes]}
  - {name: in any flag, object: &other-flag {<<: *kc, kind: NodeadmConfig, spec: {kubelet: {flags: [--node-labels=a=b, '--eviction-hard="memory.available<1Gi"']}}}, expect: *broken}
  - {name: as does a backslash that escapes nothing, object: {<<: *kc, kind: NodeadmConfig, spec: {kubelet: {flags: ['--v=\q']}}}, expect: *broken}
  - {name: a placeholder's quotes do not, object: {<<: *kc, kind: NodeadmConfig, spec: {kubelet: {flags: ['--node-labels=a={{ index . "b" }}']}}}}
  - name: so nothing is predicted
    settings: &looking {lookups: true}
    object: &group {<<: *md, metadata: {annotations: *from-zero}, spec: {replicas: 0, template: {spec: {bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: NodeadmConfig, name: a}}}}}}
    lookups:
      - get: &get [bootstrap.cluster.x-k8s.io/v1beta2, NodeadmConfig, default, a]
        returns: *quoted
  - name: even from sound flags
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: *other-flag
  - name: systemd strips escaped quotes and single ones
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: {<<: *kc, kind: NodeadmConfig, spec: {kubelet: {flags: ['--node-labels=\"disk=ssd\"', "--node-labels='a=b'"]}}}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "a=b,disk=ssd", *marker : '{"version":1,"labels":{"value":"a=b,disk=ssd","lookedUp":"a=b,disk=ssd"}}'}}}
  - name: a broken flag is still held to denied domains
    settings: {nodeLabels: {deniedDomains: [pci.example.com]}}
    object: {<<: *kc, kind: NodeadmConfig, spec: {kubelet: {flags: ['--node-labels="pci.example.com/a=b"']}}}
    expect: {denied: [label-domain-denied], warned: [provider-value-ignored]}
  - name: a broken flag's value is not quoted
    object: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfig, spec: {kubelet: {flags: ['--token="hunter2"']}}}
    expect: {warned: [provider-value-ignored], says: ['"--token" is put'], saysNot: [hunter2]}
