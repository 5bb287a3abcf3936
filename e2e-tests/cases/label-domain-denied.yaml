cases:
  - name: a denied domain
    settings: &deny {nodeLabels: {deniedDomains: [node-restriction.kubernetes.io]}}
    object: {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {team.node-restriction.kubernetes.io/pci: "true"}}}}}
    expect: &denied {denied: [label-domain-denied]}
  - name: another domain
    settings: *deny
    object: {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {node.cluster.x-k8s.io/pci: "true"}}}}}
  - {name: a domain ends at a dot, settings: {nodeLabels: {deniedDomains: [k8s.io]}}, object: {<<: *machine, metadata: {labels: {node.cluster.x-k8s.io/a: b}}}}
  - name: denied beats allowed
    settings: {nodeLabels: {allowedDomains: [example.com], deniedDomains: [secure.example.com], additionalSyncMachineLabels: [example]}}
    object: {<<: *machine, metadata: {labels: {secure.example.com/a: b, team.example.com/a: b}}}
    expect: {<<: *denied, says: [is under secure.example.com, Rename it to example.com/a.]}
  - name: the allow-list passes what stays on the Machine
    settings: &allow {nodeLabels: {allowedDomains: [example.com]}}
    object: &from-a-chart
      <<: *md
      spec:
        replicas: 2
        selector: {matchLabels: {example.org/pool: a}}
        template: {metadata: {labels: {example.org/pool: a, cluster.x-k8s.io/cluster-name: a, app.kubernetes.io/managed-by: Helm, helm.sh/chart: a-1}}}
  - {name: and so does the deny-list, settings: {nodeLabels: {deniedDomains: [kubernetes.io, example.org]}}, object: *from-a-chart}
  - name: but not a selector key that reaches the Node
    settings: *allow
    object: {<<: *md, spec: {replicas: 2, selector: {matchLabels: &role {node-role.kubernetes.io/a: ""}}, template: {metadata: {labels: *role}}}}
    expect: {<<: *denied, says: ["Move it to kubelet's node-labels, as example.com/a."]}
  - name: a pool without Machines gives its Nodes none
    settings: {<<: *allow, rules: {label-misplaced: ignore}}
    object: {<<: *mp, spec: {replicas: 2, template: {metadata: {labels: *role}, spec: *on-eks}}}
  - name: with requireSynced the advice is the same for either key
    settings: {nodeLabels: {allowedDomains: [example.com], requireSynced: true}}
    object: {<<: *machine, metadata: {labels: {example.com/a: b, node.cluster.x-k8s.io/a: b}}}
    expect: {denied: [label-not-synced, label-domain-denied], saysNot: [Rename], says: ["kubelet's node-labels, as example.com/a. (2)"]}
  - name: unprefixed keys can be refused
    settings: {nodeLabels: {allowedDomains: [a.example, b.example], allowUnprefixed: false}}
    object: {<<: *rke2, spec: {agentConfig: {nodeLabels: [plain=a]}}}
    expect: {<<: *denied, says: [Rename it to a.example/plain.]}
  - name: no allowed domain can reach a Node
    settings: {nodeLabels: {allowedDomains: [karpenter.sh], allowUnprefixed: false}}
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {team: a}}}}}
    expect: {<<: *denied, says: ["Remove it, as no allowed domain"]}
  - name: text that cannot be read may hide anything
    settings: *deny
    object: {<<: *talos, spec: {strategicPatches: ["machine:\n  nodeLabels: [a\n"]}}
    expect: {<<: *denied, warned: [config-unreadable], says: [may hide a label]}
  - name: a kubelet label
    settings: *allow
    object: {<<: *rke2, spec: {agentConfig: {nodeLabels: [example.com/a=b, "example.org/a={{ x }}", "{{ x }}/a=b"]}}}
    expect: {<<: *denied, warned: &at-boot [label-domain-denied], says: ['nodeLabels[1]: "example.org/a"', "nodeLabels[2]: a key is filled in at boot"]}
  - name: a NodePool's label
    settings: *allow
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {example.org/a: b}}}}}
    expect: *denied
  - name: a requirement on a key of its own
    settings: *allow
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: example.org/pool, operator: In, values: [a]}]}}}}
    expect: {<<: *denied, says: ["requirements[0].key: ", Rename it to example.com/pool.]}
  - name: but no well-known key
    settings: *allow
    object:
      <<: *nodepool
      spec:
        template:
          metadata: {labels: {karpenter.sh/capacity-type: spot}}
          spec:
            nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
            requirements:
              - {key: kubernetes.io/arch, operator: In, values: [arm64]}
              - {key: eks.amazonaws.com/instance-category, operator: In, values: [m]}
              - {key: karpenter.k8s.aws/instance-generation, operator: Gt, values: ["4"]}
              - {key: topology.k8s.aws/zone-id, operator: Exists}
              - {key: topology.ebs.csi.aws.com/zone, operator: Exists}
              - {key: karpenter.azure.com/sku-family, operator: In, values: [D]}
              - {key: example.org/pool, operator: DoesNotExist}
  - name: a requirement becomes a label, whatever its operator allows
    settings: &pci {nodeLabels: {deniedDomains: [pci.example.com, kubernetes.io, karpenter.sh], additionalSyncMachineLabels: [^pci]}}
    object:
      <<: *nodepool
      spec:
        template:
          spec:
            requirements:
              - {key: pci.example.com/zone, operator: In, values: ["true"]}
              - {key: pci.example.com/rack, operator: NotIn, values: [a]}
              - {key: pci.example.com/none, operator: DoesNotExist}
              - {key: kubernetes.io/arch, operator: In, values: [arm64]}
              - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
    expect: &twice {denied: [label-domain-denied, label-domain-denied]}
  - name: a stored requirement with new values is a new fault
    settings: *pci
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: pci.example.com/zone, operator: In, values: ["true"]}]}}}}
    before: {spec: {template: {spec: {requirements: [{key: pci.example.com/zone, operator: In, values: ["false"]}]}}}}
    expect: *denied
  - name: so is a stored machine label with a new value
    settings: *pci
    object: {<<: *md, spec: {replicas: 2, template: {metadata: &pci-labels {labels: {pci.example.com/new: "true", pci.example.com/same: "true"}}}}}
    before: {spec: {template: {metadata: {labels: {pci.example.com/new: "false"}}}}}
    expect: &one-is-new {denied: [label-domain-denied], warned: [label-domain-denied]}
  - name: and a NodePool label
    settings: *pci
    object: {<<: *nodepool, spec: {template: {metadata: *pci-labels}}}
    before: {spec: {template: {metadata: {labels: {pci.example.com/new: "false"}}}}}
    expect: *one-is-new
  - name: and a kubelet label
    settings: *pci
    object: {<<: *rke2, spec: {agentConfig: {nodeLabels: [pci.example.com/new=true, pci.example.com/same=true]}}}
    before: {spec: {agentConfig: {nodeLabels: [pci.example.com/same=true, pci.example.com/new=false]}}}
    expect: *one-is-new
  - {name: an RKE2 control plane's machines, settings: *pci, object: {<<: *kcp, kind: RKE2ControlPlane, spec: {machineTemplate: {metadata: *pci-labels}}}, expect: *twice}
  - {name: a K3s control plane's machines, settings: *pci, object: {<<: *kcp, kind: KThreesControlPlaneTemplate, spec: {template: {spec: {machineTemplate: {metadata: *pci-labels}}}}}, expect: *twice}
  - name: RKE2's kubelet arguments
    settings: *pci
    object: {<<: *rke2, spec: {agentConfig: {kubelet: {extraArgs: [node-labels=pci.example.com/a=b, --node_labels+=pci.example.com/c=d, "v=2 --node-labels=pci.example.com/e=f"]}}}}
    expect: *twice
  - name: a templated name or subdomain under a literal domain
    settings: *pci
    object: {<<: *rke2, spec: {preRKE2Commands: [envsubst], agentConfig: {nodeLabels: ["pci.example.com/{{ zone }}=a", "${ZONE}.pci.example.com/a=${B}", "${A}pci.example.com/a=b", "{{ key }}=a"]}}}
    expect: {<<: *twice, warned: *at-boot}
  - name: the allow-list refuses a templated key only if no value could make it pass
    settings: {nodeLabels: {allowedDomains: [team.example.com], allowUnprefixed: false}}
    object: {<<: *rke2, spec: {agentConfig: {nodeLabels: ["example.org/{{ a }}=b", "{{ a }}.example.org/b=c", "{{ a }}.example.com/b=c", "{{ a }}=b"]}}}
    expect: {<<: *twice, warned: *at-boot}
  - name: a class's patches, in each shape
    settings: *pci
    object:
      <<: *class
      spec:
        patches:
          - name: zone
            definitions:
              - selector: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate}
                jsonPatches:
                  - {op: add, path: /spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs/-, value: {name: node-labels, value: pci.example.com/a=b}}
                  - {op: add, path: /spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs/node-labels, valueFrom: {template: "pci.example.com/b={{ .zone }}"}}
                  - {op: replace, path: /spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs/0/value, value: "pci.example.com/c=d,not a label"}
                  - {op: add, path: /spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs/node-labels, valueFrom: {variable: labels}}
                  - {op: add, path: /spec/template/spec/joinConfiguration, value: 3}
              - selector: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: RKE2ControlPlaneTemplate}
                jsonPatches: [{op: add, path: /spec/template/spec/agentConfig, valueFrom: {template: "nodeLabels:\n- pci.example.com/d={{ .zone }}\n"}}]
              - selector: {apiVersion: example.com/v1, kind: OtherTemplate}
                jsonPatches: [{op: add, path: /spec/template/spec/agentConfig/nodeLabels, value: [pci.example.com/e=f]}]
    expect:
      denied: [label-domain-denied, label-domain-denied, label-domain-denied, label-domain-denied]
      says: ['spec.patches[zone].definitions[0].jsonPatches[0].value: "pci.example.com/a"', 'jsonPatches[0].valueFrom.template: "pci.example.com/d"']
  - name: every branch of a patch's template
    settings: *pci
    object: &branches
      <<: *class
      spec:
        patches:
          - definitions:
              - selector: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate}
                jsonPatches:
                  - op: add
                    path: /spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs/node-labels
                    valueFrom: {template: "{{ if .a }}pci.example.com/a={{- .a }}{{ else }}pci.example.com/b=c{{ end }}"}
    expect: *twice
  - {name: a branch is no way past the allow-list, settings: {nodeLabels: {allowedDomains: [example.org]}}, object: *branches, expect: *twice}
