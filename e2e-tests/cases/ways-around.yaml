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
    settings: {lookups: true, limits: {maxNodes: 30}}
    object: &to-400 {<<: *scale, spec: {replicas: 400}}
    before: {spec: {replicas: 2}}
    request: &of-machine-set {subResource: scale, resource: {group: cluster.x-k8s.io, version: v1beta2, resource: machinesets}}
    lookups: &claimed [{get: [cluster.x-k8s.io/v1beta2, MachineSet, default, workers], returns: {<<: [*ms, *owned]}}]
    expect: {denied: [replicas-ceiling]}

  - name: an extra controller scales its copy
    settings: {lookups: true, exempt: {copies: false, extraControllers: [developer]}, limits: {maxNodes: 30}}
    object: *to-400
    before: {spec: {replicas: 2}}
    request: *of-machine-set
    lookups: *claimed

  - name: a MachineSet claims an owner, under a ceiling
    settings: *ceiling
    object: &claiming {<<: [*ms, *owned], spec: {replicas: 500, template: {metadata: {labels: {node-restriction.kubernetes.io/pci: "true"}}}}}
    expect: {denied: [replicas-ceiling], saysNot: [extraControllers]}
  - {name: under a list of domains, settings: {nodeLabels: {deniedDomains: [node-restriction.kubernetes.io]}}, object: *claiming, expect: {denied: [label-domain-denied]}}
  - {name: under an override's ceiling, settings: {overrides: [{match: {namespaces: [default]}, limits: {maxNodes: 30}}]}, object: *claiming, expect: &too-many {denied: [replicas-ceiling]}}
  - {name: also one for its pool, settings: {overrides: [{match: {pools: [workers]}, limits: {maxNodes: 30}}]}, object: *claiming, expect: *too-many}
  - {name: under a freeze, settings: {rules: {machines-replaced: deny, replicas-shrunk: deny}}, object: *claiming, before: {spec: {replicas: 501}}, expect: {denied: [replicas-shrunk]}}
  - {name: with none of them it is believed, settings: {rules: {label-not-synced: deny}}, object: &faulty-copy {<<: [*ms, *owned], spec: {template: {metadata: *bad-label}}}}
  - {name: an override that lifts a bound sets none, settings: {overrides: [{match: {pools: [a]}, limits: {maxNodes: null}, nodeLabels: {deniedDomains: []}}]}, object: *faulty-copy}
  - {name: copies can be exempt on purpose, settings: {<<: *ceiling, exempt: {copies: true}}, object: *claiming}
  - {name: a controller's copy passes in silence, settings: *ceiling, object: *claiming, request: *controller}
  - {name: and an audit reports no fault again for each copy, settings: *ceiling, object: *claiming, request: {userInfo: {username: null}, resource: {resource: MachineSet}}}
  - name: an account that may be a controller's is told where to be listed
    settings: *ceiling
    object: *claiming
    request: {userInfo: {username: "system:serviceaccount:platform:capi"}}
    expect: {<<: *too-many, says: [add it to exempt.extraControllers]}
  - name: a move creates an owned MachineSet
    settings: &required {limits: {required: true}}
    object: &hidden {<<: *ms, metadata: {ownerReferences: [{kind: MachineDeployment}], annotations: *two-to-six}}
    expect: {warned: [limits-required], says: [rests on its owner]}
  - {name: but not one without limits, settings: *required, object: {<<: [*ms, *owned]}, expect: &not-autoscaled {denied: [limits-required]}}
  - {name: an owner is claimed to hide a MachineSet from the autoscaler, settings: *required, object: *hidden, before: {metadata: {ownerReferences: null}}, expect: *not-autoscaled}
  - {name: a real copy can be edited, settings: *required, object: *hidden, before: {}}
  - name: only a MachinePool can be scaled by a cloud
    settings: *required
    object: {<<: *md, metadata: {annotations: {cluster.x-k8s.io/replicas-managed-by: someone}}}
    expect: *not-autoscaled
  - name: a class drops the limits that its Clusters need
    settings: *required
    object: {<<: *class, spec: {workers: {machineDeployments: [{class: worker}]}}}
    before: {spec: {workers: {machineDeployments: [{class: worker, metadata: {annotations: *two-to-six}}]}}}
    expect: {<<: *not-autoscaled, warned: [limits-removed]}

  - name: a count lies below the floor, and its limits do not
    settings: &two {limits: {minNodes: 2}, rules: {replicas-outside-limits: ignore}}
    object: &emptied {<<: *md, metadata: {annotations: *two-to-six}, spec: {replicas: 0}}
    expect: &below {denied: [limits-floor], says: [0 is below this group's floor, Use 2 or higher]}
  - name: so does a scale
    settings: &two-looking {<<: *two, lookups: true}
    object: *scale
    before: {spec: {replicas: 2}}
    request: *of-group
    lookups: [{get: *get-scaled-group, returns: *emptied}]
    expect: *below
  - name: the autoscaler may use a stored min
    settings: *two-looking
    object: *scale
    before: {spec: {replicas: 2}}
    request: *of-group
    lookups: [{get: *get-scaled-group, returns: {<<: *md, metadata: {annotations: *from-zero}}}]
    expect: {warned: [limits-floor], says: [already stored]}
  - {name: and raising that min is not held up by the count, settings: *two, object: *emptied, before: {metadata: {annotations: {*min : "0"}}}, expect: {warned: [limits-floor]}}

  - name: an extra controller leaves the default ones exempt
    settings: {limits: {maxNodes: 10}, exempt: {extraControllers: [developer]}}
    object: *large
    request: *controller
    expect: {warned: [limits-ceiling], says: [exempt account]}

  - name: a control plane inherits a denied label
    settings: &denied {nodeLabels: {deniedDomains: [pci.example.com], additionalSyncMachineLabels: [^pci]}}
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
    expect: {denied: [limits-floor], warned: [limits-removed], says: [each group that inherits it falls below its floor (limits.minNodes)]}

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

  - name: a new group pretends that it is being deleted
    settings: *ceiling
    object: {<<: *md, metadata: &going {deletionTimestamp: "2026-01-01T00:00:00Z"}, spec: {replicas: 500}}
    expect: {denied: [replicas-ceiling]}

  - name: so does a Scale
    settings: *ceiling
    object: {<<: *scale, metadata: *going, spec: {replicas: 500}}
    before: {metadata: {deletionTimestamp: null}, spec: {replicas: 2}}
    request: *of-group
    expect: {denied: [replicas-ceiling]}
