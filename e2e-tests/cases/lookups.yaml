# Lookups of a Cluster's class and of a group's bootstrap config.
cases:
  - name: the class's max and the Cluster's min make a bad pair
    settings: &on {lookups: true}
    object: &min-nine
      <<: *cluster
      spec: {topology: {classRef: {name: base}, workers: {machineDeployments: [{name: a, class: web, metadata: {annotations: {*min : "9"}}}]}}}
    lookups: &found
      - get: &get-class [cluster.x-k8s.io/v1beta2, ClusterClass, default, base]
        returns: &base {<<: *class, spec: {workers: {machineDeployments: [{class: web, metadata: {annotations: *two-to-six}}, {class: bare}]}}}
    expect: {denied: [limits-invalid], says: ["min-size]: min size 9 is above max size 6"]}
  - {name: the same without lookups, object: *min-nine}
  - {name: a class that is not found is silent, settings: *on, object: *min-nine, lookups: [{get: *get-class}]}
  - {name: a failure is one warning, settings: *on, object: *min-nine, lookups: [{get: *get-class, fails: "denied\nby RBAC"}], expect: &failed {warned: [lookup-failed]}}
  - {name: an answer of another kind, settings: *on, object: *min-nine, lookups: [{get: *get-class, returns: [1]}], expect: *failed}
  - name: an odd class
    settings: *on
    object: *min-nine
    lookups: [{get: *get-class, returns: {<<: *class, spec: {workers: 3}}}]
    expect: {<<: *failed, says: [its spec.workers must be a map]}
  - {name: a stored pair is forgiven with one lookup, settings: *on, object: *min-nine, before: {}, lookups: *found, expect: {warned: [limits-invalid]}}
  - name: a change of class is judged against both classes
    settings: *on
    object: *min-nine
    before: {spec: {topology: {classRef: {name: roomy}}}}
    lookups:
      - {get: *get-class, returns: *base}
      - get: [cluster.x-k8s.io/v1beta2, ClusterClass, default, roomy]
        returns: {<<: *class, spec: {workers: {machineDeployments: [{class: web, metadata: {annotations: {*max : "20"}}}]}}}
    expect: {denied: [limits-invalid]}
  - name: when the old class cannot be read, the new one stands in for it
    settings: *on
    object: *min-nine
    before: &from-gone {spec: {topology: {classRef: {name: gone}}}}
    lookups: [{get: *get-class, returns: *base}, {get: &get-gone [cluster.x-k8s.io/v1beta2, ClusterClass, default, gone], fails: timeout}]
    expect: {warned: [limits-invalid]}
  - name: a class that does not exist gave no limits, so the fault is new
    settings: *on
    object: *min-nine
    before: *from-gone
    lookups: [{get: *get-class, returns: *base}, {get: *get-gone}]
    expect: {denied: [limits-invalid]}
  - name: a host's backtrace is left out
    settings: *on
    object: *min-nine
    lookups: [{get: *get-class, fails: "forbidden\n\nStack backtrace:\n   0: anyhow::error::<impl anyhow::Error>::msg\n   1: policy_evaluator::callback_handler::kubernetes::client::Client::get_resource\n   2: tokio::runtime::task::harness::Harness<T,S>::poll"}]
    expect: *failed
  - name: the class's limits cut an entry that drops replicas
    settings: *on
    object: {<<: *cluster, spec: {topology: {classRef: {name: base}, workers: {machineDeployments: [{name: a, class: web}]}}}}
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, class: bare, replicas: 9}]}}}}
    lookups: *found
    expect: {warned: [replicas-shrunk], says: [from 9 to 6]}
  - name: merged entries are whole
    settings: *on
    object:
      <<: *cluster
      spec:
        topology:
          classRef: {name: base, namespace: ""}
          workers:
            machineDeployments:
              - {name: pinned, class: web, replicas: 3, metadata: {annotations: {*min : "1"}}}
              - {name: no-max, class: bare, metadata: {annotations: {*min : "1"}}}
              - {name: no-min, class: bare, metadata: {annotations: {*max : "1"}}}
              - {name: unknown-class, class: other, metadata: {annotations: {*min : "1"}}}
            machinePools: [{name: other-kind, class: web, replicas: 3}]
    lookups: *found
    expect: {denied: [replicas-pinned, limits-invalid], warned: [limits-incomplete], says: [Remove replicas; the limits come from the class.]}
  - name: dropping replicas is safe only where the merged entry has both limits
    settings: *on
    object: {<<: *cluster, spec: {topology: {classRef: {name: base}, workers: {machineDeployments: [{name: a, class: web}, {name: b, class: bare, metadata: {annotations: {*max : "9"}}}]}}}}
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, replicas: 5}, {name: b, replicas: 4}]}}}}
    lookups: *found
    expect: {warned: [replicas-shrunk, limits-incomplete], says: [from 4 to 1]}
  - name: a v1beta1 class in another namespace, with one fault overridden and one inherited
    settings: *on
    object:
      <<: *cluster
      apiVersion: cluster.x-k8s.io/v1beta1
      spec: {topology: {class: base, classNamespace: shared, workers: {machinePools: [{name: a, class: web, metadata: {annotations: {*cpu : "4"}}}]}}}
    lookups:
      - get: [cluster.x-k8s.io/v1beta1, ClusterClass, shared, base]
        returns: {<<: *class, spec: {workers: {machinePools: [{class: web, template: {metadata: {annotations: {*cpu : four, *memory : 16GB}}}}]}}}
    expect: {denied: [capacity-invalid], says: ["memory] (from its class)"]}
  - name: a v1beta2 class in another namespace, with an inherited label
    settings: *on
    object: {<<: *cluster, spec: {topology: {classRef: {name: base, namespace: shared}, workers: {machinePools: [{name: a, class: web}]}}}}
    lookups: [{get: [cluster.x-k8s.io/v1beta2, ClusterClass, shared, base], returns: {<<: *class, spec: {workers: {machinePools: [{class: web, metadata: *bad-label}]}}}}]
    expect: {denied: [label-not-synced]}
  - {name: a Cluster with no pool entries needs no class, settings: *on, object: {<<: *cluster, spec: {topology: {classRef: {name: base}}}}}

  - name: only the join configuration counts, the template wins, and taints are opt-in
    settings: *on
    object: &group
      <<: *md
      metadata: {annotations: *from-zero}
      spec: {replicas: 0, template: {metadata: {labels: {node.cluster.x-k8s.io/a: top}}, spec: {bootstrap: *bootstrap}}}
    lookups:
      - get: *get-bootstrap
        returns: &config
          <<: *kct
          spec:
            template:
              spec:
                initConfiguration: {nodeRegistration: {kubeletExtraArgs: {node-labels: first=yes}}}
                joinConfiguration:
                  nodeRegistration:
                    kubeletExtraArgs: {node-labels: "node.cluster.x-k8s.io/a=low,id={{ id }},k8s.io/refused=a"}
                    taints: [{key: gpu, effect: NoSchedule}, {key: node.cluster.x-k8s.io/uninitialized, effect: NoSchedule}]
    expect: &labels-only
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : node.cluster.x-k8s.io/a=top, *marker : '{"version":1,"labels":{"value":"node.cluster.x-k8s.io/a=top","lookedUp":"node.cluster.x-k8s.io/a=low"}}'}}}
  - name: v1beta1 is tried next
    settings: *on
    object: *group
    lookups: [{get: *get-bootstrap, fails: Cannot find resource bootstrap.cluster.x-k8s.io/v1beta2/KubeadmConfigTemplate}, {get: *get-old-bootstrap, returns: *config}]
    expect: *labels-only
  - name: not found in one version outweighs a failure in the other
    settings: *on
    object: &plain {<<: *group, spec: {replicas: 0, template: {spec: {bootstrap: *bootstrap}}}}
    lookups: [{get: *get-bootstrap}, {get: *get-old-bootstrap, fails: not permitted}]
  - name: a v1beta1 reference names its version, and RKE2's taints are predicted on request
    settings: {lookups: true, scaleFromZero: {bootstrapTaints: true}}
    object: {<<: *group, spec: {replicas: 0, template: {spec: {bootstrap: {configRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: RKE2Config, name: boot}}}}}}
    lookups:
      - get: &get-rke2 [bootstrap.cluster.x-k8s.io/v1beta1, RKE2Config, default, boot]
        returns: {<<: *rke2, spec: {agentConfig: {nodeTaints: ["gpu:NoSchedule", "node.kubernetes.io/not-ready:NoExecute"]}}}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*taints : "gpu:NoSchedule", *marker : '{"version":1,"taints":{"value":"gpu:NoSchedule","lookedUp":"gpu:NoSchedule"}}'}}}
  - name: an odd config loses no entry
    edit: {}
    lookups: [{get: *get-rke2, returns: {<<: *rke2, spec: {agentConfig: {nodeTaints: none}}}}]
    expect: *failed
  - name: remembered taints go when they are no longer asked for
    settings: *on
    edit: {}
    lookups: [{get: *get-rke2}]
    expect: {fixed: [scale-from-zero-sync], changes: {metadata: {annotations: {*taints : null, *marker : null}}}}
  - name: a restored group keeps its entries until its config arrives
    settings: *on
    object: {<<: *plain, metadata: {annotations: {<<: *from-zero, *labels : a=b, *marker : '{"version":1,"labels":{"value":"a=b","lookedUp":"a=b"}}'}}}
    lookups: [{get: *get-bootstrap}, {get: *get-old-bootstrap}]
  - {name: a group that never reaches zero needs no config, settings: *on, object: {<<: *md, metadata: {annotations: *two-to-six}, spec: {replicas: 2, template: {spec: {bootstrap: *bootstrap}}}}}
  - {name: nor do ignored rules, settings: {lookups: true, rules: {scale-from-zero-sync: ignore, scale-from-zero-stale: ignore}}, object: *plain}
  - {name: an unknown provider is not read, settings: *on, object: {<<: *group, spec: {replicas: 0, template: {spec: {bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: OtherConfigTemplate, name: a}}}}}}}
  - {name: nor is a kind that is no bootstrap config, settings: *on, object: {<<: *group, spec: {replicas: 0, template: {spec: {bootstrap: {configRef: {apiGroup: apps, kind: Deployment, name: a}}}}}}}
