# Which overrides match, how they add up, and what a finding says of them.
cases:
  - name: every list must match
    settings: &narrow {limits: {maxNodes: 5}, overrides: [{match: {namespaces: [other, ml-*], clusters: [prod], pools: ["*pu"], userGroups: []}, limits: {maxNodes: null}}]}
    object: &gpu {<<: *md, metadata: &named {namespace: ml-a, name: gpu, annotations: *two-to-six}, spec: {replicas: 2, clusterName: prod}}
  - {name: another namespace, settings: *narrow, object: {<<: *gpu, metadata: {<<: *named, namespace: html-a}}, expect: &denied {denied: [limits-ceiling]}}
  - {name: another pool, settings: *narrow, object: {<<: *gpu, metadata: {<<: *named, name: gpus}}, expect: *denied}
  - {name: no cluster, settings: *narrow, object: {<<: *gpu, spec: {replicas: 2}}, expect: *denied}
  - name: a group from a topology goes by its labels
    settings: *narrow
    object: {<<: *mp, metadata: {<<: *named, name: prod-x7k2p, labels: {cluster.x-k8s.io/cluster-name: prod, topology.cluster.x-k8s.io/pool-name: gpu}}}
  - name: two entries of one Cluster differ
    settings: *narrow
    object:
      <<: *cluster
      metadata: {namespace: ml-a, name: prod}
      spec: {topology: {workers: {machinePools: [{name: web, metadata: {annotations: *two-to-six}}, {name: gpu, metadata: {annotations: *two-to-six}}]}}}
    expect: {<<: *denied, says: ["machinePools[web]"]}
  - {name: a class has no cluster, settings: *narrow, object: {<<: *class, metadata: {namespace: ml-a, name: prod}, spec: {workers: {machinePools: [{class: gpu, metadata: {annotations: *two-to-six}}]}}}, expect: *denied}
  - name: a NodePool has no namespace, and is its own pool
    settings: {overrides: [{match: {pools: [gpu]}, nodeLabels: {deniedDomains: [a.example]}}, {match: {namespaces: ["*"]}, nodeLabels: {deniedDomains: [b.example]}}]}
    object: {<<: *nodepool, metadata: {name: gpu}, spec: {template: {metadata: {labels: {a.example/a: "", b.example/b: ""}}}}}
    expect: {denied: [label-domain-denied], says: ['"a.example/a"', "(overrides[0])"]}
  - name: a later value wins key by key, and a finding names the override that made it
    settings:
      overrides:
        - {match: &all {namespaces: ["*"]}, reason: first, limits: {maxNodes: 4, minNodes: 3}}
        - {match: *all, reason: second, limits: {maxNodes: 5}}
        - {match: *all, reason: idle, limits: {maxNodes: 5, required: true}}
    object: *gpu
    expect: {denied: [limits-ceiling, limits-floor], says: ['"5" or less. (override: second)', '"3" or higher. (override: first)']}
  - name: a list replaces a list, and an unchanged finding names none
    settings: {nodeLabels: {deniedDomains: [a.example, b.example]}, overrides: [{match: {pools: ["*"]}, nodeLabels: {deniedDomains: [b.example, c.example]}}]}
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {a.example/a: "", b.example/b: "", c.example/c: ""}}}}}
    expect: {denied: [label-domain-denied, label-domain-denied], says: ["node.kubernetes.io/b. (2)", "node.kubernetes.io/c. (overrides[0])"]}
  - name: an action, with a reason that stays text
    settings: {overrides: [{match: *all, reason: "caf\u00e9\nline", rules: {limits-invalid: warn}}]}
    object: &bad {<<: *md, metadata: {annotations: {*min : "5", *max : "3"}}}
    expect: {warned: [limits-invalid], says: ['(override: caf\u{e9} line)']}
  - {name: one team is not enforced yet, settings: {overrides: [{match: *all, enforce: false}]}, object: *bad, expect: {warned: [limits-invalid], says: [would be denied, "(overrides[0])"]}}
  - {name: one team is enforced already, settings: {enforce: false, overrides: [{match: *all, enforce: true}]}, object: *bad, expect: {denied: [limits-invalid], says: ["(overrides[0])"]}}
  - name: a fix names its override
    settings: {overrides: [{match: *all, reason: pairs, replicas: {default: 2}}]}
    object: &bare {<<: *md, spec: {}}
    expect: {fixed: [replicas-default], changes: {spec: {replicas: 2}}, says: ["to 2 (override: pairs)"]}
  - {name: mutate false outranks an override, settings: {mutate: false, overrides: [{match: *all, rules: {replicas-default: fix}}]}, object: *bare, expect: {warned: [replicas-default]}}
  - name: fixes ignore the user's groups, and checks do not
    settings: {overrides: [{match: {userGroups: [op*]}, rules: {replicas-default: ignore}, replicas: {default: 2}, limits: {required: true}, enforce: false}]}
    object: *bare
    request: {userInfo: {groups: [dev, ops]}}
    expect: {fixed: [replicas-default], changes: {spec: {replicas: 1}}, warned: [limits-required]}
  - name: an override may turn on a rule that needs a lookup
    settings: {lookups: true, rules: {replicas-outside-limits: ignore}, overrides: [{match: *all, rules: {replicas-outside-limits: deny}}]}
    object: {apiVersion: autoscaling/v1, kind: Scale, spec: {replicas: 9}}
    before: {spec: {replicas: 2}}
    request: {subResource: scale, resource: {group: cluster.x-k8s.io, version: v1beta2, resource: machinedeployments}}
    lookups: [{get: [cluster.x-k8s.io/v1beta2, MachineDeployment, default, workers], returns: *gpu}]
    expect: {denied: [replicas-outside-limits]}
  - {name: a class's label is no cluster, settings: &by-name {limits: {maxNodes: 5}, overrides: [{match: {clusters: [prod]}, limits: {maxNodes: 9}}]}, object: {<<: *class, metadata: {labels: {cluster.x-k8s.io/cluster-name: prod}}, spec: {workers: {machinePools: [{class: a, metadata: {annotations: *two-to-six}}]}}}, expect: *denied}
  - name: a copy goes by the group that it was made from
    settings: {exempt: {copies: false}, limits: {maxNodes: 5}, overrides: [{match: {pools: [gpu]}, limits: {maxNodes: 9}}]}
    object: {<<: *ms, metadata: {name: gpu-x7k2p, labels: {cluster.x-k8s.io/deployment-name: gpu}, annotations: *two-to-six, ownerReferences: [{kind: MachineDeployment}]}}
  - name: a Scale goes by its own name
    settings: {limits: {maxNodes: 5}, overrides: [{match: {pools: [gpu]}, limits: {maxNodes: 9}}]}
    object: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: gpu}, spec: {replicas: 9}}
    before: {spec: {replicas: 2}}
    request: {subResource: scale, resource: {group: cluster.x-k8s.io, version: v1beta2, resource: machinedeployments}}
  - name: enforce does not change a warning
    settings: {overrides: [{match: *all, enforce: false}, {match: *all, reason: idle}]}
    object: {<<: *md, metadata: {annotations: *two-to-six}, spec: {replicas: 9}}
    expect: {warned: [replicas-outside-limits], saysNot: [override]}
  - {name: a floor may equal the ceiling, settings: {limits: {minNodes: 2, maxNodes: 2}}, object: *md}
  - name: a denial holds a long reason whole
    settings:
      overrides:
        - &explained
          match: *all
          reason: >
            Every team shares one account with the cloud, and its quota ran out twice last year.
            Ask for more at https://wiki.example.com/platform/capacity/requests?template=more-nodes
          limits: {maxNodes: 5}
    object: &large-entry {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: general-purpose-arm, metadata: {annotations: *two-to-six}}]}}}}
    expect: {denied: [limits-ceiling], says: ["https://wiki.example.com/platform/capacity/requests?template=more-nodes)"]}
  - name: in a warning it gives way to the pool's name and the remedy
    settings: {enforce: false, overrides: [*explained]}
    object: *large-entry
    expect: {warned: [limits-ceiling], says: ["[general-purpose-arm]", 'Write "5" or less.', would be denied], saysNot: [https]}
  - name: and is cut between words
    settings: {overrides: [{<<: *explained, rules: {replicas-ceiling: warn}}]}
    object: {<<: *md, spec: {replicas: 6}}
    expect: {warned: [replicas-ceiling], says: ["Use 5 or fewer. (override: Every team", " ...)"], saysNot: [https]}

  - name: an audit does not report what some user may write
    settings: &by-group
      limits: {maxNodes: 5}
      overrides: [{match: {userGroups: [platform], namespaces: [default]}, limits: {maxNodes: 50}}]
    object: &fifty {<<: *md, spec: {replicas: 50}}
    request: &audit {userInfo: {username: null}, resource: {resource: MachineDeployment}}
    expect: {warned: [replicas-ceiling], says: [some users may write it]}
  - {name: but what nobody may, settings: *by-group, object: {<<: *md, spec: {replicas: 51}}, request: *audit, expect: &above {denied: [replicas-ceiling]}}
  - {name: or nobody may there, settings: *by-group, object: *fifty, request: {<<: *audit, namespace: other}, expect: *above}
  - {name: a manifest with no user is no audit, settings: *by-group, object: *fifty, request: {userInfo: {username: ""}}, expect: *above}
  - name: a dump is one
    settings: *by-group
    object: {<<: *fifty, metadata: {uid: "1"}}
    request: {userInfo: {username: ""}}
    expect: {warned: [replicas-ceiling]}
