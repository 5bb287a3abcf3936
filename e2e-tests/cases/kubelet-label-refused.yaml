cases:
  - name: a node role
    object: {<<: *kc, spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: node-labels, value: node-role.kubernetes.io/worker=}]}}}}
    expect: {denied: [kubelet-label-refused], says: ["kubeletExtraArgs[node-labels].value", Move it to the labels of the machine template]}
  - name: labels that kubelet may set
    object: {<<: *kc, spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: node-labels, value: "node.kubernetes.io/pool=gpu,tier=web"}]}}}}
  - name: templates, quotes and a last newline
    object:
      <<: *kc
      spec:
        joinConfiguration:
          nodeRegistration:
            kubeletExtraArgs:
              - {name: v, value: not a label}
              - {name: node-labels, value: "metal3.io/uuid={{ ds.meta_data.uuid | default('a, b') }},a=\"\",kubernetes.io/hostname=${HOST},{{ more }} {{ flags }}\n"}
  - name: a space after a comma, with the other items still judged
    object: {<<: *kct, spec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: node-labels, value: "a=b, c=d,kubernetes.io/role=x"}]}}}}}}
    expect: {denied: [kubelet-label-refused, kubelet-label-refused], says: [whitespace cuts "c=d, Rename it to node.kubernetes.io/role]}
  - name: a v1beta1 control plane, in both phases
    object:
      <<: *kcp
      apiVersion: controlplane.cluster.x-k8s.io/v1beta1
      spec:
        kubeadmConfigSpec:
          initConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: a=b=c}}}
          joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: Example.com/a=b}}}
    expect: {denied: [kubelet-label-refused, kubelet-label-refused], says: ['the value "b=c" of "a"', malformed label key "Example.com/a"]}
  - name: a control plane template, with a known key and an unknown value
    object: {<<: *kcpt, spec: {template: {spec: {kubeadmConfigSpec: {initConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: node-labels, value: "k8s.io/a={{ x }}"}]}}}}}}}
    expect: &denied {denied: [kubelet-label-refused]}
  - {name: RKE2 has no systemd step, object: {<<: *rke2, spec: {agentConfig: {nodeLabels: ["a=b, c=d", 'e=""']}}}, expect: {<<: *denied, says: ["nodeLabels[1]"]}}
  - {name: an RKE2 template, object: {<<: *rke2, kind: RKE2ConfigTemplate, spec: {template: {spec: &agent {agentConfig: {nodeLabels: [k8s.io/a=b]}}}}}, expect: *denied}
  - {name: an RKE2 control plane, object: {<<: *kcp, kind: RKE2ControlPlane, spec: *agent}, expect: *denied}
  - {name: a K3s config, object: {<<: *kc, kind: KThreesConfig, spec: *agent}, expect: *denied}
  - {name: a K3s control plane template, object: {<<: *kcp, kind: KThreesControlPlaneTemplate, spec: {template: {spec: {kthreesConfigSpec: *agent}}}}, expect: *denied}
  - name: a stored fault stays old when items are added around it
    object: {<<: *rke2, spec: {agentConfig: {nodeLabels: [new=a, "k8s.io/a=b,other=c"]}}}
    before: {spec: *agent}
    expect: {warned: [kubelet-label-refused]}
