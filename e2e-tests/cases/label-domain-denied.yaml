cases:
  - name: a denied domain
    settings: &deny {nodeLabels: {deniedDomains: [node-restriction.kubernetes.io]}}
    object: {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {team.node-restriction.kubernetes.io/pci: "true"}}}}}
    expect: &denied {denied: [label-domain-denied]}
  - name: another domain
    settings: *deny
    object: {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {node.cluster.x-k8s.io/pci: "true"}}}}}
  - {name: a domain ends at a dot, settings: {nodeLabels: {deniedDomains: [k8s.io]}}, object: {<<: *machine, metadata: {labels: {node.cluster.x-k8s.io/a: b, k8s.io: a}}}}
  - name: denied beats allowed
    settings: {nodeLabels: {allowedDomains: [example.com], deniedDomains: [secure.example.com]}}
    object: {<<: *machine, metadata: {labels: {secure.example.com/a: b, team.example.com/a: b}}}
    expect: {<<: *denied, says: [is under secure.example.com]}
  - name: the allow-list passes what Cluster API needs
    settings: &allow {nodeLabels: {allowedDomains: [example.com]}}
    object:
      <<: *md
      spec:
        replicas: 2
        selector: {matchLabels: {example.org/pool: a}}
        template: {metadata: {labels: {example.org/pool: a, cluster.x-k8s.io/cluster-name: a, example.com/a: b, plain: c}}}
  - name: but not a selector key that reaches the Node
    settings: *allow
    object: {<<: *md, spec: {replicas: 2, selector: {matchLabels: &role {node-role.kubernetes.io/a: ""}}, template: {metadata: {labels: *role}}}}
    expect: {<<: *denied, says: [Put it under example.com.]}
  - name: unprefixed keys can be refused
    settings: {nodeLabels: {allowedDomains: [a.example, b.example, c.example, d.example], allowUnprefixed: false}}
    object: {<<: *machine, metadata: {labels: {plain: a, machine-template-hash: "1"}}}
    expect: {<<: *denied, says: ["a.example, b.example, c.example or another of"]}
  - name: three allowed domains are all shown
    settings: {nodeLabels: {allowedDomains: [a.example, b.example, c.example]}}
    object: {<<: *machine, metadata: {labels: {d.example/a: b}}}
    expect: {<<: *denied, says: ["b.example, c.example."]}
  - name: a kubelet label
    settings: *allow
    object: {<<: *rke2, spec: {agentConfig: {nodeLabels: [example.com/a=b, "example.org/a={{ x }}", "{{ x }}/a=b"]}}}
    expect: {<<: *denied, says: ['nodeLabels[1]: "example.org/a"']}
  - name: a NodePool label, but not a requirement
    settings: *allow
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {example.org/a: b}}, spec: {requirements: [{key: kubernetes.io/arch}]}}}}
    expect: *denied
