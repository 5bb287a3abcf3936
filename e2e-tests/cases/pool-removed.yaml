cases:
  - name: a pool entry is removed
    object: &one-pool
      <<: *cluster
      spec: {topology: {workers: {machineDeployments: [&general {name: general, class: worker, replicas: 3}]}}}
    before: &with-batch
      spec: {topology: {workers: {machineDeployments: [*general, &batch {name: batch, class: worker, replicas: 6}]}}}
    expect:
      warned: [pool-removed]
      says: ['spec.topology.workers.machineDeployments: pool "batch" is removed or renamed, which deletes its 6 machines']

  - name: it was scaled to 0 first
    object: *one-pool
    before: {spec: {topology: {workers: {machineDeployments: [*general, {name: batch, class: worker, replicas: 0}]}}}}

  - name: an autoscaled entry is renamed
    object:
      <<: *cluster
      spec: {topology: {workers: {machineDeployments: [{name: batch-2, class: worker, metadata: {annotations: *two-to-six}}]}}}
    before:
      spec: {topology: {workers: {machineDeployments: [{name: batch, class: worker, metadata: {annotations: *two-to-six}}]}}}
    expect: {warned: [pool-removed], says: [deletes all its machines]}

  - name: entries change places
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [*batch, *general]}}}}
    before: *with-batch

  - name: an entry becomes a MachinePool of the same name
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [*general], machinePools: [*batch]}}}}
    before: {spec: {topology: {workers: {machineDeployments: [*general, *batch], machinePools: null}}}}
    expect: {warned: [pool-removed]}

  - name: the last entries go with their list
    object: {<<: *cluster, spec: {topology: {version: v1.34.0}}}
    before: *with-batch
    expect: {warned: [pool-removed, pool-removed]}

  - name: an override guards one pool
    settings: {overrides: [{match: {pools: [batch]}, rules: {pool-removed: deny}}]}
    object: {<<: *cluster, spec: {topology: {version: v1.34.0}}}
    before: *with-batch
    expect: {denied: [pool-removed], warned: [pool-removed], says: ['its 6 machines. Keep the entry, or first set its replicas to 0. (overrides[0])']}

  - name: a pool of Rancher's
    object: {<<: *rancher, spec: {rkeConfig: {machinePools: []}}}
    before: {spec: {rkeConfig: {machinePools: [{name: batch, quantity: 1}]}}}
    expect: {warned: [pool-removed], says: [deletes its 1 machine.]}

  - name: a class's entries have no machines
    object: {<<: *class, spec: {workers: {machineDeployments: []}}}
    before: {spec: {workers: {machineDeployments: [{class: worker}]}}}

  - name: a list that cannot be read is no removal
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: general}}}}
    before: *with-batch
    expect: {denied: [field-invalid]}
