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
  - {name: a controller is only warned, settings: *freeze, request: *controller, object: *upgraded, before: *older, expect: &warned {warned: [machines-replaced]}}
  - name: as is whoever writes a topology's group
    settings: *freeze
    object: {<<: *upgraded, metadata: {labels: {topology.cluster.x-k8s.io/owned: ""}}}
    before: *older
    expect: *warned
  - name: OnDelete replaces nothing yet
    settings: *freeze
    object: {<<: *md, spec: {replicas: 2, rollout: {strategy: {type: OnDelete}}, template: {spec: {version: v1.34.2}}}}
    before: *older
    expect: {<<: *warned, says: [OnDelete]}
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
    expect: {<<: *warned, says: [may replace machines]}
  - name: a variable may be one that no patch uses
    settings: *freeze
    object: {<<: *cluster, spec: {topology: {variables: [{name: disk, value: {size: 2}}]}}}
    before: {spec: {topology: {variables: [{name: disk, value: {size: 1}}]}}}
    expect: *warned
  - name: a class's worker gets another template
    settings: *freeze
    object: {<<: *class, spec: {workers: {machineDeployments: [{class: a, infrastructure: {templateRef: {name: new}}}]}}}
    before: {spec: {workers: {machineDeployments: [{class: a, infrastructure: {templateRef: {name: old}}}]}}}
    expect: *warned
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
    expect: *warned
  - name: a Cluster is frozen though its own topology labels it
    settings: *freeze
    object: {<<: *cluster, metadata: {labels: {topology.cluster.x-k8s.io/owned: ""}}, spec: {topology: {version: v1.34.2}}}
    before: {spec: {topology: {version: v1.34.1}}}
    expect: *denied
  - {name: a topology that is new, settings: *freeze, object: {<<: *cluster, spec: {topology: {version: v1.34.2}}}, before: {spec: {topology: null}}}
  - {name: another class, settings: *freeze, object: &classed {<<: *cluster, spec: {topology: {classRef: {name: a}}}}, before: {spec: {topology: {classRef: {name: b}}}}, expect: *warned}
  - {name: the same class as v1beta1 names it, settings: *freeze, object: *classed, before: {spec: {topology: {classRef: null, class: a}}}}
  - name: an entry's first failure domain may be its class's
    settings: *freeze
    object: *entry
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, class: small}]}}}}
    expect: {<<: *warned, says: [the class may have the same value]}
  - name: an entry under OnDelete
    settings: *freeze
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, failureDomain: b, rollout: {strategy: {type: OnDelete}}}]}}}}
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, failureDomain: c}]}}}}
    expect: {<<: *warned, says: [OnDelete]}
  - name: a class's workers change places
    settings: *freeze
    object: {<<: *class, spec: {workers: {machineDeployments: [&a {class: a, failureDomain: a}, &b {class: b, failureDomain: b}]}}}
    before: {spec: {workers: {machineDeployments: [*b, *a]}}}
  - name: a Rancher pool gets another machine config
    settings: *freeze
    object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, quantity: 2, machineConfigRef: {name: new}}]}}}
    before: {spec: {rkeConfig: {machinePools: [{name: a, quantity: 2, machineConfigRef: {name: old}}]}}}
    expect: *warned
