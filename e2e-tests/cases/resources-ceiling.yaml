cases:
  - name: a NodePool with no limit for one of the resources
    settings: &ceilings {limits: {maxResources: {cpu: "256", nvidia.com/gpu: "8"}}}
    object: &no-gpu-limit {<<: *nodepool, spec: {limits: {cpu: 256}}}
    expect: {denied: [resources-ceiling], says: ["spec.limits[nvidia.com/gpu]: ", 'Add nvidia.com/gpu: "8"']}
  - {name: a limit for each, settings: *ceilings, object: {<<: *nodepool, spec: {limits: {cpu: 256, nvidia.com/gpu: 0}}}}
  - name: a limit above the ceiling
    settings: *ceilings
    object: &large {<<: *nodepool, metadata: {name: batch}, spec: {limits: {cpu: 1k, nvidia.com/gpu: 8}}}
    expect: &denied {denied: [resources-ceiling], says: [1000 is above, 'Write "256" or less']}
  - {name: no limits at all, settings: *ceilings, object: *nodepool, expect: {denied: [resources-ceiling, resources-ceiling]}}
  - {name: no ceilings, settings: {limits: {maxResources: {}}}, object: *nodepool}
  - {name: a misspelled limit is none, settings: &cpus {limits: {maxResources: {cpu: 256}}}, object: {<<: *nodepool, spec: {limits: {CPU: 8}}}, expect: {denied: [resources-ceiling], warned: [karpenter-limits-doubtful]}}
  - {name: units are compared by value, settings: &bytes {limits: {maxResources: {memory: 1Ti}}}, object: {<<: *nodepool, spec: {limits: {memory: 1024Gi}}}}
  - {name: to the byte, settings: *bytes, object: {<<: *nodepool, spec: {limits: {memory: "1099511627777"}}}, expect: {<<: *denied, says: ['Write "1Ti" or less']}}

  - {name: a stored fault, settings: *ceilings, object: *large, before: {spec: {limits: {cpu: 1000, nvidia.com/gpu: 4}}}, expect: &stored {warned: [resources-ceiling], says: [already stored]}}
  - {name: a stored lack of a limit, settings: *ceilings, object: *no-gpu-limit, before: {spec: {limits: {cpu: 8}}}, expect: *stored}
  - {name: a step down, settings: *ceilings, object: *large, before: {spec: {limits: {cpu: 1001}}}, expect: &step {warned: [resources-ceiling], says: [a step toward]}}
  - {name: a first limit is a step, settings: *ceilings, object: *large, before: {spec: {limits: {cpu: null}}}, expect: *step}
  - {name: a step up, settings: *ceilings, object: *large, before: {spec: {limits: {cpu: 999}}}, expect: *denied}
  - {name: a limit removed, settings: *ceilings, object: *no-gpu-limit, before: {spec: {limits: {nvidia.com/gpu: 500}}}, expect: &refused {denied: [resources-ceiling]}}

  - {name: an override raises one ceiling, settings: &raised {<<: *ceilings, overrides: [{match: {pools: [batch]}, limits: {maxResources: {cpu: 1k}}}]}, object: *large}
  - {name: and keeps the other, settings: *raised, object: {<<: *no-gpu-limit, metadata: {name: batch}}, expect: *refused}
  - {name: for its own pool only, settings: *raised, object: {<<: *large, metadata: {name: web}}, expect: *denied}
  - {name: null lifts one, settings: {<<: *ceilings, overrides: [{match: {pools: ["*"]}, limits: {maxResources: {nvidia.com/gpu: null}}}]}, object: *no-gpu-limit}
  - {name: or all, settings: {<<: *ceilings, overrides: [{match: {pools: ["*"]}, limits: {maxResources: null}}]}, object: *nodepool}
  - name: an override gives the only ceiling
    settings: {overrides: [{match: {pools: [batch]}, reason: A quota, limits: {maxResources: {cpu: 256}}}]}
    object: *large
    expect: {<<: *denied, says: ["override: A quota"]}

  - {name: a static pool cannot be judged, settings: *ceilings, object: &static {<<: *nodepool, spec: {replicas: 4}}, expect: &unchecked {warned: [resources-ceiling], says: [was not checked]}}
  - {name: but for its count, settings: &three {limits: {maxResources: {nodes: 3}}}, object: *static, expect: *refused}
  - {name: also through kubectl scale, settings: *three, object: {<<: *scale, spec: {replicas: 4}}, before: {spec: {replicas: 1}}, request: *of-node-pool, expect: *refused}

  - name: a group's max times its Node
    settings: *cpus
    object: &group {<<: *md, metadata: {annotations: {*min : "1", *max : "20", *cpu : "16", *memory : 64Gi}}}
    expect: &sum {denied: [resources-ceiling], says: ["20 Nodes x 16 = 320 cpu", 'Write "16" or less']}
  - {name: at the ceiling, settings: *cpus, object: {<<: *md, metadata: {annotations: {*min : "1", *max : "80", *cpu : 3200m}}}}
  - {name: memory, settings: *bytes, object: *group, expect: {<<: *sum, says: ["20 Nodes x 64Gi = 1280Gi memory"]}}
  - {name: Nodes, settings: *three, object: *group, expect: {<<: *sum, says: ["20 nodes, above"]}}
  - {name: one Node is too large, settings: {limits: {maxResources: {cpu: 8}}}, object: &sixteen {<<: *md, metadata: {annotations: {*cpu : "16"}}}, expect: {<<: *sum, says: ["Use 1 or fewer, and use a Node with at most 8 cpu."]}}
  - name: GPUs go by their type
    settings: *ceilings
    object: &with-gpus {<<: *md, metadata: {annotations: {<<: *two-to-six, *cpu : "4", *gpus : "2", capacity.cluster-autoscaler.kubernetes.io/gpu-type: nvidia.com/gpu}}}
    expect: {<<: *sum, says: ["6 Nodes x 2 = 12 nvidia.com/gpu"]}
  - {name: another type, settings: *ceilings, object: {<<: *md, metadata: {annotations: {<<: *two-to-six, *cpu : "4", *gpus : "2", capacity.cluster-autoscaler.kubernetes.io/gpu-type: amd.com/gpu}}}}
  - name: GPUs behind a driver
    settings: &eight-gpus {limits: {maxResources: {nvidia.com/gpu: 8}}}
    object: {<<: *md, metadata: {annotations: &driven {<<: *two-to-six, *cpu : "4", *gpus : "2", &driver capacity.cluster-autoscaler.kubernetes.io/dra-driver: gpu.nvidia.com}}}
    expect: {<<: *sum, says: ["6 Nodes x 2 = 12 nvidia.com/gpu"]}
  - name: a driver whose resource is not known
    settings: *eight-gpus
    object: {<<: *md, metadata: {annotations: {<<: *driven, *driver : devices.acme.io}}}
    expect: {warned: [resources-ceiling], says: [was not checked. See that]}
  - name: no GPU is allowed
    settings: {limits: {maxResources: {nvidia.com/gpu: 0}}}
    object: {<<: *with-gpus, spec: {}}
    expect: {<<: *refused, says: [Use Nodes that have no nvidia.com/gpu.]}
  - name: fewer GPUs of another type are no step
    settings: {limits: {maxResources: {nvidia.com/gpu: 8, amd.com/gpu: 8}}}
    object: *with-gpus
    before: {metadata: {annotations: {*gpus : "4", capacity.cluster-autoscaler.kubernetes.io/gpu-type: amd.com/gpu}}}
    expect: *refused
  - name: disks and pods
    settings: {limits: {maxResources: {ephemeral-storage: 500G, pods: 600}}}
    object: {<<: *md, metadata: {annotations: {<<: *two-to-six, capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: 100G, capacity.cluster-autoscaler.kubernetes.io/maxPods: "110"}}}
    expect: {denied: [resources-ceiling, resources-ceiling], says: [= 600G ephemeral-storage, = 660 pods]}
  - {name: a capacity that is not known, settings: *cpus, object: {<<: *md, metadata: {annotations: {*min : "1", *max : "500"}}}, expect: {<<: *unchecked, says: [Add capacity.cluster-autoscaler.kubernetes.io/cpu.]}}
  - {name: a fixed count, settings: *cpus, object: {<<: *sixteen, spec: {replicas: 17}}, expect: &count {<<: *refused, says: ["spec.replicas: 17 Nodes x 16 = 272 cpu", Use 16 or fewer]}}
  - name: a count above max
    settings: *cpus
    object: {<<: *md, metadata: {annotations: {<<: *two-to-six, *cpu : "16"}}, spec: {replicas: 17}}
    expect: {<<: *count, warned: [replicas-outside-limits]}
  - name: kubectl scale
    settings: {<<: *cpus, lookups: true}
    object: &to-seventeen {<<: *scale, spec: {replicas: 17}}
    before: {spec: {replicas: 2}}
    request: *of-group
    lookups: [{get: *get-scaled-group, returns: *sixteen}]
    expect: *count
  - name: the autoscaler may use a stored max
    settings: {<<: *cpus, lookups: true}
    object: *to-seventeen
    before: {spec: {replicas: 2}}
    request: *of-group
    lookups: [{get: *get-scaled-group, returns: *group}]
    expect: *stored
  - name: an entry with no count gets one Node
    settings: {limits: {maxResources: {cpu: 8}}}
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {*cpu : "16"}}}]}}}}
    expect: {<<: *refused, says: [Use a Node with at most 8 cpu.]}
  - {name: a managed pool's own max, settings: *three, object: &managed {<<: *eks-pool, spec: {scaling: {minSize: 100, maxSize: 500}}}, expect: {<<: *refused, says: ["scaling.maxSize: 500 nodes", "Write 3 or less, for min size too."]}}
  - {name: whose Nodes it does not describe, settings: *cpus, object: *managed, expect: *unchecked}
  - name: but its MachinePool does
    settings: {<<: *cpus, lookups: true}
    object: {<<: *mp, metadata: {annotations: {*cpu : "16", cluster.x-k8s.io/replicas-managed-by: external-autoscaler}}, spec: {replicas: 2, template: {spec: *on-eks}}}
    lookups: [{get: *get-eks, returns: *managed}]
    expect: {<<: *refused, says: [500 Nodes x 16, "infrastructure pool's max size to 16"]}
  - {name: an empty static pool holds nothing, settings: *cpus, object: {<<: *nodepool, spec: {replicas: 0}}}
  - {name: a lower max is a step, settings: *cpus, object: *group, before: {metadata: {annotations: {*max : "21"}}}, expect: *step}
  - {name: so is a smaller Node, settings: *cpus, object: *group, before: {metadata: {annotations: {*cpu : "32"}}}, expect: *step}
  - {name: a larger Node is not, settings: *cpus, object: *group, before: {metadata: {annotations: {*max : "30", *cpu : "10"}}}, expect: *sum}
  - name: each resource has its own steps
    settings: {limits: {maxResources: {cpu: 256, memory: 1Ti}}}
    object: *group
    before: {metadata: {annotations: {*cpu : "15", *memory : 128Gi}}}
    expect: {<<: *sum, warned: [resources-ceiling]}
  - name: a pool entry
    settings: *cpus
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {*min : "1", *max : "20", *cpu : "16"}}}]}}}}
    expect: *sum
