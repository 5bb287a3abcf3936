# k0smotron's args, which pass through a shell.
cases:
  - {name: sound labels and taints, object: {<<: *k0s, spec: {args: ["--labels=node.k0sproject.io/role=gpu,zone=$(cat /zone | head -1)", --taints, "gpu:NoSchedule", --debug, "--labels='a=$B'"]}}}
  - name: a node role, in every spelling
    object: {<<: *k0s, kind: K0sWorkerConfigTemplate, spec: {template: {spec: {args: [--labels=node-role.kubernetes.io/a=b, --debug --labels "k8s.io/c=d", --labels, k8s.io/e=f]}}}}
    expect: {denied: [kubelet-label-refused, kubelet-label-refused, kubelet-label-refused], says: ["args[3]"]}
  - {name: among kubelet's arguments, object: {<<: *k0s, spec: {args: ['--kubelet-extra-args="--v=2 --node-labels=k8s.io/a=b"']}}, expect: &denied {denied: [kubelet-label-refused]}}
  - {name: which need no quotes, object: {<<: *k0s, spec: {args: [--kubelet-extra-args=--v=2 --node_labels=k8s.io/a=b]}}, expect: *denied}
  - {name: a bad taint, object: {<<: *k0s, spec: {args: [--taints=gpu=true:Never]}}, expect: {denied: [kubelet-taint-refused], says: [k0s or the API server refuses it]}}
  - {name: a controller runs no kubelet, object: {<<: *k0s, kind: K0sControllerConfig, spec: {args: [--labels=k8s.io/a=b, --taints=a]}}}
  - name: unless it is a worker too
    object: {<<: *kcp, kind: K0sControlPlane, spec: {k0sConfigSpec: {args: [--enable-worker=true, --labels=k8s.io/a=b]}, machineTemplate: {metadata: *bad-label}}}
    expect: {denied: [label-not-synced, kubelet-label-refused]}
  - name: predictions
    settings: &looking {lookups: true, scaleFromZero: {bootstrapTaints: true}}
    object: &group {<<: *md, metadata: {annotations: *from-zero}, spec: {replicas: 0, template: {spec: {bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: K0sWorkerConfig, name: a}}}}}}
    lookups:
      - get: &get [bootstrap.cluster.x-k8s.io/v1beta2, K0sWorkerConfig, default, a]
        returns: {<<: *k0s, spec: {args: ["--labels=a=b,c=$D", --labels=e=f, "--taints=g:NoSchedule", "--kubelet-extra-args=--register-with-taints=h:NoSchedule"]}}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "a=b,e=f", *taints : "h:NoSchedule", *marker : '{"version":1,"labels":{"value":"a=b,e=f","lookedUp":"a=b,e=f"},"taints":{"value":"h:NoSchedule","lookedUp":"h:NoSchedule"}}'}}}
  - name: kubelet's arguments after a space
    object: &spaced {<<: *k0s, spec: {args: [--labels=a=b, '--kubelet-extra-args "--v=2"']}}
    expect: &miscut {warned: [provider-value-ignored], says: [is cut in the wrong place, --kubelet-extra-args=--name=value]}
  - name: keep the node from joining
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: *spaced
  - name: so their labels are not predicted
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: {<<: *k0s, spec: {args: ['--kubelet-extra-args "--node-labels=disk=ssd"']}}
  - name: but are held to denied domains
    settings: &denying {nodeLabels: {deniedDomains: [pci.example.com]}}
    object: {<<: *k0s, spec: {args: ['--kubelet-extra-args "--node-labels=pci.example.com/a=b"']}}
    expect: {denied: [label-domain-denied], warned: [provider-value-ignored]}
  - {name: in an item of their own, object: {<<: *k0s, spec: {args: [--kubelet-extra-args, --node-labels=a=b]}}, expect: *miscut}
  - {name: a space will do if no "=" follows, object: {<<: *k0s, spec: {args: [--kubelet-extra-args --help]}}}
  - name: a space before the value of one of kubelet's flags
    object: &parted {<<: *k0s, spec: {args: [--kubelet-extra-args=--node-labels a=b]}}
    expect: {warned: [provider-value-ignored], says: ['"--node-labels" is parted from its value']}
  - name: predicts nothing either
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: *parted
  - {name: a placeholder may be another flag, object: {<<: *k0s, spec: {args: [--kubelet-extra-args=--help $MORE]}}}
  - name: the provider's own flag replaces one in the middle of an item
    object: &in-the-middle {<<: *k0s, spec: {args: [--labels=a=b, --debug --kubelet-extra-args=--node-labels=c=d]}}
    expect: {warned: [provider-value-ignored], says: ['"c=d" is replaced by a later']}
  - name: which leaves k0s's own labels
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: *in-the-middle
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "a=b", *marker : '{"version":1,"labels":{"value":"a=b","lookedUp":"a=b"}}'}}}
  - name: unless the provider writes none
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: {<<: *k0s, spec: {useSystemHostname: true, args: [--debug --kubelet-extra-args=--node-labels=c=d]}}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "c=d", *marker : '{"version":1,"labels":{"value":"c=d","lookedUp":"c=d"}}'}}}
  - name: a replaced label is held to denied domains too
    settings: *denying
    object: {<<: *k0s, spec: {args: [--debug --kubelet-extra-args=--node-labels=pci.example.com/a=b]}}
    expect: {denied: [label-domain-denied], warned: [provider-value-ignored]}
  - {name: only the last list of taints reaches kubelet, object: {<<: *k0s, spec: {args: [--kubelet-extra-args=--register-with-taints=a, "--kubelet-extra-args=--register-with-taints=a:NoSchedule"]}}}
  - name: a miscut item's value is not quoted
    object: {<<: *k0s, spec: {args: [--kubelet-extra-args --token=hunter2]}}
    expect: {warned: [provider-value-ignored], says: ['"--kubelet-extra-args" is cut'], saysNot: [hunter2]}
