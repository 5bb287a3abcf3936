# Talos configs, which are built from a base and patches.
cases:
  - name: sound labels of any scalar type, with CRLF, a comment and an empty document
    object: {<<: *talos, spec: {generateType: worker, strategicPatches: ["---\r\n---\r\n# labels\r\nmachine:\r\n  nodeLabels: {a: b, c: true, d: 3, e: 1.10, f: , g: yes}\r\n"]}}
  - name: a malformed label
    object: {<<: *talos, kind: TalosConfigTemplate, apiVersion: bootstrap.cluster.x-k8s.io/v1alpha3, spec: {template: {spec: {strategicPatches: [&bad "machine: {nodeLabels: {a: 'b,c'}}"]}}}}
    expect: &denied {denied: [kubelet-label-refused], says: [Talos refuses a config with the value]}
  - {name: that a later patch mends, object: {<<: *talos, spec: {strategicPatches: [*bad, "machine: {nodeLabels: {a: b}}"]}}}
  - {name: or deletes, object: {<<: *talos, spec: {strategicPatches: [*bad, "machine: {nodeLabels: {a: {$patch: delete}}}"]}}}
  - {name: with its whole map, object: {<<: *talos, spec: {strategicPatches: [*bad, "machine: {nodeLabels: {$patch: delete}}"]}}}
  - {name: in the base, object: {<<: *talos, spec: {generateType: none, data: *bad}}, expect: *denied}
  - {name: that a JSON patch removes, object: {<<: *talos, spec: {generateType: none, data: *bad, configPatches: [{op: remove, path: /machine/nodeLabels/a}]}}}
  - {name: or replaces whole, object: {<<: *talos, spec: {generateType: none, data: *bad, configPatches: [{op: add, path: /machine/nodeLabels, value: {b: c}}]}}}
  - {name: the base names the role, object: {<<: *talos, spec: {generateType: none, data: "machine: {type: worker, nodeLabels: {k8s.io/a: b}}"}}, expect: {warned: [provider-value-ignored]}}
  - name: kubelet's own flag, in a control plane's JSON patch
    object:
      <<: *kcp
      apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
      kind: TalosControlPlane
      spec: {controlPlaneConfig: {controlplane: {configPatches: [{op: add, path: /machine/kubelet/extraArgs, value: {node-labels: node-role.kubernetes.io/a=b}}]}}}
    expect: {<<: *denied, says: ["controlplane.configPatches[0]: kubelet exits on"]}
  - {name: a JSON patch as text, object: {<<: *talos, spec: {strategicPatches: ['[{"op": "add", "path": "/machine/nodeLabels/a~1b", "value": "c d"}]']}}, expect: {<<: *denied, says: ['of "a/b"']}}
  - {name: a taint needs its effect, object: {<<: *talos, spec: {strategicPatches: ["machine: {nodeTaints: {a: b, c: ':NoSchedule', d: NoExecute}}"]}}, expect: {denied: [kubelet-taint-refused]}}
  - name: denied domains, in Talos 1.14's documents too
    settings: {nodeLabels: {deniedDomains: [pci.example.com]}}
    object: {<<: *talos, spec: {strategicPatches: ["kind: KubeNodeConfig\nlabels: {pci.example.com/a: b}\n---\nkind: KubeletConfig\nextraArgs: {node-labels: [c=d, pci.example.com/e=f]}"]}}
    expect: {denied: [label-domain-denied, label-domain-denied]}
  - name: predictions
    settings: &looking {lookups: true, scaleFromZero: {bootstrapTaints: true}}
    object: &group {<<: *md, metadata: {annotations: *from-zero}, spec: {replicas: 0, template: {spec: {bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: TalosConfig, name: a}}}}}}
    lookups:
      - get: &get [bootstrap.cluster.x-k8s.io/v1beta1, TalosConfig, default, a]
        returns: {<<: *talos, spec: {generateType: worker, strategicPatches: [&sound "machine: {nodeLabels: {a: b}, kubelet: {extraArgs: {node-labels: c=d}, extraConfig: {registerWithTaints: [{key: e, effect: NoSchedule}]}}}"]}}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "a=b,c=d", *taints : "e:NoSchedule", *marker : '{"version":1,"labels":{"value":"a=b,c=d","lookedUp":"a=b,c=d"},"taints":{"value":"e:NoSchedule","lookedUp":"e:NoSchedule"}}'}}}
  - name: one refusal takes a worker's nodeLabels out of them
    edit: {}
    lookups: [{get: *get, returns: {<<: *talos, spec: {generateType: worker, strategicPatches: [*sound, "machine: {nodeTaints: {f: NoSchedule}}"]}}}]
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : c=d, *marker : '{"version":1,"labels":{"value":"c=d","lookedUp":"c=d"},"taints":{"value":"e:NoSchedule","lookedUp":"e:NoSchedule"}}'}}}
  - {name: a list for a map, object: {<<: *talos, spec: {strategicPatches: ["machine: {nodeLabels: [a=b]}"]}}, expect: {warned: [provider-value-ignored], says: ['"/machine/nodeLabels" is a list']}}
  - {name: anchors and merge keys, object: {<<: *talos, spec: {strategicPatches: ["x: &x {a: b c, d: e f}\nmachine: {nodeLabels: {a: b, <<: [*x]}}"]}}, expect: {<<: *denied, says: ['"e f"']}}
  - name: a control plane has no machine template to advise
    object: {<<: *kcp, kind: TalosControlPlane, spec: {controlPlaneConfig: {init: {strategicPatches: ["machine: {kubelet: {extraArgs: {node-labels: node-role.kubernetes.io/a=}}}"]}}}}
    expect: {<<: *denied, says: [Rename it]}
  - {name: a single merge key, object: {<<: *talos, spec: {strategicPatches: ["x: &x {a: b c}\nmachine: {nodeLabels: {<<: *x}}"]}}, expect: *denied}
  - {name: a JSON patch replaces a value, object: {<<: *talos, spec: {configPatches: [{op: replace, path: /machine/nodeLabels/a, value: b c}]}}, expect: *denied}
  - name: and leaves the other labels
    object: {<<: *talos, spec: {data: *bad, configPatches: [{op: replace, path: /machine/nodeLabels/b, value: c}]}}
    expect: *denied
  - name: registered taints outlast a patch elsewhere, and one that adds to them
    object:
      <<: *talos
      spec:
        data: &bad-taint "machine: {kubelet: {extraConfig: {registerWithTaints: [{key: a, effect: Never}]}}}"
        configPatches:
          - {op: remove, path: /machine/nodeLabels}
          - {op: add, path: /machine/kubelet/extraConfig/registerWithTaints/-, value: {key: b, effect: NoSchedule}}
    expect: {denied: [kubelet-taint-refused]}
  - {name: but not one that removes an item, object: {<<: *talos, spec: {data: *bad-taint, configPatches: [{op: remove, path: /machine/kubelet/extraConfig/registerWithTaints/0}]}}}
  - name: a label of any scalar type has a key to judge
    object: {<<: *talos, spec: {configPatches: [{op: add, path: /machine/nodeLabels, value: {a a: null, b b: true, c c: 3}}]}}
    expect: {denied: [kubelet-label-refused, kubelet-label-refused, kubelet-label-refused]}
  - {name: another flag is always one word, object: {<<: *talos, spec: {strategicPatches: ["machine: {kubelet: {extraArgs: {v: '2 --node-labels=k8s.io/a=b'}}}"]}}}
  - name: a label that kubelet sets too
    object: &two-values {<<: *talos, spec: {generateType: worker, strategicPatches: ["machine: {nodeLabels: {disk: hdd, a: b}, kubelet: {extraArgs: {node-labels: disk=ssd}}}"]}}
    expect: {warned: [provider-value-ignored], says: ['"disk=hdd" never reaches the Node']}
  - name: keeps kubelet's value
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: *two-values
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "a=b,disk=ssd", *marker : '{"version":1,"labels":{"value":"a=b,disk=ssd","lookedUp":"a=b,disk=ssd"}}'}}}
  - name: even one that is not known
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: {<<: *talos, spec: {generateType: worker, strategicPatches: ["machine: {nodeLabels: {disk: hdd, a: b}, kubelet: {extraArgs: {node-labels: 'disk=${DISK}'}}}"]}}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "a=b", *marker : '{"version":1,"labels":{"value":"a=b","lookedUp":"a=b"}}'}}}
  - {name: the same value in both places, object: {<<: *talos, spec: {generateType: worker, strategicPatches: ["machine: {nodeLabels: {a: b}, nodeTaints: {c: ':NoSchedule'}, kubelet: {extraArgs: {node-labels: a=b, register-with-taints: 'c:NoSchedule'}}}"]}}}
  - name: a taint whose key kubelet registers with another effect
    object: &two-effects {<<: *talos, spec: {generateType: worker, strategicPatches: ["{kind: KubeNodeConfig, labels: {c: d}, taints: {b: NoExecute}}", "{kind: KubeletConfig, config: {registerWithTaints: [{key: b, effect: NoSchedule}]}}"]}}
    expect: {warned: [provider-value-ignored], says: ['"b:NoExecute" never reaches the Node']}
  - name: is skipped, and loses no label
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: *two-effects
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "c=d", *taints : "b:NoSchedule", *marker : '{"version":1,"labels":{"value":"c=d","lookedUp":"c=d"},"taints":{"value":"b:NoSchedule","lookedUp":"b:NoSchedule"}}'}}}
  - name: nodeTaints beside kubelet's flag
    object: &two-lists {<<: *talos, spec: {generateType: worker, talosVersion: v1.14, strategicPatches: ["machine: {nodeLabels: {c: d}, nodeTaints: {b: 'x:NoSchedule'}, kubelet: {extraArgs: {register-with-taints: 'a=x:NoSchedule'}}}"]}}
    expect: &beside-flag {warned: [provider-value-ignored], says: ['"b" is lost, with all nodeLabels, on a worker whose kubelet']}
  - name: are lost, with the labels
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: *two-lists
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*taints : "a=x:NoSchedule", *marker : '{"version":1,"taints":{"value":"a=x:NoSchedule","lookedUp":"a=x:NoSchedule"}}'}}}
  - {name: in Talos 1.14's documents too, object: {<<: *talos, spec: {generateType: worker, strategicPatches: ["{kind: KubeNodeConfig, labels: {c: d}, taints: {b: 'x:NoSchedule'}}", "{kind: KubeletConfig, extraArgs: {register-with-taints: 'a=x:NoSchedule'}}"]}}, expect: *beside-flag}
  - {name: but not on a control plane, object: {<<: *talos, spec: {generateType: controlplane, strategicPatches: ["machine: {nodeLabels: {c: d}, nodeTaints: {b: 'x:NoSchedule'}, kubelet: {extraArgs: {register-with-taints: 'a=x:NoSchedule'}}}"]}}}
  - name: an old config format predicts neither list
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: &old-format {<<: *talos, spec: {generateType: worker, talosVersion: v1.9, strategicPatches: ["machine: {nodeLabels: {c: d}, nodeTaints: {b: 'x:NoSchedule'}}"]}}
  - name: nor does a new one
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: {<<: *talos, spec: {generateType: worker, talosVersion: v1.14, strategicPatches: ["machine: {nodeLabels: {c: d}, nodeTaints: {b: 'x:NoSchedule'}}"]}}
  - name: a document that needs Talos 1.14 predicts both
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: {<<: *talos, spec: {generateType: worker, strategicPatches: ["{kind: KubeNodeConfig, labels: {c: d}, taints: {b: 'x:NoSchedule'}}"]}}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "c=d", *taints : "b=x:NoSchedule", *marker : '{"version":1,"labels":{"value":"c=d","lookedUp":"c=d"},"taints":{"value":"b=x:NoSchedule","lookedUp":"b=x:NoSchedule"}}'}}}
  - name: labels that may arrive are not said to be missing
    settings: *looking
    object: {<<: *md, metadata: {annotations: {<<: *from-zero, *labels : c=d}}, spec: {replicas: 0, template: {metadata: {labels: {c: d}}, spec: {bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: TalosConfig, name: a}}}}}}
    lookups: [{get: *get, returns: *old-format}]
  - name: a config that Talos cannot make predicts nothing
    settings: *looking
    object: *group
    lookups:
      - get: *get
        returns: {<<: *talos, spec: {generateType: worker, strategicPatches: ["machine: {nodeTaints: [a], kubelet: {extraArgs: {node-labels: c=d}}}"]}}
