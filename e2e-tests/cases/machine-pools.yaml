# MachinePools: their counts and predictions, by the kind of pool behind them.
cases:
  - name: a count above the pool's max
    settings: &on {lookups: true}
    object: &ten {<<: *mp, spec: {replicas: 10, template: {spec: *on-asg}}}
    lookups: &one-to-five [{get: *get-asg, returns: {<<: *asg, spec: {minSize: 1, maxSize: 5}}}]
    expect: {warned: [replicas-outside-limits], says: ["1 to 5, and AWS will refuse it"]}
  - {name: unless the provider writes it, settings: *on, object: {<<: *ten, metadata: {annotations: {cluster.x-k8s.io/replicas-managed-by: asg}}}, lookups: *one-to-five}
  - name: a default of 1 rises to the pool's min
    settings: *on
    object: &omitted {<<: *mp, spec: {template: {spec: *on-eks}}}
    lookups: &two-to-five [{get: *get-eks, returns: {<<: *eks-pool, spec: {scaling: {minSize: 2, maxSize: 5}}}}]
    expect: &to-two {fixed: [replicas-default], changes: {spec: {replicas: 2}}}
  - {name: a default above its max gives that max, settings: {<<: *on, replicas: {default: 6}}, object: *omitted, lookups: *two-to-five, expect: {fixed: [replicas-default], changes: {spec: {replicas: 5}}}}
  - name: so does a min of 0, which the cloud would refuse
    settings: {<<: *on, rules: {limits-outside-pool: ignore}}
    object: {<<: *mp, metadata: {annotations: *from-zero}, spec: {template: {spec: *on-eks}}}
    lookups: *two-to-five
    expect: *to-two
  - name: a pool that the cloud scales needs no limits
    settings: {<<: *on, limits: {required: true}}
    object: {<<: *mp, spec: {replicas: 9, template: {spec: {infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: ROSAMachinePool, name: pool}}}}}
    lookups: [{get: [infrastructure.cluster.x-k8s.io/v1beta2, ROSAMachinePool, default, pool], returns: {<<: *asg, kind: ROSAMachinePool, spec: {autoscaling: {minReplicas: 1, maxReplicas: 3}}}}]
  - name: advice on a label holds for the pool
    object: {<<: *mp, spec: {replicas: 2, template: {metadata: *bad-label, spec: *on-eks}}}
    expect: {denied: [label-not-synced], says: ["Move it to the AWSManagedMachinePool's spec.labels"]}

  - name: a pool with Machines is predicted from its labels, and has no taints
    object:
      <<: *mp
      metadata: {annotations: *from-zero}
      spec:
        replicas: 0
        template:
          metadata: &gpu {labels: {node.cluster.x-k8s.io/pool: gpu}}
          spec: {taints: [{key: a, effect: NoSchedule}], infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachinePool, name: a}}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: &stored {*labels : node.cluster.x-k8s.io/pool=gpu, *marker : '{"version":1,"labels":{"value":"node.cluster.x-k8s.io/pool=gpu"}}'}}}
  - name: for an unknown kind the record is kept, and nothing is added
    edit: {spec: {template: {metadata: {labels: {node.cluster.x-k8s.io/new: a}}, spec: {infrastructureRef: {kind: OtherMachinePool}}}}}
  - name: even when the template moves on
    edit: {spec: {template: {metadata: {labels: {node.cluster.x-k8s.io/pool: null}}}}}
    expect: {warned: [scale-from-zero-stale], says: [which the template no longer has]}
  - {name: an unknown kind starts with none, object: {<<: *mp, metadata: {annotations: *from-zero}, spec: {replicas: 0, template: {metadata: *gpu}}}}
  - name: a false prediction is taken back
    object: {<<: *mp, metadata: {annotations: {<<: [*from-zero, *stored]}}, spec: {replicas: 0, template: {metadata: *gpu, spec: *on-eks}}}
    expect: {fixed: [scale-from-zero-sync], changes: {metadata: {annotations: {*labels : null, *marker : null}}}, warned: [label-misplaced]}
  - name: a managed pool is predicted from its own fields, and its config only with a launch template
    settings: *on
    object: {<<: *mp, metadata: {annotations: *from-zero}, spec: {replicas: 0, template: {spec: {<<: *on-eks, bootstrap: *bootstrap}}}}
    lookups:
      - &config {get: *get-bootstrap, returns: {<<: *kct, spec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: disk=ssd}}}}}}}}
      - {get: *get-eks, returns: {<<: *eks-pool, spec: {labels: {tier: gpu}, taints: [{key: gpu, value: "true", effect: no-schedule}]}}}
    expect:
      fixed: [scale-from-zero-sync]
      changes:
        metadata:
          annotations:
            *labels : tier=gpu
            *taints : gpu=true:NoSchedule
            *marker : '{"version":1,"labels":{"value":"tier=gpu","fromPool":"tier=gpu"},"taints":{"value":"gpu=true:NoSchedule","fromPool":"gpu=true:NoSchedule"}}'
  - name: both lookups fail, and nothing is lost
    edit: {}
    lookups: [{get: *get-bootstrap, fails: forbidden}, {get: *get-old-bootstrap, fails: forbidden}, {get: *get-eks, fails: forbidden}]
    expect: {warned: [lookup-failed, lookup-failed], says: [without KubeadmConfigTemplate, without AWSManagedMachinePool]}
  - name: with a launch template both count
    edit: {}
    lookups: [*config, {get: *get-eks, returns: {<<: *eks-pool, spec: {labels: {tier: gpu}, awsLaunchTemplate: {}}}}]
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "disk=ssd,tier=gpu", *taints : null, *marker : '{"version":1,"labels":{"value":"disk=ssd,tier=gpu","lookedUp":"disk=ssd","fromPool":"tier=gpu"}}'}}}
  - name: the config's labels outlast a pool that cannot be read
    edit: {}
    lookups: [*config, {get: *get-eks}]
  - name: a label that the pool has lost goes, though the config cannot be read
    edit: {}
    lookups: [{get: *get-bootstrap}, {get: *get-old-bootstrap}, {get: *get-eks, returns: {<<: *eks-pool, spec: {labels: {team: a}, awsLaunchTemplate: {}}}}]
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "disk=ssd,team=a", *marker : '{"version":1,"labels":{"value":"disk=ssd,team=a","lookedUp":"disk=ssd","fromPool":"team=a"}}'}}}

  - name: a step toward the group's limits, from outside the pool's too
    settings: {<<: *on, rules: {replicas-outside-limits: deny}}
    object: {<<: *mp, metadata: {annotations: *two-to-six}, spec: {replicas: 15, template: {spec: *on-asg}}}
    before: {spec: {replicas: 20}}
    lookups: [{get: *get-asg, returns: {<<: *asg, spec: {minSize: 1, maxSize: 18}}}]
    expect: {warned: [replicas-outside-limits], says: [a step toward]}
  - name: advice on the default names the pool's min
    settings: {<<: *on, mutate: false, rules: {limits-outside-pool: ignore}}
    object: {<<: *mp, metadata: {annotations: *from-zero}, spec: {template: {spec: *on-eks}}}
    lookups: *two-to-five
    expect: {warned: [replicas-default], says: ["default is 2, its infrastructure pool's min size"]}
  - name: an Auto Scaling group is predicted from its bootstrap config
    settings: *on
    object: {<<: *mp, metadata: {annotations: *from-zero}, spec: {replicas: 0, template: {spec: {<<: *on-asg, bootstrap: *bootstrap}}}}
    lookups: [*config, {get: *get-asg, returns: {<<: *asg, spec: {minSize: 0, maxSize: 6}}}]
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : disk=ssd, *marker : '{"version":1,"labels":{"value":"disk=ssd","lookedUp":"disk=ssd"}}'}}}
  - name: a reference to a kind of another role is not followed
    settings: *on
    object:
      <<: *mp
      metadata: {annotations: *from-zero}
      spec:
        replicas: 0
        template:
          spec:
            bootstrap: {configRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachinePool, name: a}}
            infrastructureRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfig, name: a}
  - name: a min that is the pool's too is the group's own
    settings: {<<: *on, mutate: false}
    object: {<<: *mp, metadata: {annotations: {*min : "2", *max : "2"}}, spec: {template: {spec: *on-eks}}}
    lookups: *two-to-five
    expect: {warned: [replicas-default], says: ["2, its autoscaler min size"]}
  - name: a default that is the pool's min too keeps its own source
    settings: {<<: *on, mutate: false, replicas: {default: 2}}
    object: *omitted
    lookups: *two-to-five
    expect: {warned: [replicas-default], says: ["2, from replicas.default"]}
