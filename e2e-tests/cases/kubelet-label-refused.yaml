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
        preKubeadmCommands: [envsubst]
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
  - name: other spellings of the flag
    object:
      <<: *kc
      spec:
        joinConfiguration:
          nodeRegistration:
            kubeletExtraArgs:
              - {name: node_labels, value: k8s.io/a=b}
              - {name: v, value: 2 --node-labels=k8s.io/c=d}
              - {name: node-labels, value: a=b --node-labels k8s.io/e=f}
              - {name: node-labels=k8s.io/g, value: h}
    expect: {denied: [kubelet-label-refused, kubelet-label-refused, kubelet-label-refused, kubelet-label-refused]}
  - {name: another flag may have any type, object: {<<: *kc, spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {max-pods: 110}}}}}}
  - {name: K3s's kubelet arguments, object: {<<: *kc, kind: KThreesConfig, spec: {agentConfig: {kubeletArgs: [v=2, fail-swap-on, --node-labels=k8s.io/a=b]}}}, expect: *denied}
  - {name: a templated name in a closed domain, object: {<<: *rke2, spec: {preRKE2Commands: [envsubst], agentConfig: {nodeLabels: ["node-role.kubernetes.io/${ROLE}=a", "kubernetes.io/{{ name }}=a"]}}}, expect: *denied}
  - name: a class's patch, but not one whose text depends on a condition
    object:
      <<: *class
      spec:
        patches:
          - name: role
            definitions:
              - selector: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate}
                jsonPatches:
                  - {op: add, path: &flag /spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs/node-labels, value: node-role.kubernetes.io/worker=}
                  - {op: add, path: *flag, valueFrom: {template: "a=b,\n{{- if .c }} c=d{{ end }}"}}
    expect: *denied
  - name: a template's synced label belongs on the machine template
    object: {<<: *kct, spec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: node-role.kubernetes.io/a=}}}}}}}
    expect: {denied: [kubelet-label-refused], says: ["machine template, which reach the Node."]}
  - name: a restricted label is not renamed
    object: {<<: *eks-pool, spec: {labels: {node-restriction.kubernetes.io/a: b}}}
    expect: {denied: [kubelet-label-refused], says: [have a controller put it on the Node]}
  - name: a flag with no name is not judged for its form
    object: {<<: *kc, spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{value: k8s.io/a=b}]}}}}
