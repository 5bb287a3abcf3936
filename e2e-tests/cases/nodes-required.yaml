cases:
  - name: a NodePool that may launch on-demand Nodes
    settings: &spot {nodes: {require: [{key: &type karpenter.sh/capacity-type, operator: In, values: [spot]}]}}
    object: &mixed {<<: *nodepool, spec: {template: {spec: {requirements: [{key: *type, operator: In, values: [spot, on-demand]}]}}}}
    expect: &denied {denied: [nodes-required]}
  - {name: spot only, settings: *spot, object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: *type, operator: In, values: [spot]}]}}}}}
  - {name: a label narrows it too, settings: *spot, object: {<<: *nodepool, spec: {template: {metadata: {labels: {*type : spot}}}}}}
  - {name: no requirement allows any type, settings: *spot, object: *nodepool, expect: *denied}
  - name: on AWS, all but on-demand includes reserved
    settings: *spot
    object: {<<: *nodepool, spec: {template: {spec: {<<: *on-ec2, requirements: [&not-on-demand {key: *type, operator: NotIn, values: [on-demand]}]}}}}
    expect: {<<: *denied, says: ['can have "reserved"']}
  - {name: on Azure it is spot, settings: *spot, object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: a}, requirements: [*not-on-demand]}}}}}
  - name: a requirement that leaves no spot is replaced
    settings: *spot
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: *type, operator: In, values: [on-demand]}]}}}}
    expect: {<<: *denied, says: [Remove each requirement]}
  - name: an old name of the zone
    settings: &zones {nodes: {require: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}]}}
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: failure-domain.beta.kubernetes.io/zone, operator: In, values: [a]}]}}}}
  - name: metal is not ruled out
    settings: &no-metal {nodes: {require: [{key: &size karpenter.k8s.aws/instance-size, operator: NotIn, values: [metal]}]}}
    object: {<<: *nodepool, spec: {template: {spec: {<<: *on-ec2, requirements: [{key: *size, operator: NotIn, values: [nano]}]}}}}
    expect: {<<: *denied, saysNot: [Remove]}
  - {name: a list without metal, settings: *no-metal, object: {<<: *nodepool, spec: {template: {spec: {<<: *on-ec2, requirements: [{key: *size, operator: In, values: [large]}]}}}}}
  - {name: another cloud has no such label, settings: *no-metal, object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: a}}}}}}
  - name: a bound within the setting's
    settings: &small {nodes: {require: [{key: &cpus karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["17"]}]}}
    object: {<<: *nodepool, spec: {template: {spec: {<<: *on-ec2, requirements: [{key: *cpus, operator: Lte, values: ["16"]}]}}}}
  - {name: and one past it, settings: *small, object: {<<: *nodepool, spec: {template: {spec: {<<: *on-ec2, requirements: [{key: *cpus, operator: Lte, values: ["17"]}]}}}}, expect: *denied}
  - name: a NodeClass that is not approved
    settings: &approved {nodes: {require: [{key: karpenter.k8s.aws/ec2nodeclass, operator: In, values: [hardened]}]}}
    object: {<<: *nodepool, spec: {template: {spec: *on-ec2}}}
    expect: {<<: *denied, says: ['Set {name: "hardened"} in spec.template.spec.nodeClassRef.']}
  - {name: a label cannot claim it, settings: *approved, object: {<<: *nodepool, spec: {template: {metadata: {labels: {karpenter.k8s.aws/ec2nodeclass: hardened}}, spec: *on-ec2}}}, expect: *denied}
  - {name: the approved one, settings: *approved, object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: hardened}}}}}}
  - name: a NodePool with no cost label
    settings: &cost {nodes: {require: [{key: &cost-key example.com/cost, operator: Exists}]}}
    object: *nodepool
    expect: {<<: *denied, says: [lack the label, 'Add {example.com/cost: "CHANGE-ME"} to spec.template.metadata.labels.']}
  - {name: a requirement becomes a label, settings: *cost, object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: *cost-key, operator: Exists}]}}}}}
  - {name: but NotIn lets a pod ask for none, settings: *cost, object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: *cost-key, operator: Exists}, {key: *cost-key, operator: NotIn, values: [a]}]}}}}, expect: *denied}
  - {name: a stored pool, settings: *spot, object: *mixed, before: {}, expect: &stored {warned: [nodes-required], says: [Not denied]}}
  - {name: narrowing it passes, settings: *spot, object: *mixed, before: {spec: {template: {spec: {requirements: []}}}}, expect: *stored}
  - {name: widening it does not, settings: *spot, object: *mixed, before: {spec: {template: {spec: {requirements: [{key: *type, operator: In, values: [spot, reserved]}]}}}}, expect: *denied}
  - {name: an override replaces the list, settings: {<<: *spot, overrides: [{match: {pools: [workers]}, nodes: {require: []}}]}, object: *mixed}

  - name: a synced label on the machine template
    settings: &team {nodes: {require: &teams [{key: &team-key node.cluster.x-k8s.io/team, operator: In, values: [web, ml]}]}}
    object: {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {*team-key : web}}}}}
  - {name: another value, settings: *team, object: &of-data {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {*team-key : data}}}}}, expect: {<<: *denied, says: ['Change node.cluster.x-k8s.io/team to "ml"']}}
  - {name: a stored value, settings: *team, object: *of-data, before: {spec: {replicas: 1}}, expect: *stored}
  - {name: one wrong value for another, settings: *team, object: *of-data, before: {spec: {template: {metadata: {labels: {*team-key : ops}}}}}, expect: *denied}
  - name: a label that stays on the Machine
    settings: *cost
    object: {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {*cost-key : a}}, spec: {bootstrap: *bootstrap}}}}
    expect: {<<: *denied, says: [stays on the Machine, "with lookups: true", --additional-sync-machine-labels]}
  - {name: unless Cluster API syncs it, settings: {<<: *cost, nodeLabels: {additionalSyncMachineLabels: [^example]}}, object: {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {*cost-key : a}}}}}}
  - name: without lookups the remedy names both ways
    settings: *team
    object: &booted {<<: *md, spec: {replicas: 2, template: {spec: {bootstrap: *bootstrap}}}}
    expect: {<<: *denied, says: [to spec.template.metadata.labels. Or add, 'of KubeadmConfigTemplate "boot", with lookups: true']}
  - name: with lookups, kubelet's label counts
    settings: &cost-looked-up {<<: *cost, lookups: true}
    object: *booted
    lookups: [&with-cost {get: *get-bootstrap, returns: &config {<<: *kct, spec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: node-labels, value: example.com/cost=a}]}}}}}}}]
  - {name: a config that lacks it, settings: *cost-looked-up, object: *booted, lookups: [&bare {get: *get-bootstrap, returns: *kct}], expect: *denied}
  - {name: a stored group on such a config, settings: *cost-looked-up, object: *booted, before: {spec: {replicas: 1}}, lookups: [*bare], expect: *stored}
  - name: a config that does not exist shows nothing
    settings: *cost-looked-up
    object: *booted
    lookups: &missing [{get: *get-bootstrap}, {get: *get-old-bootstrap}]
    expect: {<<: *denied, says: [was not found, Create that first.]}
  - {name: a dry run may come before it, settings: *cost-looked-up, object: *booted, request: {dryRun: true}, lookups: *missing, expect: &unchecked {warned: [nodes-required], says: [was not checked]}}
  - name: a failed lookup is no denial
    settings: *cost-looked-up
    object: *booted
    lookups: [{get: *get-bootstrap, fails: forbidden}, {get: *get-old-bootstrap, fails: forbidden}]
    expect: {warned: [nodes-required, lookup-failed]}
  - {name: a controller waits for no lookup, settings: *cost-looked-up, object: *booted, request: *controller}
  - {name: only the cloud decides the zone, settings: *zones, object: *booted, expect: {<<: *unchecked, says: [only the cloud decides it]}}
  - {name: or whether a machine is spot, settings: *spot, object: *booted, expect: *unchecked}
  - name: a value that is filled in at boot
    settings: {nodes: {require: [{key: *cost-key, operator: In, values: [a]}]}, lookups: true}
    object: *booted
    lookups: [{get: *get-bootstrap, returns: {<<: *kct, spec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: node-labels, value: "example.com/cost={{ ds.meta_data.tag }}"}]}}}}}}}]
    expect: *unchecked
  - {name: an unread config may set what is ruled out, settings: &no-cost {nodes: {require: [{key: *cost-key, operator: DoesNotExist}]}}, object: *booted, expect: *unchecked}
  - {name: a config that was read does, settings: {<<: *no-cost, lookups: true}, object: *booted, lookups: [*with-cost], expect: {<<: *denied, says: [Remove example.com/cost from]}}
  - {name: kubelet cannot set a restricted label, settings: {nodes: {require: [{key: node-restriction.kubernetes.io/trusted, operator: DoesNotExist}]}}, object: *booted}
  - name: a managed pool has no Machines to carry a label
    settings: {<<: *team, lookups: true}
    object: {<<: *mp, spec: {replicas: 2, template: {metadata: {labels: {*team-key : web}}, spec: *on-eks}}}
    lookups: [{get: *get-eks, returns: *eks-pool}]
    expect: {<<: *denied, warned: [label-misplaced], says: ['to spec.labels of AWSManagedMachinePool "pool"']}

  - {name: a config need not give the label, settings: *cost-looked-up, object: *kct}
  - {name: but may not lose it, settings: *cost-looked-up, object: *kct, before: *config, expect: {<<: *denied, says: [this takes example.com/cost=a]}}
  - {name: unless it never counted, settings: *cost, object: *kct, before: *config}
  - {name: nor set what is ruled out, settings: *no-cost, object: *config, expect: *denied}
  - {name: unless some groups may have that, settings: {<<: *no-cost, overrides: [{match: {pools: [a]}, nodes: {require: []}}]}, object: *config}

  - name: a pool entry inherits the label
    settings: *team
    object: &shop {<<: *cluster, spec: {topology: {classRef: {name: standard}, workers: {machineDeployments: [{name: web, class: worker, replicas: 1}]}}}}
    lookups: [{get: *get-class, returns: &labelling {<<: *class, spec: {workers: {machineDeployments: [{class: worker, metadata: {labels: {*team-key : web}}}]}}}}]
  - {name: a class that lacks it, settings: *team, object: *shop, lookups: [{get: *get-class, returns: &plain {<<: *class, spec: {workers: {machineDeployments: [{class: worker}]}}}}], expect: {<<: *denied, says: ["to this entry's metadata.labels"]}}
  - {name: a class that does not exist, settings: *team, object: *shop, lookups: [{get: *get-class}], expect: {<<: *denied, says: ['ClusterClass "standard" was not found']}}
  - {name: a class need not give it, settings: *team, object: *plain}
  - {name: but may not lose it either, settings: *team, object: *plain, before: *labelling, expect: *denied}
  - name: a class's patch writes it from a variable
    settings: *cost-looked-up
    object: &charged {<<: *cluster, spec: {topology: {classRef: {name: standard}, variables: [{name: labels, value: example.com/cost=b}], workers: {machineDeployments: [{name: web, class: worker, replicas: 1}]}}}}
    lookups: &patching
      - get: *get-class
        returns:
          <<: *class
          spec:
            workers: &on-boot {machineDeployments: [{class: worker, bootstrap: {templateRef: {<<: *kct, name: boot}}}]}
            patches:
              - name: labels
                definitions:
                  - selector: {<<: *kct, matchResources: {machineDeploymentClass: {names: [worker]}}}
                    jsonPatches: [{op: replace, path: /spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs/0/value, valueFrom: {variable: labels}}]
      - *with-cost
  - name: or replaces the template's own
    edit: {spec: {topology: {variables: [{name: labels, value: disk=ssd}]}}}
    lookups: *patching
    expect: {<<: *denied, says: ['patch "labels" also writes']}
  - name: an external patch may do either
    settings: *cost-looked-up
    object: *charged
    lookups: [{get: *get-class, returns: {<<: *class, spec: {workers: *on-boot, patches: [{name: outside, external: {generatePatchesExtension: a}}]}}}, *with-cost]
    expect: {<<: *unchecked, says: [is external]}
