cases:
  - {name: memory in bytes, object: {<<: *md, metadata: {annotations: {*memory : "16384"}}}, expect: &warned {warned: [capacity-doubtful]}}
  - {name: memory with its unit, object: {<<: *md, metadata: {annotations: {*memory : 16384Mi}}}}
  - {name: the smallest size that passes, object: {<<: *md, metadata: {annotations: {*memory : 64Mi}}}}
  - {name: just under it, object: {<<: *md, metadata: {annotations: {capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: 63Mi}}}, expect: *warned}
  - {name: millibytes in a pool entry, object: {<<: *class, spec: {workers: {machinePools: [{class: a, metadata: {annotations: {*memory : 16m}}}]}}}, expect: *warned}
  - {name: GPUs of no type, object: {<<: *md, metadata: {annotations: {*gpus : "1"}}}, expect: *warned}
  - {name: GPUs with a type, object: {<<: *md, metadata: {annotations: {*gpus : "1", capacity.cluster-autoscaler.kubernetes.io/gpu-type: nvidia.com/gpu}}}}
  - {name: GPUs with a driver, object: {<<: *md, metadata: {annotations: {*gpus : "1", capacity.cluster-autoscaler.kubernetes.io/dra-driver: gpu.nvidia.com}}}}
  - {name: a pool entry's type may be in its other half, object: {<<: *class, spec: {workers: {machinePools: [{class: a, metadata: {annotations: {*gpus : "1"}}}]}}}}
