cases:
  - name: a third group of 30
    settings: &sixty {limits: {total: {nodes: 60}}}
    object: &thirty {<<: *md, metadata: &up-to-thirty {annotations: &one-to-thirty {*min : "1", *max : "30"}}}
    lookups: &two-others
      - {get: *list-groups, returns: {items: [&web {<<: *md, metadata: {<<: *up-to-thirty, name: web}}, &batch {<<: *md, metadata: {name: batch}, spec: {replicas: 20}}]}}
      - &no-sets {get: *list-sets, returns: &none {items: []}}
      - &no-pools {get: *list-pools, returns: *none}
      - &no-clusters {get: *list-clusters, returns: *none}
    expect: {denied: [total-ceiling], says: ["could reach 80 nodes (web 30, workers 30, batch 20)", Set max size to 10 or less]}
  - {name: one that fills the rest, settings: *sixty, object: {<<: *md, metadata: {annotations: {*min : "1", *max : "10"}}}, lookups: *two-others}
  - {name: scaling within its limits lists nothing, edit: {spec: {replicas: 10}}}
  - {name: a count above max counts, edit: {spec: {replicas: 11}}, lookups: *two-others, expect: {denied: [total-ceiling], warned: [replicas-outside-limits], says: [Set replicas to 10]}}
  - {name: lowering lists nothing, settings: *sixty, object: *thirty, before: {metadata: {annotations: {*max : "90"}}}}
  - name: a stored group is not counted twice
    settings: *sixty
    object: *thirty
    before: &was-twenty {metadata: {annotations: {*max : "20"}}}
    lookups: [{get: *list-groups, returns: {items: [*web, &itself {<<: *md, metadata: {name: workers, annotations: {*min : "1", *max : "20"}}}]}}, *no-sets, *no-pools, *no-clusters]
  - {name: a stored size may stay, settings: *sixty, object: *thirty, before: *was-twenty, lookups: *two-others, expect: {denied: [total-ceiling], says: [Set max size to 20 or less]}}
  - {name: no room is left, settings: {limits: {total: {nodes: 50}}}, object: *thirty, lookups: *two-others, expect: {denied: [total-ceiling], says: [lower another group first]}}
  - name: a MachineDeployment's MachineSets are its own
    settings: *sixty
    object: *thirty
    lookups:
      - &only-web {get: *list-groups, returns: {items: [*web]}}
      - {get: *list-sets, returns: {items: [{<<: *ms, metadata: {<<: *up-to-thirty, name: web-a, ownerReferences: [{kind: MachineDeployment, name: web}]}}]}}
      - *no-pools
      - *no-clusters
  - {name: a lone one counts, settings: *sixty, object: *thirty, lookups: [*only-web, {get: *list-sets, returns: {items: [{<<: *ms, metadata: {name: lone}}]}}, *no-pools, *no-clusters], expect: &denied {denied: [total-ceiling]}}
  - {name: an override gives a namespace more, settings: {<<: *sixty, overrides: [{match: {namespaces: [default]}, limits: {total: {nodes: 80}}}]}, object: *thirty, lookups: *two-others}
  - {name: or lifts the total, settings: {<<: *sixty, overrides: [{match: {namespaces: [default]}, limits: {total: null}}]}, object: *thirty}
  - {name: a rule that is ignored lists nothing, settings: {<<: *sixty, rules: {total-ceiling: ignore}}, object: *thirty}
  - {name: nor does a controller's write, settings: *sixty, object: *thirty, request: *controller}
  - {name: an audit reports a stored group, settings: *sixty, object: {<<: *md, metadata: {<<: *up-to-thirty, uid: a}}, request: {userInfo: {username: null}}, lookups: *two-others, expect: *denied}
  - name: a list that fails is no denial
    settings: *sixty
    object: *thirty
    lookups: [{get: *list-groups, fails: forbidden}, {get: [cluster.x-k8s.io/v1beta1, MachineDeployment, default, ""], fails: forbidden}, *no-sets, *no-pools, *no-clusters]
    expect: {warned: [total-ceiling], says: [the MachineDeployments could not be read (forbidden)]}
  - {name: without lookups it is judged alone, settings: {<<: *sixty, lookups: false}, object: *thirty, expect: {warned: [total-ceiling], says: [lookups is false]}}
  - {name: and alone it can be too much, settings: {limits: {total: {nodes: 29}}, lookups: false}, object: *thirty, expect: *denied}
  - name: a scale past the group's max
    settings: {<<: *sixty, lookups: true}
    object: {<<: *scale, spec: {replicas: 21}}
    before: &from-two {spec: {replicas: 2}}
    request: *of-group
    lookups: [&scaled {get: *get-scaled-group, returns: *itself}, {get: *list-groups, returns: {items: [*web, *batch, *itself]}}, *no-sets, *no-pools, *no-clusters]
    expect: {<<: *denied, warned: [replicas-outside-limits], says: [could reach 71 nodes]}
  - {name: a scale within it lists nothing, settings: {<<: *sixty, lookups: true}, object: {<<: *scale, spec: {replicas: 20}}, before: *from-two, request: *of-group, lookups: [*scaled]}

  - name: CPUs go by the capacity annotations
    settings: &cpus {limits: {total: {cpu: "512"}}}
    object: &large {<<: *md, metadata: {annotations: {<<: *one-to-thirty, *cpu : "16"}}}
    lookups: [{get: *list-groups, returns: {items: [{<<: *batch, metadata: {name: batch, annotations: {*cpu : "8"}}}]}}, *no-sets, *no-pools, *no-clusters]
    expect: {<<: *denied, says: ["640 cpu (workers 480, batch 160)", Set max size to 22 or less]}
  - {name: a group that states none, settings: *cpus, object: *thirty, expect: {warned: [total-ceiling], says: [Add the annotation]}}
  - {name: another that states none, settings: *cpus, object: *large, lookups: [*only-web, *no-sets, *no-pools, *no-clusters], expect: {warned: [total-ceiling], says: [how much cpu web can reach]}}
  - {name: stating them raises nothing, settings: *cpus, object: *large, before: {metadata: {annotations: {*cpu : null}}}}

  - name: a pool entry and its group count once
    settings: *sixty
    object: *thirty
    lookups:
      - &made {get: *list-groups, returns: {items: [&of-entry {<<: *md, metadata: {<<: *up-to-thirty, name: shop-a-x1, labels: &entry-a {topology.cluster.x-k8s.io/deployment-name: a}}, spec: {clusterName: shop, replicas: 25}}]}}
      - *no-sets
      - *no-pools
      - &with-shop {get: *list-clusters, returns: {items: [&shop {<<: *cluster, metadata: {name: shop}, spec: {topology: {classRef: {name: standard}, workers: {machineDeployments: [{name: a, class: worker}]}}}}]}}
      - &standard {get: *get-class, returns: {<<: *class, spec: {workers: {machineDeployments: [{class: worker, metadata: *up-to-thirty}, {class: plain}]}}}}
  - name: an entry counts before its group exists
    settings: {limits: {total: {nodes: 59}}}
    object: *thirty
    lookups: [&no-groups {get: *list-groups, returns: *none}, *no-sets, *no-pools, *with-shop, *standard]
    expect: {<<: *denied, says: [shop/a 30]}
  - name: groups that claim one entry all count
    settings: *sixty
    object: {<<: *md, metadata: {<<: *up-to-thirty, labels: *entry-a}, spec: {clusterName: shop, replicas: 31}}
    lookups: [*made, *no-sets, *no-pools, *with-shop, *standard]
    expect: {<<: *denied, warned: [replicas-outside-limits], says: [shop/a 61]}
  - name: a Cluster's entries add up
    settings: {limits: {total: {nodes: 40}}}
    object: {<<: *shop, spec: {topology: {classRef: {name: standard}, workers: {machineDeployments: [{name: a, class: worker}, &eleven {name: b, class: plain, replicas: 11}]}}}}
    before: *shop
    request: {name: shop}
    lookups: &around-shop [*standard, *made, *no-sets, *no-pools, *with-shop, *standard]
    expect: {<<: *denied, says: ["machineDeployments[b].replicas", Set replicas to 10]}
  - name: a lower max frees only what does not run
    settings: {limits: {total: {nodes: 35}}}
    object: {<<: *shop, spec: {topology: {classRef: {name: standard}, workers: {machineDeployments: [{name: a, class: worker, metadata: {annotations: {*max : "5"}}}, *eleven]}}}}
    before: *shop
    request: {name: shop}
    lookups: *around-shop
    expect: {<<: *denied, says: ["36 nodes (shop/a 25, shop/b 11)"]}
  - name: a removed entry frees all
    settings: {limits: {total: {nodes: 5}}, rules: {pool-removed: ignore}}
    object: {<<: *shop, spec: {topology: {classRef: {name: standard}, workers: {machineDeployments: [*eleven]}}}}
    before: *shop
    request: {name: shop}
    lookups: *around-shop
  - name: a class raises the entries that inherit from it
    settings: *sixty
    object: &widened {<<: *class, metadata: {name: standard}, spec: {workers: {machineDeployments: [{class: worker, metadata: {annotations: {*min : "1", *max : "31"}}}]}}}
    before: &was-thirty {spec: {workers: {machineDeployments: [{class: worker, metadata: *up-to-thirty}]}}}
    request: {name: standard}
    lookups: [*only-web, *no-sets, *no-pools, *with-shop, *only-web, *no-sets, *no-pools, *with-shop]
    expect: {<<: *denied, says: ["61 nodes (shop/a 31, web 30)"]}
  - name: a class that nobody uses raises nothing
    settings: {limits: {total: {nodes: 10}}}
    object: *widened
    before: *was-thirty
    request: {name: standard}
    lookups: [*only-web, *no-sets, *no-pools, *no-clusters, *only-web, *no-sets, *no-pools, *no-clusters]
  - name: Rancher's pools add up too
    settings: *sixty
    object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, quantity: 11}]}}}
    lookups: [{get: [provisioning.cattle.io/v1, Cluster, default, ""], returns: *none}, {get: *list-groups, returns: {items: [*web, *batch]}}, *no-sets, *no-pools, *no-clusters]
    expect: {<<: *denied, says: [Set quantity to 10]}

  - name: a pool that its cloud scales counts with that one's max
    settings: {<<: *sixty, lookups: true}
    object: &by-cloud {<<: *mp, metadata: {name: workers, annotations: {cluster.x-k8s.io/replicas-managed-by: external-autoscaler}}, spec: {replicas: 2, template: {spec: *on-asg}}}
    lookups: [{get: *get-asg, returns: &up-to-forty {<<: *asg, metadata: {name: pool}, spec: {minSize: 1, maxSize: 40}}}, *only-web, *no-sets, *no-pools, *no-clusters]
    expect: {<<: *denied, says: ["the infrastructure pool's max size to 30"]}
  - {name: which needs lookups, settings: *sixty, object: *by-cloud, before: {}, expect: {warned: [total-ceiling], says: ["set lookups: true"]}}
  - name: raising that max is held too
    settings: *sixty
    object: *up-to-forty
    before: {spec: {maxSize: 10}}
    request: {name: pool}
    lookups: [*only-web, *no-sets, {get: *list-pools, returns: {items: [*by-cloud]}}, *no-clusters]
    expect: {<<: *denied, says: [Set max size to 30]}

  - name: all NodePools count together
    settings: *cpus
    object: &three-hundred {<<: *nodepool, spec: {limits: {cpu: 300}}}
    lookups: &general [{get: *list-node-pools, returns: {items: [{<<: *nodepool, metadata: {name: general}, spec: {limits: {cpu: 400}}}]}}]
    expect: {<<: *denied, says: [all NodePools could reach 700 cpu, 'Write "112" or less']}
  - {name: a NodePool needs a limit, settings: *cpus, object: *nodepool, lookups: *general, expect: {<<: *denied, says: ['Add cpu: "112"']}}
  - {name: a stored one without, settings: *cpus, object: *nodepool, before: {spec: {weight: 1}}, expect: {warned: [total-ceiling], says: [already stored]}}
  - {name: its first limit lowers it, settings: *cpus, object: *three-hundred, before: {spec: {limits: null}}}
  - name: another NodePool without a limit
    settings: *cpus
    object: *three-hundred
    lookups: [{get: *list-node-pools, returns: {items: [{<<: *nodepool, metadata: {name: general}}]}}]
    expect: {warned: [total-ceiling], says: [general has no limit on cpu]}
  - name: a negative limit makes no room
    settings: {limits: {total: {cpu: 299}}}
    object: *three-hundred
    lookups: [{get: *list-node-pools, returns: {items: [{<<: *nodepool, metadata: {name: general}, spec: {limits: {cpu: -100}}}]}}]
    expect: *denied
  - name: a static pool counts with its replicas
    settings: *sixty
    object: {<<: *nodepool, spec: {replicas: 11}}
    lookups: [{get: *list-node-pools, returns: {items: [{<<: *nodepool, metadata: {name: general}, spec: {limits: {nodes: 50}}}]}}]
    expect: {<<: *denied, says: [Set replicas to 10]}
