cases:
  - name: no effect
    object: {<<: *kc, spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: register-with-taints, value: gpu=true}]}}}}
    expect: {denied: [kubelet-taint-refused], says: ['"gpu=true" has no valid effect', Give it the effect NoSchedule]}
  - name: with an effect
    object: {<<: *kc, spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: register-with-taints, value: "gpu=true:NoSchedule"}]}}}}
  - name: a space after a comma is one fault
    object: {<<: *kc, spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {register-with-taints: "a:NoSchedule, b:NoSchedule"}}}}}
    expect: &denied {denied: [kubelet-taint-refused]}
  - name: kubeadm's list
    object: {<<: *kc, spec: {joinConfiguration: {nodeRegistration: {taints: [{key: a, effect: NoSchedule}, {key: b, value: c d, effect: NoExecute}]}}}}
    expect: {<<: *denied, says: ['taints[1]: the taint "b=c d:NoExecute" has an invalid value', Write key=value:NoSchedule]}
  - name: the flag replaces the list
    object: {<<: *kc, spec: {joinConfiguration: {nodeRegistration: {taints: [{key: a}], kubeletExtraArgs: {register-with-taints: ""}}}}}
  - name: init and join may have the same taint
    object: {<<: *kc, spec: {initConfiguration: &tainted {nodeRegistration: {taints: [{key: a, effect: NoSchedule}]}}, joinConfiguration: *tainted}}
  - name: a repeat across RKE2's items
    object: {<<: *rke2, spec: {agentConfig: {nodeTaints: ["a=b:NoSchedule", "a=b:NoExecute", "a=c:NoSchedule", "{{ taint }}"]}}}
    expect: {<<: *denied, says: ["nodeTaints[2]", repeats the key]}
  - {name: a K3s control plane, object: {<<: *kcp, kind: KThreesControlPlane, spec: {kthreesConfigSpec: {agentConfig: {nodeTaints: ["a:NoSchedule,"]}}}}, expect: *denied}
  - name: a kubelet argument starts a list of its own
    object: {<<: *rke2, spec: {agentConfig: {nodeTaints: ["a:NoSchedule"], kubelet: {extraArgs: ["register_with_taints=a:NoSchedule,b"]}}}}
    expect: {<<: *denied, says: ['extraArgs[0]: the taint "b"']}
  - name: current K3s takes one taint in each item
    object: {<<: *kc, kind: KThreesConfig, spec: &listed {agentConfig: {nodeTaints: ["a:NoSchedule,b:NoSchedule"]}}}
    expect: {<<: *denied, says: [is a list; the agent exits on it, Write one taint in each item.]}
  - {name: and so does RKE2, object: {<<: *kcp, kind: RKE2ControlPlane, spec: {<<: *listed, version: v1.32.0+rke2r1}}, expect: *denied}
  - {name: but not before 1.32, object: {<<: *kcp, kind: KThreesControlPlane, spec: {version: v1.31.4+k3s1, kthreesConfigSpec: *listed}}}
  - name: a class's patch sets one field of a taint
    object:
      <<: *class
      spec:
        patches:
          - definitions:
              - selector: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate}
                jsonPatches: [{op: replace, path: /spec/template/spec/joinConfiguration/nodeRegistration/taints/0/effect, value: NoExecute}]
  - name: a class's patch that holds only taints
    object:
      <<: *class
      spec:
        patches:
          - name: a
            definitions:
              - selector: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate}
                jsonPatches: [{op: add, path: /spec/template/spec/joinConfiguration/nodeRegistration/taints, value: [{key: a, effect: Never}]}]
              - selector: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: TalosConfigTemplate}
                jsonPatches:
                  - {op: add, path: /spec/template/spec/strategicPatches, value: ["machine: {nodeTaints: {b: Never}}"]}
                  - {op: add, path: /spec/template/spec/strategicPatches, value: ["machine: {nodeLabels: [a]}"]}
    expect: {denied: [kubelet-taint-refused, kubelet-taint-refused], warned: [provider-value-ignored]}
