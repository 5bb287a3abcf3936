# The node groups that OpenShift and HyperShift make.
cases:
  - name: the controllers that mirror OpenShift's Machine API are only warned
    object: &unsynced {<<: *ms, spec: {replicas: 1, template: {metadata: {labels: {workload.node-role.kubernetes.io/db: "true"}}}}}
    request: {userInfo: {username: "system:serviceaccount:openshift-cluster-api:capi-controllers"}}
    expect: &warned {warned: [label-not-synced], says: [exempt account]}
  - {name: by their older name too, object: *unsynced, request: {userInfo: {username: "system:serviceaccount:openshift-cluster-api:cluster-capi-operator"}}, expect: *warned}
  - {name: so is its Cluster API manager, object: *unsynced, request: {userInfo: {username: "system:serviceaccount:openshift-cluster-api:capi-manager"}}, expect: *warned}
  - {name: and HyperShift's operator, object: *unsynced, request: {userInfo: {username: "system:serviceaccount:hypershift:operator"}}, expect: *warned}
  - name: but no account that a tenant could make
    object: *unsynced
    request: {userInfo: {username: "system:serviceaccount:team:cluster-api"}}
    expect: {denied: [label-not-synced]}
  - {name: OpenShift syncs every label, settings: {nodeLabels: {additionalSyncMachineLabels: [".*"]}}, object: *unsynced}
  - name: HyperShift takes a label with its prefix to the Node
    object: {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {&infra managed.hypershift.openshift.io.node-role.kubernetes.io/infra: ""}}}}}
  - name: whatever its key, and needs its own label on the Machine
    settings: {nodeLabels: {requireSynced: true}}
    object: {<<: *machine, metadata: {labels: {managed.hypershift.openshift.io.tier: gpu, hypershift.openshift.io/interruptible-instance: ""}}}
  - name: the prefix hides no denied domain
    settings: {nodeLabels: {deniedDomains: [pci.example.com]}}
    object: {<<: *ms, spec: {replicas: 2, template: {metadata: {labels: {managed.hypershift.openshift.io.pci.example.com/a: b}}}}}
    expect: {denied: [label-domain-denied]}
  - name: its group is predicted without the prefix, and with the pool's taints
    object:
      <<: *ms
      metadata: {annotations: *from-zero}
      spec:
        replicas: 0
        template:
          metadata:
            labels: {*infra : ""}
            annotations: {hypershift.openshift.io/nodePool: clusters/a, hypershift.openshift.io/nodePoolTaints: '[{"key":"gpu","effect":"NoSchedule"}]'}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : node-role.kubernetes.io/infra=, *taints : "gpu:NoSchedule", *marker : '{"version":1,"labels":{"value":"node-role.kubernetes.io/infra=","fromPool":"node-role.kubernetes.io/infra="},"taints":{"value":"gpu:NoSchedule","fromPool":"gpu:NoSchedule"}}'}}}
  - name: the prefix predicts nothing in a group that HyperShift did not make
    object: {<<: *ms, metadata: {annotations: *from-zero}, spec: {replicas: 0, template: {metadata: {labels: {*infra : ""}}}}}
