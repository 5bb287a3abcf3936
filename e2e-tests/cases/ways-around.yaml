# Writes that must not slip past a bound or a denied domain, or shrink a group in silence.
cases:
  - name: min is raised past the ceiling, under a stored max
    settings: &ceiling {limits: {maxNodes: 30}}
    object: {<<: *md, metadata: {annotations: {*min : "400", *max : "500"}}, spec: {replicas: 400}}
    before: {metadata: {annotations: {*min : "1"}}}
    expect: {denied: [limits-ceiling], warned: [limits-ceiling, replicas-ceiling], says: [min size 400 would let]}

  - name: a stored min above the ceiling is lowered
    settings: *ceiling
    object: {<<: *md, metadata: {annotations: {*min : "40", *max : "500"}}, spec: {replicas: 400}}
    before: {metadata: {annotations: {*min : "400"}}}
    expect: {warned: [limits-ceiling, replicas-ceiling]}

  - name: an entry's min is above the ceiling, and its max is left to the class
    settings: *ceiling
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {*min : "400"}}}]}}}}
    expect: {denied: [limits-ceiling]}

  - name: max is lowered past the floor, over a stored min
    settings: &floor {limits: {minNodes: 3}}
    object: {<<: *md, metadata: {annotations: {*min : "1", *max : "2"}}}
    before: {metadata: {annotations: {*max : "9"}}}
    expect: {denied: [limits-floor], warned: [limits-floor], says: [max size 2 would]}

  - name: an entry's max is below the floor, and its min is left to the class
    settings: *floor
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {*max : "2"}}}]}}}}
    expect: {denied: [limits-floor]}

  - name: a group leaves the pool whose override allowed its max
    settings: {limits: {maxNodes: 10}, overrides: [{match: {pools: [gpu]}, limits: {maxNodes: 200}}]}
    object: &large {<<: *md, metadata: {annotations: {*min : "1", *max : "200"}}}
    before: &in-gpu {metadata: {labels: {topology.cluster.x-k8s.io/deployment-name: gpu}}}
    expect: {denied: [limits-ceiling]}

  - name: a group leaves the pool where the rule only warned
    settings: {limits: {maxNodes: 10}, overrides: [{match: {pools: [gpu]}, rules: {limits-ceiling: warn}}]}
    object: *large
    before: *in-gpu
    expect: {denied: [limits-ceiling]}

  - name: a group leaves the cluster where nothing was enforced
    settings: {limits: {maxNodes: 10}, overrides: [{match: {clusters: [dev]}, enforce: false}]}
    object: *large
    before: {metadata: {labels: {cluster.x-k8s.io/cluster-name: dev}}}
    expect: {denied: [limits-ceiling]}

  - name: a fault under both pools stays old
    settings: {limits: {maxNodes: 10}, overrides: [{match: {pools: [gpu]}, limits: {maxNodes: 20}}]}
    object: *large
    before: *in-gpu
    expect: {warned: [limits-ceiling], says: [already stored]}

  - name: a MachineSet that is orphaned is not held up
    settings: {limits: {maxNodes: 10}, overrides: [{match: {pools: [gpu]}, limits: {maxNodes: 200}}]}
    object: {<<: *ms, metadata: {labels: {cluster.x-k8s.io/deployment-name: gpu}, annotations: {*min : "1", *max : "200"}}}
    before: &owned {metadata: {ownerReferences: [{kind: MachineDeployment}]}}
    expect: {warned: [limits-ceiling]}

  - name: a MachineSet that claims an owner is scaled
    settings: {lookups: true, exempt: {copies: false}, limits: {maxNodes: 30}, rules: {replicas-ceiling: deny}}
    object: &scale {apiVersion: autoscaling/v1, kind: Scale, spec: {replicas: 400}}
    before: {spec: {replicas: 2}}
    request: &of-machine-set {subResource: scale, resource: {group: cluster.x-k8s.io, version: v1beta2, resource: machinesets}}
    lookups: &claimed [{get: [cluster.x-k8s.io/v1beta2, MachineSet, default, workers], returns: {<<: [*ms, *owned]}}]
    expect: {denied: [replicas-ceiling]}

  - name: an extra controller scales its copy
    settings: {lookups: true, exempt: {copies: false, extraControllers: [developer]}, limits: {maxNodes: 30}}
    object: *scale
    before: {spec: {replicas: 2}}
    request: *of-machine-set
    lookups: *claimed

  - name: an extra controller leaves the default ones exempt
    settings: {limits: {maxNodes: 10}, exempt: {extraControllers: [developer]}}
    object: *large
    request: *controller
    expect: {warned: [limits-ceiling], says: [exempt account]}

  - name: a control plane inherits a denied label
    settings: &denied {lookups: true, nodeLabels: {deniedDomains: [pci.example.com]}}
    object: {<<: *cluster, spec: {topology: {classRef: {name: standard}}}}
    lookups: &pci-class
      - get: &get-class [cluster.x-k8s.io/v1beta2, ClusterClass, default, standard]
        returns: {<<: *class, spec: {controlPlane: {metadata: {labels: {pci.example.com/zone: a}}}}}
    expect: {denied: [label-domain-denied], says: ['controlPlane.metadata.labels[pci.example.com/zone] (from its class)']}

  - name: a stored Cluster that inherits it can be edited
    settings: *denied
    object: {<<: *cluster, spec: {topology: {classRef: {name: standard}, version: v1.34.0}}}
    before: {spec: {topology: {version: v1.33.0}}}
    lookups: *pci-class
    expect: {warned: [label-domain-denied]}

  - name: a patch that cannot be read does not hide the class's limits
    settings: {lookups: true}
    object: &min-five
      <<: *cluster
      spec:
        topology:
          classRef: {name: standard}
          workers: {machineDeployments: [{name: general, class: worker, metadata: {annotations: {*min : "5"}}}]}
    lookups:
      - get: *get-class
        returns:
          <<: *class
          spec:
            workers: {machineDeployments: [&up-to-three {class: worker, metadata: {annotations: {*min : "1", *max : "3"}}}]}
            patches:
              - name: talos
                definitions:
                  - selector: {apiVersion: bootstrap.cluster.x-k8s.io/v1alpha3, kind: TalosConfigTemplate}
                    jsonPatches: [{op: add, path: /spec/template/spec/strategicPatches, value: ["machine: [unclosed\n"]}]
    expect: {denied: [limits-invalid]}

  - name: nor does a fault in a worker class that is not used
    settings: {lookups: true}
    object: *min-five
    lookups:
      - get: *get-class
        returns: {<<: *class, spec: {workers: {machineDeployments: [{class: other, metadata: {labels: {a: 1}}}, *up-to-three]}}}
    expect: {denied: [limits-invalid]}

  - name: a class drops the min that kept its Clusters above the floor
    settings: {limits: {minNodes: 2}, rules: {limits-removed: deny}}
    object: {<<: *class, spec: {workers: {machineDeployments: [{class: worker, metadata: {annotations: {*max : "6"}}}]}}}
    before: &both {spec: {workers: {machineDeployments: [{class: worker, metadata: {annotations: *two-to-six}}]}}}
    expect: {warned: [limits-removed], says: [each group that inherits it falls below its floor (limits.minNodes)]}

  - name: a class drops its max
    object: {<<: *class, spec: {workers: {machineDeployments: [{class: worker, metadata: {annotations: {*min : "2"}}}]}}}
    before: *both
    expect: {warned: [limits-removed], says: [can stop all autoscaling]}

  - name: an entry trades its count for a max alone
    settings: {rules: {replicas-shrunk: deny}}
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {*max : "20"}}}]}}}}
    before: &nine {spec: {topology: {workers: {machineDeployments: [{name: a, replicas: 9}]}}}}
    expect: {warned: [replicas-shrunk], says: ['from 9 to 1, unless its class has a min']}

  - name: an entry trades its count for a min of 0 alone
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {*min : "0"}}}]}}}}
    before: *nine
    expect: {warned: [replicas-shrunk], says: [unless its class has a max]}

  - name: a count is lowered to max, as the settings ask
    settings: {replicas: {lowerToMax: true}, rules: {replicas-shrunk: deny}}
    object: {<<: *md, metadata: {annotations: {*min : "1", *max : "3"}, managedFields: *scaled}, spec: {replicas: 20}}
    before: {metadata: {annotations: {*max : "30"}}}
    expect:
      warned: [replicas-shrunk]
      fixed: [replicas-follow-limits]
      changes: {spec: {replicas: 3}}
      says: ['from 20 to 3, and deletes 17 machines']

  - name: a denied label is only in Rancher's note
    settings: {nodeLabels: {deniedDomains: [pci.example.com]}}
    object:
      <<: *md
      spec:
        replicas: 2
        template:
          metadata:
            labels: {rke.cattle.io/rke-machine-pool-name: workers}
            annotations: {rke.cattle.io/labels: '{"pci.example.com/zone":"a"}'}
    expect: {denied: [label-domain-denied]}
