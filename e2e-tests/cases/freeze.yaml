# The recipe of docs/plan.md, on counts and deletions.
settingsFile: examples/settings/freeze.yaml
cases:
  - {name: a count is lowered by hand, object: &group {<<: *md, metadata: &prod {namespace: prod-eu}}, before: &five {spec: {replicas: 5}}, expect: &shrunk {denied: [replicas-shrunk], says: [from 5 to 2, Keep the count at 5]}}
  - {name: or raised, object: *group, before: {spec: {replicas: 1}}}
  - {name: outside the freeze it may be lowered, object: *md, before: *five}
  - {name: as under replicas-shrunk alone, settings: {rules: {replicas-shrunk: deny}}, object: *md, before: *five}
  - name: a pool entry's count
    object: &two {<<: *cluster, metadata: *prod, spec: {topology: {workers: {machineDeployments: [{name: a, replicas: 2}]}}}}
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, replicas: 5}]}}}}
    expect: *shrunk
  - name: an entry trades its limits for a count
    object: *two
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: *two-to-six}}]}}}}
    expect: {denied: [replicas-shrunk], warned: [limits-removed], says: [more than 2 machines may be running]}
  - {name: a control plane's count, object: {<<: *kcp, metadata: *prod, spec: {replicas: 2}}, before: *five, expect: *shrunk}
  - {name: a topology's, object: {<<: *cluster, metadata: *prod, spec: {topology: {controlPlane: {replicas: 2}}}}, before: {spec: {topology: {controlPlane: {replicas: 5}}}}, expect: *shrunk}
  - {name: or its removal, object: {<<: *cluster, metadata: *prod, spec: {topology: {version: v1.34.1}}}, before: {spec: {topology: {controlPlane: {replicas: 3}}}}, expect: {denied: [replicas-shrunk], says: [from 3 to 1]}}
  - name: an entry gets its first count
    object: {<<: *cluster, metadata: *prod, spec: {topology: {classRef: &standard {name: standard}, workers: {machineDeployments: [{name: a, class: worker, replicas: 0}]}}}}
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, class: worker}]}}}}
    lookups: [{get: [cluster.x-k8s.io/v1beta2, ClusterClass, prod-eu, standard], returns: {<<: *class, spec: {workers: {machineDeployments: [{class: worker}]}}}}]
    expect: {denied: [replicas-shrunk], says: [more than 0 machines may be running]}
  - name: min is lowered, so that a scale down would pass
    object: &from-two {<<: *md, metadata: {<<: *prod, annotations: *two-to-six, managedFields: *scaled}, spec: {replicas: 5}}
    before: {metadata: {annotations: {*min : "4"}}}
    expect: &opened {denied: [replicas-shrunk], says: [lets the group be scaled down to]}
  - {name: or first given, object: *from-two, before: {metadata: {annotations: null}}, expect: *opened}
  - {name: it may be raised, object: *from-two, before: {metadata: {annotations: {*min : "1"}}}}
  - {name: a group is handed to Karpenter, object: {<<: *md, metadata: {<<: *prod, labels: {node.cluster.x-k8s.io/karpenter-member: ""}}}, before: {metadata: {labels: null}}, expect: *opened}
  - {name: a pause ends, object: *group, before: {metadata: {annotations: {cluster.x-k8s.io/paused: ""}}}, expect: &let-through {denied: [machines-replaced], says: [changes that were waiting]}}
  - {name: but a move resumes its class, object: {<<: *class, metadata: *prod}, before: {metadata: {annotations: {cluster.x-k8s.io/paused: ""}}}}
  - name: a budget of 0 is lifted
    object: {<<: *nodepool, metadata: {name: prod-web}, spec: {disruption: {budgets: [{nodes: 10%}]}}}
    before: {spec: {disruption: {budgets: [{nodes: "0"}]}}}
    expect: *let-through
  - name: Rancher's version
    object: {<<: *rancher, metadata: *prod, spec: {kubernetesVersion: v1.34.1+rke2r1, rkeConfig: {}}}
    before: {spec: {kubernetesVersion: v1.33.1+rke2r1}}
    expect: {denied: [machines-replaced], says: [Rancher decides]}
  - {name: the max of a cloud's pool, object: {<<: *asg, metadata: *prod, spec: {maxSize: 2}}, before: {spec: {maxSize: 5}}, expect: {denied: [replicas-shrunk]}}
  - name: a static NodePool's count
    object: &static {<<: *nodepool, metadata: {name: prod-web}, spec: {replicas: 2}}
    before: *five
    expect: &static-shrunk {<<: *shrunk, warned: [karpenter-replicas-shrunk]}
  - {name: also by kubectl scale, object: {<<: *scale, metadata: {name: prod-web}, spec: {replicas: 2}}, before: *five, request: *of-node-pool, expect: *static-shrunk}
  - name: a group claims to be of a pool that is not frozen
    object: {<<: *md, metadata: {name: prod-web, labels: {topology.cluster.x-k8s.io/deployment-name: dev}}}
    before: {metadata: {labels: null}}
    expect: {denied: [machines-replaced], says: [names a pool or cluster that is not frozen]}
  - name: max is lowered, and the count is not
    settings: {rules: {machines-replaced: deny}, replicas: {lowerToMax: true}}
    object: {<<: *md, metadata: {annotations: *two-to-six, managedFields: *scaled}, spec: {replicas: 20}}
    before: {metadata: {annotations: {*max : "30"}}}
    expect: {warned: [replicas-outside-limits]}

  - name: kubectl scale on a group without limits
    settings: &looking {lookups: true, rules: {machines-replaced: deny, pool-removed: deny, replicas-shrunk: deny}}
    object: &to-two {<<: *scale, spec: {replicas: 2}}
    before: *five
    request: *of-group
    lookups: &fixed [{get: *get-scaled-group, returns: *md}]
    expect: *shrunk
  - {name: the autoscaler scales down, settings: *looking, object: *to-two, before: *five, request: *of-group, lookups: &autoscaled [{get: *get-scaled-group, returns: {<<: *md, metadata: {annotations: *two-to-six}}}]}
  - {name: also to 0 where min is left out, settings: *looking, object: *scale, before: *five, request: *of-group, lookups: [{get: *get-scaled-group, returns: {<<: *md, metadata: {annotations: {*max : "6"}}}}]}
  - name: but never below min
    settings: *looking
    object: *scale
    before: *five
    request: *of-group
    lookups: *autoscaled
    expect: {denied: [replicas-shrunk], warned: [replicas-outside-limits]}
  - name: a failed lookup does not hold it up
    settings: *looking
    object: *to-two
    before: *five
    request: *of-group
    lookups: [{get: *get-scaled-group, fails: timeout}]
    expect: {warned: [replicas-shrunk, lookup-failed]}
  - name: nor is a HorizontalPodAutoscaler held up
    settings: *looking
    object: *to-two
    before: *five
    request: {<<: *of-group, userInfo: {username: "system:serviceaccount:kube-system:horizontal-pod-autoscaler"}}
    lookups: *fixed
  - name: nor Karpenter, which updates its groups
    object: &karpenters {<<: *md, metadata: {<<: *prod, labels: {node.cluster.x-k8s.io/karpenter-member: ""}}}
    before: *five
    request: {userInfo: {username: "system:serviceaccount:kube-system:karpenter"}}
  - name: but a tenant's account is, though it has Karpenter's name
    object: *karpenters
    before: *five
    request: {userInfo: {username: "system:serviceaccount:team:karpenter"}}
    expect: *shrunk
  - name: the autoscaler's Rancher provider, which updates the Cluster, is not held up
    object:
      <<: *rancher
      metadata: *prod
      spec:
        rkeConfig:
          machinePools:
            - &ranchers
              name: a
              quantity: 3
              machineDeploymentAnnotations:
                cluster.provisioning.cattle.io/autoscaler-min-size: "2"
                cluster.provisioning.cattle.io/autoscaler-max-size: "10"
    before: &four {spec: {rkeConfig: {machinePools: [{<<: *ranchers, quantity: 4}]}}}
  - name: a ceiling holds its max, and not its steps within that
    settings: {limits: {maxNodes: 4}}
    object: &grown {<<: *rancher, spec: {rkeConfig: {machinePools: [{<<: *ranchers, quantity: 5}]}}}
    before: *four
    expect: {warned: [limits-ceiling, replicas-ceiling]}
  - {name: anyone else who updates such a group is, object: *karpenters, before: *five, expect: *shrunk}

  - {name: a group is deleted, object: *group, before: {}, request: &delete {operation: DELETE, object: null}, expect: &deleted {denied: [pool-removed], says: [deletes its 2 machines during a freeze]}}
  - {name: an empty one may be, object: {<<: *group, spec: {replicas: 0}}, before: {}, request: *delete}
  - {name: a Cluster, object: *two, before: {}, request: *delete, expect: &all-deleted {<<: *deleted, says: [all its machines]}}
  - {name: a control plane, object: {<<: *kcp, metadata: *prod}, before: {}, request: *delete, expect: *all-deleted}
  - {name: a NodePool, object: *static, before: {}, request: *delete, expect: *deleted}
  - {name: one Machine may be, object: {<<: *machine, metadata: *prod}, before: {}, request: *delete}
  - {name: and a group outside the freeze, object: *md, before: {}, request: *delete}
  - {name: a controller deletes in silence, object: *group, before: {}, request: {<<: [*delete, *controller]}}
  - name: so does the garbage collector
    object: *group
    before: {}
    request: {<<: *delete, userInfo: {username: "system:serviceaccount:kube-system:generic-garbage-collector"}}
  - name: an entry is removed
    object: {<<: *cluster, metadata: *prod, spec: {topology: {}}}
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, replicas: 5}]}}}}
    expect: {denied: [pool-removed], says: [Keep the entry.]}
