# Both sides of each recipe in docs/fleet.md.
cases:
  - {name: a group with no cost label, recipe: &cost Put a cost label on every Node, object: *md, expect: &unmet {denied: [nodes-required]}}
  - {name: a group with one, recipe: *cost, object: {<<: *md, spec: {replicas: 2, template: &charged {metadata: {labels: {node.cluster.x-k8s.io/cost-center: web}}}}}}
  - {name: a NodePool with one, recipe: *cost, object: {<<: *nodepool, spec: {template: *charged}}}

  - name: on-demand too
    recipe: &spot Allow only spot Nodes, in two zones, and no bare metal
    object: {<<: *nodepool, spec: {template: {spec: {<<: *on-ec2, requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand]}, &zone {key: topology.kubernetes.io/zone, operator: In, values: [eu-west-1a]}, &sizes {key: karpenter.k8s.aws/instance-size, operator: In, values: [large]}]}}}}
    expect: *unmet
  - {name: spot alone, recipe: *spot, object: {<<: *nodepool, spec: {template: {spec: {<<: *on-ec2, requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot]}, *zone, *sizes]}}}}}
  - {name: a node group is only told, recipe: *spot, object: *md, expect: {warned: [nodes-required, nodes-required, nodes-required]}}

  - {name: another NodeClass, recipe: &approved Allow only an approved NodeClass, object: {<<: *nodepool, spec: {template: {spec: *on-ec2}}}, expect: *unmet}
  - {name: the approved NodeClass, recipe: *approved, object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: hardened}}}}}}

  - {name: no grace period, recipe: &age Replace every Node within 30 days, object: *nodepool, expect: {denied: [node-age-ceiling]}}
  - {name: the advised times, recipe: *age, object: {<<: *nodepool, spec: {template: {spec: {expireAfter: 696h, terminationGracePeriod: 24h}}}}}

  - name: a third group of 30
    recipe: &total Give each team a total
    object: &of-web {<<: *md, metadata: {namespace: web, annotations: &thirty {*min : "1", *max : "30", *cpu : "4"}}}
    lookups:
      - {get: &in-web [cluster.x-k8s.io/v1beta2, MachineDeployment, web, ""], returns: {items: [&api {<<: *md, metadata: {name: api, annotations: *thirty}}, {<<: *md, metadata: {name: batch, annotations: *thirty}}]}}
      - &sets-in-web {get: [cluster.x-k8s.io/v1beta2, MachineSet, web, ""], returns: &none {items: []}}
      - &pools-in-web {get: [cluster.x-k8s.io/v1beta2, MachinePool, web, ""], returns: *none}
      - &clusters-in-web {get: [cluster.x-k8s.io/v1beta2, Cluster, web, ""], returns: *none}
    expect: &too-much {denied: [total-ceiling]}
  - {name: a second one, recipe: *total, object: *of-web, lookups: [{get: *in-web, returns: {items: [*api]}}, *sets-in-web, *pools-in-web, *clusters-in-web]}
  - name: a first one elsewhere
    recipe: *total
    object: &of-thirty {<<: *md, metadata: {annotations: *thirty}}
    lookups: &alone [{get: *list-groups, returns: *none}, {get: *list-sets, returns: *none}, {get: *list-pools, returns: *none}, {get: *list-clusters, returns: *none}]
    expect: *too-much

  - {name: above the usual ceiling, recipe: &size Limit the size of each group, object: *of-thirty, expect: {denied: [limits-ceiling]}}
  - {name: within the data team's, recipe: *size, object: {<<: *md, metadata: {namespace: data-prod, annotations: *thirty}}}

  - name: GPUs under a name that sounds right
    recipe: &gpus-of-ml Give GPUs to one team
    object: {<<: *md, metadata: {name: ml-gpu, annotations: &with-gpus {<<: *thirty, *gpus : "2", capacity.cluster-autoscaler.kubernetes.io/gpu-type: nvidia.com/gpu}}}
    lookups: *alone
    expect: *too-much
  - {name: no GPUs, recipe: *gpus-of-ml, object: *of-thirty}
  - name: GPUs in the team's namespace
    recipe: *gpus-of-ml
    object: {<<: *md, metadata: {namespace: ml-gpu, annotations: *with-gpus}, spec: {replicas: 2, template: {spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule, propagation: Always}]}}}}
    lookups:
      - {get: [cluster.x-k8s.io/v1beta2, MachineDeployment, ml-gpu, ""], returns: *none}
      - {get: [cluster.x-k8s.io/v1beta2, MachineSet, ml-gpu, ""], returns: *none}
      - {get: [cluster.x-k8s.io/v1beta2, MachinePool, ml-gpu, ""], returns: *none}
      - {get: [cluster.x-k8s.io/v1beta2, Cluster, ml-gpu, ""], returns: *none}
  - name: the team's NodePool
    recipe: *gpus-of-ml
    object: &gpu-pool {<<: *nodepool, spec: {limits: {nvidia.com/gpu: 64}, template: {spec: {taints: [{key: nvidia.com/gpu, effect: NoSchedule}]}}}}
    request: &by-ml {userInfo: {groups: [ml]}}
    lookups: &no-other-pool [{get: *list-node-pools, returns: *none}]
  - {name: without the taint, recipe: *gpus-of-ml, object: {<<: *gpu-pool, spec: {limits: {nvidia.com/gpu: 64}}}, request: *by-ml, lookups: *no-other-pool, expect: {denied: [nodes-taint-missing]}}
  - {name: the same NodePool from anyone else, recipe: *gpus-of-ml, object: *gpu-pool, lookups: *no-other-pool, expect: *too-much}
  - {name: a NodePool with no GPUs, recipe: *gpus-of-ml, object: {<<: *nodepool, spec: {limits: {nvidia.com/gpu: 0}}}}

  - {name: half of a pool at once, recipe: &disruption Limit how many Nodes are disrupted at once, object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: 50%}]}}}, expect: {denied: [karpenter-budget-ceiling]}}
  - {name: no budgets, recipe: *disruption, object: *nodepool}

  - {name: a fixed count in production, recipe: &production Require autoscaling in production, object: {<<: *md, metadata: {namespace: web-prod}}, expect: {denied: [limits-required]}}
  - {name: limits in production, recipe: *production, object: {<<: *md, metadata: {namespace: web-prod, annotations: *two-to-six}}}

  - {name: no count, recipe: &three Start new groups at 3, object: {<<: *md, spec: {}}, expect: {fixed: [replicas-default], changes: {spec: {replicas: 3}}}}
  - {name: a declared count, recipe: *three, object: *md}

  - name: another team's domain
    recipe: &domain Give a team its own label domain
    object: &for-payments {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {payments.node-restriction.kubernetes.io/pool: a}}}}}
    expect: {denied: [label-domain-denied]}
  - {name: the team's own, recipe: *domain, object: {<<: *for-payments, metadata: {namespace: payments}}}

  - {name: the legacy pool, recipe: &exception Make one exception, object: &legacy {<<: *md, metadata: {name: legacy, namespace: web-prod}, spec: {clusterName: shop, replicas: 30}}, expect: {warned: [replicas-ceiling]}}
  - {name: its namesake elsewhere, recipe: *exception, object: {<<: *legacy, metadata: {name: legacy}}, expect: {denied: [replicas-ceiling]}}
  - {name: a small group, recipe: *exception, object: *md}
