cases:
  - name: the old prefix
    object: {<<: *md, metadata: {annotations: {cluster.k8s.io/cluster-api-autoscaler-node-group-max-size: "6"}}}
    expect: {denied: [annotation-misspelled], says: [Rename it to cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size.]}
  - name: the right keys
    object: {<<: *md, metadata: {annotations: *two-to-six}}
  - name: a near miss beside the right key
    object: {<<: *md, metadata: {annotations: {<<: *two-to-six, cluster.k8s.io/cluster-api-autoscaler-node-group-max-size: "6"}}}
  - name: a dropped word
    object: {<<: *md, metadata: {annotations: {cluster.x-k8s.io/cluster-autoscaler-node-group-min-size: "1"}}}
    expect: {denied: [annotation-misspelled], says: [group-min-size.]}
  - name: three dropped words
    object: {<<: *md, metadata: {annotations: {cluster.x-k8s.io/autoscaler-group-max-size: "1"}}}
    expect: {denied: [annotation-misspelled], says: [group-max-size.]}
  - name: a dropped hyphen
    object: {<<: *md, metadata: {annotations: {cluster.x-k8s.io/cluster-api-autoscaler-nodegroup-max-size: "1"}}}
    expect: {denied: [annotation-misspelled], says: [group-max-size.]}
  - name: swapped letters
    object: {<<: *md, metadata: {annotations: {cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-szie: "1"}}}
    expect: {denied: [annotation-misspelled], says: [group-max-size.]}
  - name: two typos in a long name
    object: {<<: *md, metadata: {annotations: {cluster.x-k8s.io/cluster-api-autoscaller-node-groop-min-size: "1"}}}
    expect: {denied: [annotation-misspelled], says: [group-min-size.]}
  - name: no domain
    object: {<<: *md, metadata: {annotations: {cluster-api-autoscaler-node-group-max-size: "1"}}}
    expect: {denied: [annotation-misspelled], says: [group-max-size.]}
  - name: wrong case
    object: {<<: *md, metadata: {annotations: {capacity.cluster-autoscaler.kubernetes.io/maxpods: "1"}}}
    expect: {denied: [annotation-misspelled], says: [/maxPods.]}
  - name: a plural
    object: {<<: *md, metadata: {annotations: {capacity.cluster-autoscaler.kubernetes.io/cpus: "1"}}}
    expect: {denied: [annotation-misspelled], says: [/cpu.]}
  - name: a singular
    object: {<<: *md, metadata: {annotations: {capacity.cluster-autoscaler.kubernetes.io/taint: "1"}}}
    expect: {denied: [annotation-misspelled], says: [/taints.]}
  - name: gpu is not a typo of cpu
    object: {<<: *md, metadata: {annotations: {capacity.cluster-autoscaler.kubernetes.io/gpu: "1"}}}
    expect: {denied: [annotation-misspelled], says: [/gpu-count.]}
  - name: a word dropped from the domain
    object: {<<: *md, metadata: {annotations: {cluster-autoscaler.kubernetes.io/memory: "1"}}}
    expect: {denied: [annotation-misspelled], says: [capacity.cluster-autoscaler.kubernetes.io/memory.]}
  - name: an option with hyphens
    object: {<<: *md, metadata: {annotations: {cluster.x-k8s.io/autoscaling-options-scale-down-unneeded-time: "1"}}}
    expect: {denied: [annotation-misspelled], says: [scaledownunneededtime.]}
  - name: the default key
    object: {<<: *md, metadata: {annotations: {machinedeployment.clusters.x-k8s.io/default-replica: "1"}}}
    expect: {denied: [annotation-misspelled], says: [machinedeployment.cluster.x-k8s.io/default-replicas.]}
  - name: a slip in max never suggests min
    object: {<<: *md, metadata: {annotations: {*max : "6", cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-Size: "6"}}}
    expect: {warned: [limits-incomplete]}
  - name: unrelated keys
    object:
      <<: *md
      metadata:
        annotations:
          cpu: "4"
          default-replicas: "4"
          example.com/memory: 4Gi
          example.com/cluster-api-autoscaler-node-group-min-size: "1"
          machine.openshift.io/cluster-api-autoscaler-node-group-max-size: "1"
          kubernetes.io/labels: a=b
          cluster.x-k8s.io/cluster-name: prod
          cluster.x-k8s.io/max-size: "1"
          cluster.x-k8s.io/autoscaling-options-ignoredaemonsetsutilization: "true"
          capacity.cluster-autoscaler.kubernetes.io/tpu: "1"
          capacity.cluster-autoscaler.kubernetes.io/lapse: "1"
          machinedeployment.clusters.x-k8s.io/desired-replicas: "2"
          machinedeployment.clusters.x-k8s.io/max-replicas: "3"
  - name: the stock prefix under another API group
    settings: {apiGroup: cluster.example.com}
    object: {<<: *md, apiVersion: cluster.example.com/v1beta2, metadata: {annotations: {*max : "6"}}}
    expect: {denied: [annotation-misspelled], says: [Rename it to cluster.example.com/]}
  - name: in a pool entry
    object: {<<: *class, spec: {workers: {machinePools: [{class: a, metadata: {annotations: {capacity.cluster-autoscaler.kubernetes.io/CPU: "4"}}}]}}}
    expect: {denied: [annotation-misspelled]}
  - name: a generated value does not hide the slip
    object:
      <<: *md
      metadata: {annotations: {<<: *from-zero, capacity.cluster-autoscaler.kubernetes.io/label: a=b}}
      spec: {replicas: 0, template: {metadata: {labels: {node.cluster.x-k8s.io/pool: a}}}}
    expect: {denied: [annotation-misspelled]}
  - name: the resource's name for the disk
    object: {<<: *md, metadata: {annotations: {capacity.cluster-autoscaler.kubernetes.io/ephemeral-storage: 100Gi}}}
    expect: {denied: [annotation-misspelled], says: [Rename it to capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk.]}
