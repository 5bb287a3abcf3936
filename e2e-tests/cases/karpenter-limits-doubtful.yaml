cases:
  - name: names are case-sensitive
    object: {<<: *nodepool, spec: {limits: {CPU: 100}}}
    expect: &warned {warned: [karpenter-limits-doubtful], says: [limits nothing, Rename it to cpu.]}
  - {name: real resources, object: {<<: *nodepool, spec: {limits: {cpu: 1k, memory: 1000Gi, nodes: 50, nvidia.com/gpu: 8}}}}
  - name: those of providers and device plugins
    object:
      <<: *nodepool
      spec:
        limits:
          amd.com/gpu: 1
          aws.amazon.com/neuron: 1
          aws.amazon.com/neuroncore: 1
          aws.amazon.com/neurondevice: 1
          habana.ai/gaudi: 1
          vpc.amazonaws.com/efa: 1
          vpc.amazonaws.com/pod-eni: 1
          vpc.amazonaws.com/PrivateIPv4Address: 1
          nvidia.com/vgpu: 1
          nvidia.com/gpu.shared: 1
          nvidia.com/mig-1g.5gb: 1
          example.com/gpu: 1
          example.com/gpu-memory: 80Gi
          hugepages-2Mi: 1Gi
          ephemeral-storage: 1Ti
          pods: 1000
  - {name: a plural, object: {<<: *nodepool, spec: {limits: {cpus: 8}}}, expect: {<<: *warned, says: [Rename it to cpu.]}}
  - {name: a singular, object: {<<: *nodepool, spec: {limits: {node: 8}}}, expect: {<<: *warned, says: [Rename it to nodes.]}}
  - {name: a typo, object: {<<: *nodepool, spec: {limits: {memroy: 8Gi}}}, expect: {<<: *warned, says: [Rename it to memory.]}}
  - {name: another word, object: {<<: *nodepool, spec: {limits: {vCPUs: 8}}}, expect: {<<: *warned, says: [Rename it to cpu.]}}
  - {name: camel case, object: {<<: *nodepool, spec: {limits: {ephemeralStorage: 1Ti}}}, expect: {<<: *warned, says: [Rename it to ephemeral-storage.]}}
  - {name: as in a ResourceQuota, object: {<<: *nodepool, spec: {limits: {requests.cpu: 8}}}, expect: {<<: *warned, says: [Rename it to cpu.]}}
  - {name: the same in a domain, object: {<<: *nodepool, spec: {limits: {requests.example.com/dongle: 8}}}, expect: {<<: *warned, says: [Rename it to example.com/dongle.]}}
  - {name: no domain, object: {<<: *nodepool, spec: {limits: {gpu: 8}}}, expect: {<<: *warned, says: [Rename it to nvidia.com/gpu.]}}
  - {name: half a domain, object: {<<: *nodepool, spec: {limits: {nvidia/gpu: 8}}}, expect: {<<: *warned, says: [Rename it to nvidia.com/gpu.]}}
  - {name: a known name misspelled, object: {<<: *nodepool, spec: {limits: {nvidia.com/GPUs: 8}}}, expect: {<<: *warned, says: [Rename it to nvidia.com/gpu.]}}
  - {name: like nothing known, object: {<<: *nodepool, spec: {limits: {budget: 8}}}, expect: {<<: *warned, says: [or a full name]}}
  - {name: a 0 that stops nothing, object: {<<: *nodepool, spec: {limits: {CPU: 0}}}, expect: {<<: *warned, says: [limits nothing]}}
  - {name: two billion CPUs, object: {<<: *nodepool, spec: {limits: {cpu: 2Gi}}}, expect: {<<: *warned, says: ['as in "2"']}}
  - {name: mega for milli, object: {<<: *nodepool, spec: {limits: {cpu: 8000M}}}, expect: {<<: *warned, says: [unit of size]}}
  - {name: GPUs by their memory, object: {<<: *nodepool, spec: {limits: {nvidia.com/gpu: 80Gi}}}, expect: {<<: *warned, says: [unit of size]}}
  - {name: beside the right name, object: {<<: *nodepool, spec: {limits: {cpu: 8, CPU: 4}}}, expect: {<<: *warned, says: ["Remove it, as cpu is set."]}}
  - {name: a static pool that cannot reach its count, object: {<<: *nodepool, spec: {replicas: 4, limits: {nodes: 3}}}, expect: {<<: *warned, says: [at 3 of its 4 replicas]}}
  - {name: one that can, object: {<<: *nodepool, spec: {replicas: 4, limits: {nodes: 4}}}}
  - {name: one that is stopped, object: {<<: *nodepool, spec: {replicas: 4, limits: {nodes: 0}}}}
  - {name: 0 with a unit still stops the pool, object: {<<: *nodepool, spec: {limits: {cpu: 0Gi}}}}
  - {name: a static pool's other limits are refused and not doubted, object: {<<: *nodepool, spec: {replicas: 1, limits: {CPU: 4}}}, expect: {denied: [karpenter-limits-invalid]}}
