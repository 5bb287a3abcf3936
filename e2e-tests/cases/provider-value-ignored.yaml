cases:
  - name: a node role on a Talos worker
    object: {<<: *talos, spec: {generateType: worker, strategicPatches: &role ["machine:\n  nodeLabels:\n    node-role.kubernetes.io/worker: ''\n"]}}
    expect: &warned {warned: [provider-value-ignored], says: [joins with none of its nodeLabels]}
  - {name: a control plane may set it, object: {<<: *talos, spec: {generateType: controlplane, strategicPatches: *role}}}
  - name: a Talos worker's taint
    object: {<<: *talos, spec: &tainted {generateType: worker, strategicPatches: ["machine: {nodeTaints: {gpu: 'true:NoSchedule'}}"]}}
    expect: {<<: *warned, says: [before Talos 1.14, registerWithTaints]}
  - {name: an old config format may run on a new Talos, object: {<<: *talos, spec: {<<: *tainted, talosVersion: v1.9}}, expect: &depends {<<: *warned, says: [if the worker boots an image from before]}}
  - {name: so the format changes nothing, object: {<<: *talos, spec: {<<: *tainted, talosVersion: v1.14}}, expect: *depends}
  - {name: it works in a document that needs 1.14, object: {<<: *talos, spec: {generateType: worker, strategicPatches: ["{kind: KubeNodeConfig, taints: {gpu: NoSchedule}}"]}}}
  - name: or if kubelet registers it too
    object: {<<: *talos, spec: {generateType: worker, strategicPatches: ["machine: {nodeTaints: {gpu: NoSchedule}, kubelet: {extraArgs: {register-with-taints: 'gpu:NoSchedule'}}}"]}}
  - name: k0s's labels are replaced by kubelet's flag
    object: {<<: *k0s, spec: {args: [--labels=a=b, --kubelet-extra-args=--node-labels=k8s.io/replaced=too, --kubelet-extra-args="--node-labels=c=d"]}}
    expect: {<<: *warned, says: ['args[0]: "a=b" is replaced']}
  - name: Rancher overwrites node-label
    object: {<<: *rancher, spec: {rkeConfig: {machineSelectorConfig: [{config: {node-label: [a=b], cni: cilium}}]}}}
    expect: {<<: *warned, says: [overwritten by Rancher]}
