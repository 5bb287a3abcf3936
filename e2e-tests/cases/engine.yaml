# What is skipped, and when a denial becomes a warning.
cases:
  - {name: a DELETE, object: &bad {<<: *md, metadata: &bad-limits {annotations: {*min : "5", *max : "3"}}}, request: {operation: DELETE, object: null}}
  - {name: a status update, object: *bad, before: {metadata: null}, request: {subResource: status}}
  - {name: the same kind in another group, object: {<<: *bad, apiVersion: machine.openshift.io/v1beta1, kind: MachineSet}}
  - {name: another Machine, object: {apiVersion: example.com/v1, kind: Machine, metadata: *bad-label}}
  - {name: another Cluster, object: {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, spec: {topology: 3}}}
  - {name: another ClusterClass, object: {apiVersion: example.com/v1, kind: ClusterClass, spec: 3}}
  - {name: another provider group, object: {apiVersion: bootstrap.example.com/v1, kind: KubeadmConfig, spec: 3}}
  - {name: another kind in the group, object: {<<: *bad, kind: MachineHealthCheck}}
  - {name: an object being deleted, object: {<<: *bad, metadata: {<<: *bad-limits, deletionTimestamp: "2026-01-01T00:00:00Z"}}, before: {metadata: {annotations: null}}}
  - {name: a replacement of one, object: *bad, before: {metadata: {annotations: null, deletionTimestamp: "2026-01-01T00:00:00Z"}}}
  - {name: a MachineDeployment's MachineSet, object: {<<: *ms, metadata: {<<: *bad-limits, ownerReferences: &owned [{kind: Cluster}, {kind: MachineDeployment}]}}}
  - {name: a Cluster's MachineSet, object: {<<: *ms, metadata: {<<: *bad-limits, ownerReferences: [{kind: Cluster}]}}, expect: &denied {denied: [limits-invalid]}}
  - {name: a controller's Machine, object: {<<: *machine, metadata: {<<: *bad-label, ownerReferences: [{kind: MachineSet, controller: true}]}}}
  - {name: a Machine that only a Cluster owns, object: {<<: *machine, metadata: {<<: *bad-label, ownerReferences: [{kind: Cluster}, {kind: Other, controller: false}]}}, expect: {denied: [label-not-synced]}}
  - {name: a Machine's config, object: &config {<<: *rke2, metadata: {ownerReferences: [{kind: Machine}]}, spec: &bad-agent {agentConfig: {nodeLabels: [k8s.io/a=b]}}}}
  - {name: a MachineSet's config, object: {<<: *config, metadata: {ownerReferences: [{kind: MachineSet}]}}}
  - {name: a control plane's config, object: {<<: *config, metadata: {ownerReferences: [{apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: RKE2ControlPlane}]}}}
  - {name: a MachinePool's config is the user's, object: {<<: *config, metadata: {ownerReferences: [{kind: MachinePool}]}}, expect: {denied: [kubelet-label-refused]}}
  - {name: so is an owned template, object: {<<: *config, kind: RKE2ConfigTemplate, spec: {template: {spec: *bad-agent}}}, expect: {denied: [kubelet-label-refused]}}

  - {name: an old fault warns, object: *bad, before: {spec: {replicas: 1}}, expect: &warned {warned: [limits-invalid], says: ["(Not denied: already stored.)"]}}
  - {name: changing either limit of a bad pair is a new fault, object: *bad, before: {metadata: {annotations: {*max : "4"}}}, expect: *denied}
  - {name: orphaning a faulty MachineSet, object: {<<: *ms, metadata: *bad-limits}, before: {metadata: {ownerReferences: *owned}}, expect: *warned}
  - name: an old fault does not excuse a new one
    object: {<<: *machine, metadata: {labels: {kubernetes.io/new: a, kubernetes.io/old: changed}}}
    before: {metadata: {labels: {kubernetes.io/new: null, kubernetes.io/old: a}}}
    expect: {denied: [label-not-synced], warned: [label-not-synced]}
  - name: the same value in another field is a new fault
    object: {<<: *md, metadata: {annotations: {*min : "1", *max : x}}}
    before: {metadata: {annotations: {*min : x, *max : "1"}}}
    expect: *denied
  - name: pool entries are matched by name, and a long path gives way to the advice
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: new, metadata: *bad-limits}, {name: old, metadata: *bad-limits}]}}}}
    before: {spec: {topology: {workers: {machineDeployments: [{name: old, metadata: *bad-limits}]}}}}
    expect: {denied: [limits-invalid], warned: [limits-invalid], says: ["machineDeployments[new]", "machineDeployments[old].metadata.annotations[...autoscaler-node-group-min-size]", "(Not denied.)"]}
  - name: even a warning that is cut says that it is no denial
    object: {<<: *rke2, spec: {agentConfig: {nodeLabels: [a-label-key-with-a-long-name.example.com/that-goes-on-and-on-and-on=a value that is long enough to be cut before its end is reached by anyone]}}}
    before: {}
    expect: {warned: [kubelet-label-refused], says: ["alphanumeric at both ends. (Not denied.)"]}
  - name: class entries are matched by class
    object: {<<: *class, spec: {workers: {machinePools: [{class: a}, {class: b, metadata: *bad-label}]}}}
    before: {spec: {workers: {machinePools: [{class: b, metadata: *bad-label}]}}}
    expect: {warned: [label-not-synced]}

  - name: an exempt user is warned, and fixes still apply
    settings: {exempt: {users: [mover]}}
    object: &bad-template {<<: *md, spec: {template: {metadata: *bad-label}}}
    request: {userInfo: {username: mover}}
    expect: &excused {warned: [label-not-synced], fixed: [replicas-default], changes: {spec: {replicas: 1}}, says: [exempt account]}
  - {name: an exempt group, settings: {exempt: {groups: [ops]}}, object: *bad, request: {userInfo: {groups: [dev, ops]}}, expect: {warned: [limits-invalid]}}
  - {name: anyone else, settings: {exempt: {users: [ops], groups: [ops]}}, object: *bad, request: {userInfo: {groups: [dev]}}, expect: *denied}
  - {name: the topology controller, object: *bad-template, request: *controller, expect: *excused}
  - {name: but not with a bad limit, object: *bad, request: *controller, expect: *denied}
  - {name: a denial carries no patch, object: *bad-template, expect: {denied: [label-not-synced]}}
  - {name: a dry run is the same, object: {<<: *md, spec: {}}, request: {dryRun: true}, expect: {fixed: [replicas-default], changes: {spec: {replicas: 1}}}}
  - {name: a rule set to warn, settings: {rules: {limits-invalid: warn}}, object: *bad, expect: {warned: [limits-invalid]}}
  - {name: a rule set to ignore, settings: {rules: {limits-invalid: ignore}}, object: *bad}
  - {name: mutate false leaves an ignored fix ignored, settings: {mutate: false, rules: {replicas-default: ignore}}, object: {<<: *md, spec: {}}}

  - name: enforce false says what would be denied, and still fixes
    settings: &trial {enforce: false}
    object: *bad-template
    expect: {<<: *excused, says: ["(Not denied: it would be denied if enforce were true.)"]}
  - {name: an old fault would not be denied, settings: *trial, object: *bad, before: {}, expect: *warned}
  - {name: exemptions take a star, settings: {exempt: {users: ["dev*"]}}, object: *bad, request: {userInfo: {username: devon}}, expect: {warned: [limits-invalid]}}
  - {name: so do groups, settings: {exempt: {groups: ["*-admins"]}}, object: *bad, request: {userInfo: {groups: [ml-admins]}}, expect: {warned: [limits-invalid]}}
  - {name: and controllers, settings: {exempt: {controllers: ["system:serviceaccount:*:capi-manager"]}}, object: *bad-template, request: *controller, expect: *excused}
  - {name: an empty list of controllers exempts none, settings: {exempt: {controllers: []}}, object: *bad-template, request: *controller, expect: {denied: [label-not-synced]}}

  - name: a label is put on an owned Machine
    settings: &copies {exempt: {copies: false}, nodeLabels: {deniedDomains: [node-restriction.kubernetes.io]}}
    object: &labelled {<<: *machine, metadata: {labels: {node-restriction.kubernetes.io/pci: "true"}, ownerReferences: [{kind: MachineSet, controller: true}]}}
    before: {metadata: {labels: null}}
    expect: {denied: [label-domain-denied]}
  - {name: its controller may, settings: *copies, object: *labelled, before: {metadata: {labels: null}}, request: *controller}
  - {name: the autoscaler marks it for deletion, settings: *copies, object: *labelled, before: {metadata: {annotations: {a: b}}}, expect: {warned: [label-domain-denied]}}
  - {name: a claimed owner hides nothing, settings: *copies, object: &claimed {<<: *ms, metadata: {<<: *bad-limits, ownerReferences: *owned}}, expect: *denied}
  - {name: a controller's copy passes even with a bad limit, settings: *copies, object: *claimed, request: *controller}
  - {name: a copy is never fixed, settings: *copies, object: {<<: *ms, metadata: {ownerReferences: *owned}, spec: {}}}
  - {name: and may rest at 0, settings: *copies, object: {<<: *ms, metadata: {annotations: *two-to-six, ownerReferences: *owned}, spec: {replicas: 0}}}
