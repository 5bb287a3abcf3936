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
    settings: {lookups: true, scaleFromZero: {bootstrapTaints: true}}
    object: {<<: *md, metadata: {annotations: *from-zero}, spec: {replicas: 0, template: {spec: {bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: K0sWorkerConfig, name: a}}}}}}
    lookups:
      - get: [bootstrap.cluster.x-k8s.io/v1beta2, K0sWorkerConfig, default, a]
        returns: {<<: *k0s, spec: {args: ["--labels=a=b,c=$D", --labels=e=f, "--taints=g:NoSchedule", "--kubelet-extra-args=--register-with-taints=h:NoSchedule"]}}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "a=b,e=f", *taints : "h:NoSchedule", *marker : '{"version":1,"labels":{"value":"a=b,e=f","lookedUp":"a=b,e=f"},"taints":{"value":"h:NoSchedule","lookedUp":"h:NoSchedule"}}'}}}
