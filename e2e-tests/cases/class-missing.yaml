cases:
  - name: a Cluster arrives before its class
    settings: &required {lookups: true, limits: {required: true}}
    object: &two-pools
      <<: *cluster
      spec:
        topology:
          classRef: {name: standard}
          workers: {machineDeployments: [{name: general, class: worker}, {name: batch, class: worker}]}
    lookups: &no-class [{get: &get-class [cluster.x-k8s.io/v1beta2, ClusterClass, default, standard]}]
    expect:
      warned: [class-missing]
      says: ['ClusterClass "standard" was not found, so what it adds was not held to limits.required']

  - name: the class is there
    settings: *required
    object: *two-pools
    lookups: &with-class
      - get: *get-class
        returns: {<<: *class, spec: {workers: {machineDeployments: [{class: worker, metadata: {annotations: *two-to-six}}]}}}

  - name: the class has no such worker class
    settings: *required
    object: {<<: *cluster, spec: {topology: {classRef: {name: standard}, workers: {machineDeployments: [{name: general, class: wroker}]}}}}
    lookups: *with-class
    expect: {warned: [class-missing], says: ['[general].class', 'no worker class "wroker", so limits.required was not checked']}

  - name: no setting depends on the class
    settings: {lookups: true}
    object: *two-pools
    lookups: *no-class

  - name: only one pool's override depends on it
    settings: {lookups: true, overrides: [{match: {pools: [batch]}, limits: {maxNodes: 3}}]}
    object: *two-pools
    lookups: *no-class
    expect: {warned: [class-missing], says: [limits.maxNodes]}

  - name: a Cluster without entries inherits its control plane's labels
    settings: {lookups: true, nodeLabels: {deniedDomains: [pci.example.com]}}
    object: {<<: *cluster, spec: {topology: {classRef: {name: standard}}}}
    lookups: *no-class
    expect: {warned: [class-missing], says: [nodeLabels.deniedDomains]}
