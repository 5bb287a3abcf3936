cases:
  - name: a change freeze refuses a new version
    settings: &freeze {overrides: [{match: {namespaces: [default]}, rules: {machines-replaced: deny}}]}
    object: &upgraded {<<: *md, spec: {replicas: 2, template: {spec: {version: v1.34.2}}}}
    before: &older {spec: {template: {spec: {version: v1.34.1}}}}
    expect: &denied {denied: [machines-replaced], says: ["replaces machines"]}
  - name: labels, taints and the count change in place
    settings: *freeze
    object: {<<: *md, spec: {replicas: 3, template: {metadata: {labels: {node-role.kubernetes.io/web: ""}}, spec: {version: 1.34.1}}}}
    before: {spec: {replicas: 2, template: {metadata: null, spec: {version: v1.34.1}}}}
  - {name: it is off by default, object: *upgraded, before: *older}
  - {name: a new group replaces nothing, settings: *freeze, object: *upgraded}
  - {name: nor does an empty one, settings: *freeze, object: *upgraded, before: {spec: {replicas: 0, template: {spec: {version: v1.34.1}}}}}
  - {name: nor a MachineSet, settings: *freeze, object: {<<: *upgraded, kind: MachineSet}, before: *older}
  - {name: a MachinePool's version, settings: *freeze, object: {<<: *upgraded, kind: MachinePool}, before: *older, expect: *denied}
  - {name: a controller is only warned, settings: *freeze, request: *controller, object: *upgraded, before: *older, expect: {warned: [machines-replaced]}}
  - name: a topology's label is nobody's excuse
    settings: *freeze
    object: {<<: *upgraded, metadata: {labels: {topology.cluster.x-k8s.io/owned: ""}}}
    before: *older
    expect: *denied
  - name: under OnDelete they are replaced later
    settings: *freeze
    object: {<<: *md, spec: {replicas: 2, rollout: {strategy: {type: OnDelete}}, template: {spec: {version: v1.34.2}}}}
    before: *older
    expect: &in-doubt {denied: [machines-replaced], says: [may replace machines, A freeze refuses a doubt too]}
  - name: another template
    settings: *freeze
    object: &booted {<<: *md, spec: {replicas: 2, template: {spec: {bootstrap: *bootstrap}}}}
    before: {spec: {template: {spec: {bootstrap: {configRef: {name: old}}}}}}
    expect: {<<: *denied, says: [spec.template.spec.bootstrap.configRef, changes from "old" to "boot"]}
  - name: the same template in another API version
    settings: *freeze
    object: *booted
    before: {spec: {template: {spec: {bootstrap: {configRef: {apiGroup: null, apiVersion: bootstrap.cluster.x-k8s.io/v1beta1}}}}}}
  - {name: a failure domain, settings: *freeze, object: {<<: *md, spec: {replicas: 2, template: {spec: {failureDomain: b}}}}, before: {spec: {template: {spec: {failureDomain: null}}}}, expect: *denied}
  - {name: a restart, settings: *freeze, object: {<<: *md, spec: {replicas: 2, rollout: {after: "2026-01-01T00:00:00Z"}}}, before: {spec: {rollout: null}}, expect: *denied}
  - {name: a topology's version, settings: *freeze, object: {<<: *cluster, spec: {topology: {version: v1.34.2}}}, before: {spec: {topology: {version: v1.34.1}}}, expect: *denied}
  - name: an entry's failure domain
    settings: *freeze
    object: &entry {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, class: small, failureDomain: b}]}}}}
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, class: small, failureDomain: c}]}}}}
    expect: {<<: *denied, says: ["machineDeployments[a].failureDomain"]}
  - name: an entry's class may have the same templates
    settings: *freeze
    object: *entry
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, class: large, failureDomain: b}]}}}}
    expect: {<<: *in-doubt, says: [may replace machines]}
  - name: a variable may be one that no patch uses
    settings: *freeze
    object: {<<: *cluster, spec: {topology: {variables: [{name: disk, value: {size: 2}}]}}}
    before: {spec: {topology: {variables: [{name: disk, value: {size: 1}}]}}}
    expect: *in-doubt
  - name: a class's worker gets another template
    settings: *freeze
    object: {<<: *class, spec: {workers: {machineDeployments: [{class: a, infrastructure: {templateRef: {name: new}}}]}}}
    before: {spec: {workers: {machineDeployments: [{class: a, infrastructure: {templateRef: {name: old}}}]}}}
    expect: *in-doubt
  - name: a class's bootstrap template is edited
    settings: *freeze
    object: {<<: *kct, metadata: {ownerReferences: [{kind: ClusterClass}]}, spec: &commands {template: {spec: {preKubeadmCommands: [a]}}}}
    before: &no-commands {spec: {template: {spec: {preKubeadmCommands: null}}}}
    expect: *denied
  - {name: any other reaches only later machines, settings: *freeze, object: {<<: *kct, spec: *commands}, before: *no-commands}
  - name: a control plane's kubeadm config
    settings: *freeze
    object: &plane
      <<: *kcp
      spec: {machineTemplate: {spec: {infrastructureRef: {name: a}}}, kubeadmConfigSpec: {ntp: {servers: [a]}, clusterConfiguration: {dns: {imageTag: v2}}}}
    before: {spec: {kubeadmConfigSpec: {ntp: {servers: [b]}}}}
    expect: *denied
  - {name: but not its DNS, settings: *freeze, object: *plane, before: {spec: {kubeadmConfigSpec: {clusterConfiguration: {dns: {imageTag: v1}}}}}}
  - name: a freeze by namespace does not reach a NodePool, which has none
    settings: *freeze
    request: {namespace: ""}
    object: &labelled {<<: *nodepool, spec: {template: {metadata: {labels: {team: a}}, spec: {expireAfter: 43200m}}}}
    before: &unlabelled {spec: {template: {metadata: {labels: {team: null}}}}}
  - {name: with the rule on for every namespace, settings: &all {rules: {machines-replaced: deny}}, object: *labelled, before: *unlabelled, expect: *denied}
  - {name: the default expiry spelled out, settings: *all, object: *labelled, before: {spec: {template: {spec: {expireAfter: null}}}}}
  - name: zones are narrowed
    settings: *all
    object: &zoned {<<: *nodepool, spec: {template: {spec: {requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}]}}}}
    before: {spec: {template: {spec: {requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b, c]}]}}}}
    expect: {<<: *denied, says: [allows fewer values]}
  - {name: or widened, settings: *all, object: *zoned, before: {spec: {template: {spec: {requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}]}}}}}
  - {name: an empty static pool has none to replace, settings: *all, object: {<<: *nodepool, spec: {replicas: 0, template: {metadata: {labels: {team: a}}}}}, before: *unlabelled}
  - {name: a label is not quoted as the whole field, settings: *all, object: *labelled, before: *unlabelled, expect: {<<: *denied, says: ["labels: this changes, which"]}}
  - {name: a template that a Cluster owns is no class's, settings: *freeze, object: {<<: *kct, metadata: {ownerReferences: [{kind: Cluster}]}, spec: *commands}, before: *no-commands}
  - name: a class's control plane template may be unused
    settings: *freeze
    object: {<<: *kcpt, metadata: {ownerReferences: [{kind: ClusterClass}]}, spec: {template: {spec: {kubeadmConfigSpec: {ntp: {servers: [a]}}}}}}
    before: {spec: {template: {spec: {kubeadmConfigSpec: {ntp: {servers: [b]}}}}}}
    expect: *in-doubt
  - name: a Cluster is frozen though its own topology labels it
    settings: *freeze
    object: {<<: *cluster, metadata: {labels: {topology.cluster.x-k8s.io/owned: ""}}, spec: {topology: {version: v1.34.2}}}
    before: {spec: {topology: {version: v1.34.1}}}
    expect: *denied
  - {name: a topology that is new, settings: *freeze, object: {<<: *cluster, spec: {topology: {version: v1.34.2}}}, before: {spec: {topology: null}}}
  - {name: another class, settings: *freeze, object: &classed {<<: *cluster, spec: {topology: {classRef: {name: a}}}}, before: {spec: {topology: {classRef: {name: b}}}}, expect: *in-doubt}
  - {name: the same class as v1beta1 names it, settings: *freeze, object: *classed, before: {spec: {topology: {classRef: null, class: a}}}}
  - name: an entry's first failure domain may be its class's
    settings: *freeze
    object: *entry
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, class: small}]}}}}
    expect: {<<: *in-doubt, says: [the class may have the same value]}
  - name: an entry under OnDelete
    settings: *freeze
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, failureDomain: b, rollout: {strategy: {type: OnDelete}}}]}}}}
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, failureDomain: c}]}}}}
    expect: {<<: *in-doubt, says: [OnDelete]}
  - name: a class's workers change places
    settings: *freeze
    object: {<<: *class, spec: {workers: {machineDeployments: [&a {class: a, failureDomain: a}, &b {class: b, failureDomain: b}]}}}
    before: {spec: {workers: {machineDeployments: [*b, *a]}}}
  - name: a Rancher pool gets another machine config
    settings: *freeze
    object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, quantity: 2, machineConfigRef: {name: new}}]}}}
    before: {spec: {rkeConfig: {machinePools: [{name: a, quantity: 2, machineConfigRef: {name: old}}]}}}
    expect: *in-doubt
  - name: as a warning, a doubt points to the plan
    settings: {rules: {machines-replaced: warn}}
    object: *classed
    before: {spec: {topology: {classRef: {name: b}}}}
    expect: {warned: [machines-replaced], says: [Run node-autoscaling-lint --plan]}
  - {name: the end of OnDelete, settings: *freeze, object: *md, before: {spec: {rollout: {strategy: {type: OnDelete}}}}, expect: &waiting {<<: *in-doubt, says: [changes that were waiting]}}
  - {name: the end of a pause in rollouts, settings: *freeze, object: *md, before: {spec: {paused: true}}, expect: *waiting}
  - {name: a pause can begin, settings: *freeze, object: {<<: *md, spec: {replicas: 2, paused: true}}, before: {spec: {paused: null}}}
  - name: the end of a deferred upgrade
    settings: *freeze
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a}]}}}}
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {topology.cluster.x-k8s.io/defer-upgrade: ""}}}]}}}}
    expect: *waiting
  - name: a restart that comes sooner
    settings: *freeze
    object: {<<: *md, spec: {replicas: 2, rollout: {after: "2026-12-31T00:00:00Z"}}}
    before: {spec: {rollout: {after: "2027-06-01T00:00:00Z"}}}
    expect: {<<: *in-doubt, says: [comes sooner]}
  - name: in a cluster a shell variable is plain text
    settings: *freeze
    request: {dryRun: false}
    object: {<<: *kcp, spec: {machineTemplate: {spec: {infrastructureRef: {name: a}}}, kubeadmConfigSpec: {preKubeadmCommands: ["hostname ${FQDN}"]}}}
    before: {spec: {kubeadmConfigSpec: {preKubeadmCommands: ["hostname ${HOST}"]}}}
    expect: {<<: *denied, saysNot: [may replace]}
  - name: a class's template drops its owner as it is edited
    settings: *freeze
    object: {<<: *kct, spec: *commands}
    before: {<<: *no-commands, metadata: &in-class {ownerReferences: [{kind: ClusterClass}]}}
    expect: *denied
  - {name: or before it is, settings: *freeze, object: *kct, before: {metadata: *in-class}, expect: *in-doubt}
  - {name: a topology's own template, settings: *freeze, object: {<<: *kct, metadata: {labels: {topology.cluster.x-k8s.io/owned: ""}}, spec: *commands}, before: *no-commands, expect: *in-doubt}
  - name: a class's control plane gets another template
    settings: *freeze
    object: {<<: *class, spec: {controlPlane: {templateRef: {name: new}}}}
    before: {spec: {controlPlane: {templateRef: {name: old}}}}
    expect: *in-doubt
  - {name: a cloud's pool gets other instances, settings: *freeze, object: &cloud-pool {<<: *asg, spec: {maxSize: 9, awsLaunchTemplate: {instanceType: m7i.large}}}, before: {spec: {awsLaunchTemplate: {instanceType: m6i.large}}}, expect: *in-doubt}
  - {name: or more room, settings: *freeze, object: *cloud-pool, before: {spec: {maxSize: 5, providerIDList: [a]}}}
  - name: the bootstrap config of a MachinePool
    settings: *freeze
    object: {<<: *kc, metadata: {ownerReferences: [{kind: MachinePool}]}, spec: {preKubeadmCommands: [a]}}
    before: {spec: {preKubeadmCommands: null}}
    expect: *in-doubt
