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
