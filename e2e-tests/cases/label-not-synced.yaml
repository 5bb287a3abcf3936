cases:
  - name: a Kubernetes domain that is not synced
    object: {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {node.kubernetes.io/pool: gpu}}}}}
    expect: {denied: [label-not-synced], says: ["spec.template.metadata.labels[node.kubernetes.io/pool]", "Rename it to node.cluster.x-k8s.io/pool, or set it in kubelet's node-labels."]}
  - name: a synced domain
    object: {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {node.cluster.x-k8s.io/pool: gpu}}}}}
  - name: synced and ordinary labels
    object:
      <<: *machine
      metadata:
        labels:
          node-role.kubernetes.io/worker: ""
          team.node-restriction.kubernetes.io/pci: "true"
          gpu.node.cluster.x-k8s.io/model: a
          nodepool: a
          helm.sh/chart: a
          app.kubernetes.io/name: a
          kueue.x-k8s.io/queue: a
          role.cluster.x-k8s.io/name: a
          notkubernetes.io/a: b
          cluster.x-k8s.io/cluster-name: prod
  - {name: a group's own labels are not machine labels, object: {<<: *md, metadata: *bad-label}}
  - name: a near miss names the domain that was meant
    object: {<<: *machine, metadata: {labels: {node-roles.kubernetes.io/worker: ""}}}
    expect: {denied: [label-not-synced], says: [node-role.kubernetes.io/worker or node.cluster.x-k8s.io/worker]}
  - name: near misses outside Kubernetes' domains
    object: {<<: *machine, metadata: {labels: {nodes.cluster.x-k8s.io/a: b, gpu.nodes.cluster.x-k8s.io/a: b, a.node-restriction.kubernetes.com/a: b}}}
    expect: {denied: [label-not-synced, label-not-synced, label-not-synced]}
  - {name: node-role has no subdomains, object: {<<: *machine, metadata: {labels: {gpu.node-role.kubernetes.io/a: ""}}}, expect: &denied {denied: [label-not-synced]}}
  - {name: k8s.io, object: {<<: *mp, spec: {replicas: 2, template: {metadata: {labels: {kops.k8s.io/a: b}}}}}, expect: {<<: *denied, says: [Rename it to node.cluster.x-k8s.io/a.]}}
  - name: selector keys pass
    object:
      <<: *ms
      spec:
        replicas: 2
        selector: {matchLabels: {kubernetes.io/z: a, kubernetes.io/y: a}, matchExpressions: [{key: kubernetes.io/a, operator: Exists}]}
        template: {metadata: {labels: {kubernetes.io/z: a, kubernetes.io/y: a, kubernetes.io/a: b}}}
  - {name: a Cluster's pool entry, object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: *bad-label}]}}}}, expect: *denied}
  - {name: a Cluster's control plane, object: {<<: *cluster, spec: {topology: {controlPlane: {metadata: *bad-label}}}}, expect: *denied}
  - {name: a class's control plane, object: {<<: *class, spec: {controlPlane: {metadata: *bad-label}}}, expect: *denied}
  - {name: a KubeadmControlPlane, object: {<<: *kcp, metadata: *bad-label, spec: {machineTemplate: {metadata: *bad-label}}}, expect: *denied}
  - {name: its template, object: {<<: *kcpt, spec: {template: {spec: {machineTemplate: {metadata: *bad-label}}}}}, expect: *denied}
  - {name: an unanchored sync regex, settings: {nodeLabels: {additionalSyncMachineLabels: ['^x', 'netes\.io/r']}}, object: &lone {<<: *machine, metadata: *bad-label}}
  - {name: a regex that does not match, settings: {nodeLabels: {additionalSyncMachineLabels: ['^role']}}, object: *lone, expect: *denied}
  - {name: machineOnly as a whole key, settings: {nodeLabels: {machineOnly: [kubernetes.io/role]}}, object: *lone}
  - name: requireSynced
    settings: {nodeLabels: {requireSynced: true}}
    object:
      <<: *machine
      metadata:
        labels: {nodepool: a, node-role.kubernetes.io: "", machine-template-hash: "1", topology.cluster.x-k8s.io/owned: "", cluster.x-k8s.io/set-name: a, x.app.kubernetes.io/a: b}
    expect: {denied: [label-not-synced], says: [node.cluster.x-k8s.io/nodepool.]}
  - name: Cluster API's own labels pass in both its groups
    settings: {apiGroup: cluster.example.com, nodeLabels: {requireSynced: true}}
    object: {apiVersion: cluster.example.com/v1beta2, kind: Machine, metadata: {labels: {cluster.x-k8s.io/cluster-name: a, topology.cluster.example.com/owned: ""}}}
