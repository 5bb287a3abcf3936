# ../../command/plan_cases.rs describes the format.
anchors:
  - &min cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size
  - &max cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size
  - &infra {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: small}
  - &runs-4 [{kind: MachineDeployment, metadata: {name: web, namespace: default}, spec: {replicas: 4}}]
  - &autoscaled {web/spec/replicas: null, web/metadata/annotations: {*min : "1", *max : "6"}}
base:
  cluster: {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: prod}, spec: {controlPlaneRef: {name: plane}}}
  web: &web
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: MachineDeployment
    metadata: {name: web}
    spec:
      clusterName: prod
      replicas: 3
      template:
        spec:
          version: v1.34.1
          infrastructureRef: *infra
          bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: boot}}
  plane:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    metadata: {name: plane}
    spec:
      replicas: 3
      version: v1.34.1
      machineTemplate: {spec: {infrastructureRef: {<<: *infra, name: large}}}
      kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: a, value: "1"}, {name: b, value: "2"}]}}}
  small: &small
    {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, metadata: {name: small}, spec: {template: {spec: {instanceType: s}}}}
  large: {<<: *small, metadata: {name: large}}
  boot: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, metadata: {name: boot}, spec: {template: {spec: {}}}}
cases:
  - {name: nothing}
  - name: another template
    change: &moved {web/spec/template/spec/infrastructureRef/name: large}
    plan: &replaced {web: replace 0 3 0}
    says: ['"pace":"1 at a time"', '"path":"spec.template.spec.infrastructureRef"', changes from "small" to "large", '"cluster":"prod"']
  - {name: a version, change: &upgraded {web/spec/template/spec/version: v1.34.2}, plan: *replaced}
  - {name: a version loses its v, change: {web/spec/template/spec/version: 1.34.1}}
  - {name: a failure domain, change: {web/spec/template/spec/failureDomain: a}, plan: *replaced}
  - {name: a restart, change: {web/spec/rollout/after: "2026-01-01T00:00:00Z"}, plan: *replaced}
  - name: the pace of a percentage
    given: {web/spec/replicas: 10, web/spec/rollout/strategy/rollingUpdate: {maxSurge: 25%, maxUnavailable: 15%}}
    change: *upgraded
    plan: {web: replace 0 10 0}
    says: ["up to 4 at a time (maxSurge 25%, maxUnavailable 15%)"]
  - {name: replaced and shrunk, change: {<<: *upgraded, web/spec/replicas: 1}, plan: {web: "replace,shrink 0 1 2"}}
  - {name: replaced and grown, change: {<<: *upgraded, web/spec/replicas: 5}, plan: {web: "replace,grow 2 3 0"}}
  - name: labels, taints and timeouts
    change:
      web/spec/template/metadata/labels: {node-role.kubernetes.io/web: ""}
      web/spec/template/spec/taints: [{key: a, effect: NoSchedule, propagation: Always}]
      web/spec/template/spec/deletion/nodeDrainTimeoutSeconds: 5
    plan: &stays {web: inPlace 0 0 0}
  - {name: a bootstrap template is edited, change: {boot/spec/template/spec/preKubeadmCommands: [a]}, plan: *stays, says: [only later machines]}
  - name: only the API version
    given: {web/spec/template/spec/deletion/nodeDrainTimeoutSeconds: 60}
    change:
      web/apiVersion: cluster.x-k8s.io/v1beta1
      web/spec/template/spec/deletion: null
      web/spec/template/spec/nodeDrainTimeout: 1m
      web/spec/template/spec/infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AWSMachineTemplate, name: small, namespace: default}
      plane/apiVersion: controlplane.cluster.x-k8s.io/v1beta1
      plane/spec/machineTemplate: {infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AWSMachineTemplate, name: large}}
      plane/spec/kubeadmConfigSpec: {format: cloud-config, files: [], clusterConfiguration: {apiServer: {extraArgs: {b: "2", a: "1"}}}}

  - {name: OnDelete, given: &on-delete {web/spec/rollout/strategy/type: OnDelete}, change: *moved, plan: &stalls {web: stalls 0 0 0}}
  - {name: OnDelete still scales, given: *on-delete, change: {<<: *moved, web/spec/replicas: 4}, plan: {web: "grow,stalls 1 0 0"}}
  - {name: OnDelete ends, given: *on-delete, change: {web/spec/rollout: null}, plan: &unknown {web: "unknown 0 ? 0"}, why: [no longer OnDelete]}
  - {name: paused, given: {web/spec/paused: true}, change: *moved, plan: *stalls}
  - {name: paused by annotation, given: {web/metadata/annotations: {cluster.x-k8s.io/paused: ""}}, change: {web/spec/replicas: 1}, plan: *stalls}
  - {name: its Cluster is paused, given: {cluster/spec/paused: true}, change: *moved, plan: *stalls}
  - {name: a group that is paused from the start, given: {web: null}, change: {web: *web, web/spec/paused: true}, plan: *stalls}
  - {name: a pause ends, given: {web/spec/paused: true}, change: {web/spec/paused: null}, plan: *unknown, why: [is no longer paused]}
  - {name: Flux leaves it alone, given: {web/metadata/labels: {kustomize.toolkit.fluxcd.io/reconcile: disabled}}, change: *moved, plan: *stalls}
  - {name: a misspelled template, change: &typo {web/spec/template/spec/infrastructureRef/name: lrage}, plan: *stalls, says: ['"lrage" is not among']}
  - {name: unless the cluster has it, change: *typo, live: [{kind: AWSMachineTemplate, metadata: {name: lrage, namespace: default}}], plan: *replaced}
  - {name: or templates are kept elsewhere, given: {small: null}, change: *typo, plan: *replaced}
  - {name: a template is removed, change: {boot: null}, plan: *stalls}
  - name: an extension may update in place
    given: {extension: &extension {apiVersion: runtime.cluster.x-k8s.io/v1beta2, kind: ExtensionConfig, metadata: {name: updater}}}
    change: *upgraded
    plan: {web: "replace,unknown 0 ? 0"}
    why: [a runtime extension may update]
  - name: unless the dump shows that it does not
    given: {extension: *extension}
    change: *upgraded
    live: [{<<: *extension, status: {handlers: [{requestHook: {hook: GeneratePatches}}]}}]
    plan: *replaced

  - {name: removed, change: {web: null}, plan: {web: delete 0 0 3}, says: [if your GitOps tool prunes, '"after":null']}
  - {name: renamed, change: {web/metadata/name: web-2}, plan: {web: delete 0 0 3, web-2: create 3 0 0}}
  - {name: Flux does not prune it, given: &kept {web/metadata/annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}, change: {web: null}, plan: *stays}
  - {name: nor Argo CD, given: {web/metadata/annotations: {argocd.argoproj.io/sync-options: "Validate=false, Prune=false"}}, change: {web: null}, plan: *stays}
  - {name: a deleted Cluster takes them along, given: *kept, change: {cluster: null}, plan: {web: delete 0 0 3, plane: delete 0 0 3}}
  - {name: a misspelled kind is no deletion, change: {web/kind: Machinedeployment}, plan: {web: "unknown 0 0 ?"}, why: [may be in what could not be read]}
  - {name: what runs already is not created, given: {web: null}, change: {web: *web}, live: *runs-4, plan: {web: "unknown ? ? 0"}, why: [the cluster has it already]}

  - {name: a count is cut, change: {web/spec/replicas: 0}, plan: {web: shrink 0 0 3}}
  - {name: a count is omitted, change: &omitted {web/spec/replicas: null}, plan: {web: shrink 0 0 2}}
  - {name: with the policy's default, change: *omitted, settings: {replicas: {default: 5}}, plan: {web: grow 2 0 0}}
  - {name: handed over within the limits, change: *autoscaled, plan: {web: "limits,inPlace 0 0 0"}}
  - {name: handed over with a lower max, change: {<<: *omitted, web/metadata/annotations: {*min : "1", *max : "2"}}, plan: {web: "shrink,limits 0 0 1"}}
  - {name: an autoscaled group is replaced, given: *autoscaled, change: *upgraded, plan: {web: "replace 0 ? 0"}}
  - {name: with its running count, given: *autoscaled, change: *upgraded, live: *runs-4, plan: {web: replace 0 4 0}}
  - name: max falls below the running count
    given: *autoscaled
    change: &lowered {web/metadata/annotations: {*min : "1", *max : "2"}}
    live: *runs-4
    plan: &limits {web: limits 0 0 0}
    says: ["4 run, and stay", '"before":{"count":4,"max":6,"min":1}']
  - {name: and the policy follows it, given: *autoscaled, change: *lowered, live: *runs-4, settings: {replicas: {lowerToMax: true}}, plan: {web: "shrink,limits 0 0 2"}}
  - {name: both limits are dropped, given: *autoscaled, change: {web/metadata/annotations: null}, live: *runs-4, plan: *limits}
  - {name: min rises, given: *autoscaled, change: &raised {web/metadata/annotations: {*min : "5", *max : "6"}}, live: *runs-4, plan: {web: "grow,limits 1 0 0"}}
  - {name: from a count that is not known, given: *autoscaled, change: *raised, plan: {web: "grow,limits ? 0 0"}}
  - {name: with fixes off, given: *autoscaled, change: *raised, live: *runs-4, settings: {mutate: false}, plan: *limits}
  - {name: a count over the autoscaler's, given: *autoscaled, change: {web/spec/replicas: 1}, live: *runs-4, plan: {web: shrink 0 0 3}}
  - {name: which is not known, given: *autoscaled, change: {web/spec/replicas: 1}, plan: {web: "shrink 0 0 ?"}}
  - {name: and may be higher or lower, given: *autoscaled, change: {web/spec/replicas: 3}, plan: {web: "unknown ? 0 ?"}, why: [how many run is not known without --live]}
  - {name: any apply resets a declared count, change: {web/metadata/labels: {a: b}}, live: *runs-4, plan: {web: shrink 0 0 1}}
  - {name: a denied change says so, change: {web/spec/replicas: 9}, settings: {limits: {maxNodes: 5}, rules: {replicas-ceiling: deny}}, plan: {web: grow 6 0 0}, says: [the policy denies]}

  - {name: a count becomes a variable, change: {web/spec/replicas: "${N}"}, plan: {web: "unknown ? 0 ?"}, why: [the count that follows is not known]}
  - {name: a variable's default, given: {web/spec/template/spec/version: "${V:=v1.34.1}"}, change: {web/spec/template/spec/version: "${V:=v1.34.2}"}, plan: *unknown, why: [whose value is not known]}
  - {name: a limit's default, given: {<<: *omitted, web/metadata/annotations: {*min : "1", *max : "${M:=3}"}}, change: {web/metadata/annotations: {*min : "1", *max : "${M:=4}"}}, plan: *limits}

  - {name: a Machine of its own, given: {web/kind: Machine}, change: {web: null}, plan: {web: delete 0 0 1}}
  - {name: another project's group, given: {web/apiVersion: machine.openshift.io/v1beta1, web/kind: MachineSet}, change: {web/spec/replicas: 0}, plan: {web: "unknown ? ? ?"}, why: [what its controller then does is not known]}
  - {name: a MachineSet, given: {web/kind: MachineSet}, change: *upgraded, plan: *stays}
  - {name: a MachinePool's version, given: {web/kind: MachinePool}, change: *upgraded, plan: *replaced}
  - name: its cloud's pool
    given:
      web/kind: MachinePool
      web/spec/template/spec/infrastructureRef/kind: AWSMachinePool
      asg: {<<: *small, kind: AWSMachinePool, spec: {awsLaunchTemplate: {instanceType: s}}}
    change: {asg/spec/awsLaunchTemplate/instanceType: l}
    plan: *unknown
    why: [a MachinePool's provider decides]

  - {name: a control plane's version, change: {plane/spec/version: v1.34.2}, plan: &plane {plane: replace 0 3 0}, says: ['"controlPlane":true', '"cluster":"prod"']}
  - {name: its template, change: {plane/spec/machineTemplate/spec/infrastructureRef/name: small}, plan: *plane}
  - {name: its flags, change: {plane/spec/kubeadmConfigSpec/clusterConfiguration/apiServer/extraArgs/0/value: "3"}, plan: *plane}
  - {name: its DNS, change: {plane/spec/kubeadmConfigSpec/clusterConfiguration/dns/imageTag: v2}, plan: {plane: inPlace 0 0 0}}
  - {name: only its first machine's config, change: {plane/spec/kubeadmConfigSpec/initConfiguration/skipPhases: [a]}, plan: {plane: "unknown 0 ? 0"}, why: [the first machine goes by initConfiguration]}
  - {name: its count, change: {plane/spec/replicas: null}, plan: {plane: shrink 0 0 2}}
  - {name: another provider's config, given: {plane/kind: RKE2ControlPlane}, change: {plane/spec/serverConfig/cni: cilium}, plan: {plane: "unknown 0 ? 0"}, why: [the control plane's provider decides]}
  - {name: a hosted control plane, given: {plane/kind: KamajiControlPlane, plane/spec/machineTemplate: null}, change: {plane/spec/version: v1.34.2}}
  - name: a cloud's control plane holds settings for its Nodes
    given: &aks
      plane: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedControlPlane, metadata: {name: plane}, spec: {networkPlugin: none}}
    change: {plane/spec/networkPlugin: kubenet}
    plan: {plane: "unknown ? ? ?"}
    why: [the cloud decides what that does to the cluster's Nodes]
  - {name: and some that are only its own, given: *aks, change: {plane/spec/version: v1.34.2, plane/spec/identityRef/name: other}}

  - name: Rancher's pools
    given:
      rancher:
        apiVersion: provisioning.cattle.io/v1
        kind: Cluster
        metadata: {name: ranch}
        spec: {rkeConfig: {machinePools: [{name: a, quantity: 3, machineConfigRef: {kind: Amazonec2Config, name: c}}, {name: b, quantity: 2}, {name: c, quantity: 2}]}}
      config: {apiVersion: rke-machine-config.cattle.io/v1, kind: Amazonec2Config, metadata: {name: c}, instanceType: s}
    change: {config/instanceType: l, rancher/spec/rkeConfig/machinePools/1/quantity: 1, rancher/spec/rkeConfig/machinePools/2: null}
    plan: {a: "unknown 0 ? 0", b: shrink 0 0 1, c: delete 0 0 2}
    why: [Rancher decides]
  - name: a pool of Rancher's is added
    given: {rancher: {apiVersion: provisioning.cattle.io/v1, kind: Cluster, metadata: {name: ranch}, spec: {rkeConfig: {machinePools: []}}}}
    change: {rancher/spec/rkeConfig/machinePools/-: {name: a, quantity: 2}}
    plan: {a: create 2 0 0}

  # What is compared, and what is not.
  - {name: a later restart, given: &restarted {web/spec/rollout/after: "2026-02-01T00:00:00Z"}, change: {web/spec/rollout/after: "2026-03-01T00:00:00Z"}, plan: *replaced}
  - {name: an earlier one when that has passed, given: {web/spec/rollout/after: "2020-02-01T00:00:00Z"}, change: &sooner {web/spec/rollout/after: "2020-01-01T00:00:00Z"}, plan: *stays, says: [has begun already]}
  - {name: and when it has not, given: {web/spec/rollout/after: "2999-01-01T00:00:00Z"}, change: *sooner, plan: *replaced}
  - {name: the same for a control plane, given: {plane/spec/rollout/after: "2999-01-01T00:00:00Z"}, change: {plane/spec/rollout/after: "2020-01-01T00:00:00Z"}, plan: *plane}
  - {name: one in another zone, given: *restarted, change: {web/spec/rollout/after: "2026-01-31T23:00:00-05:00"}, plan: *replaced}
  - {name: one that stays, given: {web/spec/rollout/after: "2026-01-31T23:00:00-05:00"}, change: &labelled {web/metadata/labels: {a: b}}, plan: *stays}
  - {name: an empty failure domain, change: {web/spec/template/spec/failureDomain: ""}, plan: *stays}
  - name: a template of another API group
    given: {small: null}
    change: {web/spec/template/spec/infrastructureRef/apiGroup: example.com}
    plan: *replaced
    says: [to "example.com"]
  - {name: and of another name too, given: {small: null}, change: {<<: *moved, web/spec/template/spec/infrastructureRef/apiGroup: example.com}, plan: *replaced, says: [to "large"]}
  - {name: a template that a variable names, change: {web/spec/template/spec/infrastructureRef/name: "${T}"}, plan: *unknown, why: [whose value is not known]}
  - {name: a variable becomes a version, given: {web/spec/template/spec/version: "${V}"}, change: *upgraded, plan: *unknown, why: [whose value is not known]}
  - {name: another Cluster, change: {web/spec/clusterName: other}, plan: *unknown, why: [clusterName cannot change]}
  - {name: a label is removed, given: *labelled, change: {web/metadata/labels: null}, plan: *stays, says: [label a is removed]}
  - {name: a label beside another API version, change: {web/apiVersion: cluster.x-k8s.io/v1beta1, web/spec/template/metadata/labels: {a.io/b: c}}, plan: *stays, says: ["labels[a.io/b] is set"]}
  - {name: a whole number with a point, given: {small/spec/template/spec/disk: 8}, change: {small/spec/template/spec/disk: 8.0}}
  - name: a machine template is edited
    change: {small/spec/template/spec/instanceType: xl}
    plan: *stays
    says: [if its provider allows the edit, '"path":"spec.template.spec.instanceType"']
    never_says: ["in place: "]
  - name: beside a rollout, an edit is marked as in place
    change: {<<: *upgraded, boot/spec/template/spec/preKubeadmCommands: [a]}
    plan: *replaced
    says: ["in place: in KubeadmConfigTemplate"]
    never_says: [if its provider allows]
  - {name: kubeadm's default is spelled out, change: {boot/spec/template/spec/format: cloud-config}}
  - {name: two templates are not an edit, change: {<<: *moved, large/spec/template/spec/instanceType: l}, plan: {<<: *replaced, plane: inPlace 0 0 0}, never_says: ["in place: "]}
  - {name: a long value is not quoted, change: {small/spec/template/spec/instanceType: "a script, which may hold a secret, as it is longer than sixty-four characters"}, plan: *stays, never_says: [secret]}
  - {name: nor one of several lines, change: {small/spec/template/spec/instanceType: "a\nsecret"}, plan: *stays, never_says: [secret]}

  # What holds a change up.
  - {name: a missing template stops the scaling too, change: {<<: *typo, web/spec/replicas: 1}, plan: *stalls, says: ['"after":{"count":3']}
  - {name: a removed one lets the group shrink, change: {boot: null, web/spec/replicas: 1}, plan: {web: "shrink,stalls 0 0 2"}}
  - {name: a paused group still scales, given: {web/spec/paused: true}, change: {web/spec/replicas: 1}, plan: {web: shrink 0 0 2}}
  - {name: a paused Cluster does not, given: {cluster/spec/paused: true}, change: {web/spec/replicas: 1}, plan: *stalls}
  - {name: a stalled rollout has no pace, given: {web/spec/paused: true}, change: *moved, plan: *stalls, says: [is paused], never_says: ['"pace"']}
  - {name: a label beside more machines, change: {<<: *labelled, web/spec/replicas: 4}, plan: {web: "grow,inPlace 1 0 0"}}
  - {name: a Cluster that is not pruned, given: {cluster/metadata/annotations: &helms {helm.sh/resource-policy: keep, meta.helm.sh/release-name: prod}}, change: {cluster: null}}
  - {name: a group that goes with its Cluster, change: {cluster: null, web: null}, plan: {web: delete 0 0 3, plane: delete 0 0 3}, says: [MachineDeployment "web" left]}
  - name: an extension that only the dump has
    change: *upgraded
    live: [{<<: *extension, status: {handlers: [{requestHook: {hook: CanUpdateMachineSet}}]}}]
    plan: {web: "replace,unknown 0 ? 0"}
    why: [a runtime extension may update]
  - {name: one whose hooks are not known yet, given: {extension: *extension}, change: *upgraded, live: [*extension], plan: {web: "replace,unknown 0 ? 0"}, why: [a runtime extension may update]}

  # Counts, and the words for them.
  - {name: a count is cut, change: {web/spec/replicas: 1}, plan: {web: shrink 0 0 2}, says: ['"replicas changes from 3 to 1"']}
  - {name: while more run, change: {web/spec/replicas: 1}, live: *runs-4, plan: {web: shrink 0 0 3}, says: ["replicas changes from 3 to 1, while 4 run"]}
  - {name: or is applied again, change: *labelled, live: *runs-4, plan: {web: shrink 0 0 1}, says: ["sets replicas to 3 again, while 4 run"]}
  - {name: or is removed, change: *omitted, plan: {web: shrink 0 0 2}, says: ["replicas is removed, which gives a count of 1"]}
  - {name: or becomes a variable, change: {web/spec/replicas: "${N}"}, plan: {web: "unknown ? 0 ?"}, why: [the count that follows is not known]}
  - {name: or stays one, given: {web/spec/replicas: "${N}"}, change: {web/metadata/annotations: {*min : "1", *max : "6"}}, plan: *limits}
  - {name: min moves it up, given: *autoscaled, change: *raised, live: *runs-4, plan: {web: "grow,limits 1 0 0"}, says: [a count below 5], never_says: [no more come]}
  - {name: or leaves it, given: *autoscaled, change: *raised, live: *runs-4, settings: {mutate: false}, plan: *limits, says: ["4 run, and no more come"]}
  - name: max moves it down
    given: *autoscaled
    change: *lowered
    live: *runs-4
    settings: {replicas: {lowerToMax: true}}
    plan: {web: "shrink,limits 0 0 2"}
    says: [a count above 2]
    never_says: [and stay]
  - {name: equal limits give the count, given: {<<: *omitted, web/metadata/annotations: {*min : "2", *max : "2"}}, change: *upgraded, plan: {web: replace 0 2 0}}
  - {name: a group that is being deleted has no count, given: *autoscaled, change: *upgraded, plan: {web: "replace 0 ? 0"},
     live: [{kind: MachineDeployment, metadata: {name: web, namespace: default, deletionTimestamp: now}, spec: {replicas: 4}}, {kind: Cluster}]}

  # Kinds.
  - {name: a Machine that a set owns, given: {web/kind: Machine, web/metadata/ownerReferences: [{controller: true}]}, change: {web: null}}
  - {name: one that its Cluster owns, given: {web/kind: Machine, web/metadata/ownerReferences: [{kind: Cluster}]}, change: {web: null}, plan: {web: delete 0 0 1}}
  - {name: another project's Machine, given: {web/apiVersion: machine.openshift.io/v1beta1, web/kind: Machine}, change: {web: null}}
  - {name: another project's group is untouched, given: {web/apiVersion: machine.openshift.io/v1beta1, web/kind: MachineSet}, change: *labelled}
  - {name: a group that a topology made, given: &made {web/metadata/labels: {cluster.x-k8s.io/cluster-name: prod, topology.cluster.x-k8s.io/owned: ""}}, change: *upgraded}
  - {name: without its Cluster, given: {<<: *made, cluster: null}, change: *upgraded, plan: *replaced}
  - {name: one that only names it, given: {web/metadata/labels: {cluster.x-k8s.io/cluster-name: prod}}, change: *upgraded, plan: *replaced}
  - {name: a MachinePool's template, given: {web/kind: MachinePool}, change: *moved, plan: *unknown, why: [a MachinePool's provider decides]}
  - {name: its pace, given: {web/kind: MachinePool}, change: *upgraded, plan: *replaced, says: [at the provider's pace]}

  # Control planes.
  - {name: one at a time, change: &plane-upgraded {plane/spec/version: v1.34.2}, plan: *plane, says: [1 at a time]}
  - {name: RKE2's version, given: {plane/kind: RKE2ControlPlane}, change: *plane-upgraded, plan: *plane, says: [at the provider's pace]}
  - {name: its count, given: {plane/kind: RKE2ControlPlane}, change: {plane/spec/replicas: 5}, plan: {plane: grow 2 0 0}}
  - {name: its default count is not known, given: {plane/kind: RKE2ControlPlane}, change: {plane/spec/replicas: null}, plan: {plane: "unknown ? 0 ?"}, why: [the count that follows is not known]}
  - {name: k0s upgrades in place, given: {plane/kind: K0sControlPlane}, change: *plane-upgraded, plan: &plane-unknown {plane: "unknown 0 ? 0"}, why: [the control plane's provider decides]}
  - {name: unless it is told not to, given: {plane/kind: K0sControlPlane, plane/spec/updateStrategy: Recreate}, change: *plane-upgraded, plan: *plane}
  - {name: certificates must last longer, change: {plane/spec/rollout/before/certificatesExpiryDays: 30}, plan: *plane-unknown, why: [certificates expire that soon]}
  - {name: a field that v1beta2 moves, change: {plane/spec/kubeadmConfigSpec/clusterConfiguration/clusterName: prod}, plan: *plane-unknown, why: [moves or drops this field]}
  - name: the config of the first machine and of the others
    change: {plane/spec/kubeadmConfigSpec/initConfiguration/skipPhases: [a], plane/spec/kubeadmConfigSpec/joinConfiguration/skipPhases: [a]}
    plan: *plane
  - name: a file beside the first machine's config
    change: {plane/spec/kubeadmConfigSpec/initConfiguration/skipPhases: [a], plane/spec/kubeadmConfigSpec/files: [{path: a}]}
    plan: {plane: "replace,unknown 0 3 0"}
    why: [the first machine goes by initConfiguration]
  - name: what kubeadm's provider does not store
    change:
      plane/spec/kubeadmConfigSpec/clusterConfiguration/apiVersion: kubeadm.k8s.io/v1beta4
      plane/spec/kubeadmConfigSpec/clusterConfiguration/kind: ClusterConfiguration
      plane/spec/kubeadmConfigSpec/clusterConfiguration/imageRepository: ""
      plane/spec/kubeadmConfigSpec/clusterConfiguration/scheduler/extraArgs: {}
    plan: {plane: inPlace 0 0 0}
  - name: an empty list of taints takes kubeadm's away
    change: {plane/spec/kubeadmConfigSpec/initConfiguration/nodeRegistration/taints: [], plane/spec/kubeadmConfigSpec/joinConfiguration/nodeRegistration/taints: []}
    plan: *plane
  - {name: flags change places, change: {plane/spec/kubeadmConfigSpec/clusterConfiguration/apiServer/extraArgs: [{name: b, value: "2"}, {name: a, value: "1"}]}, plan: *plane-unknown, why: [only its order differs]}
  - {name: a flag is repeated, change: {plane/spec/kubeadmConfigSpec/clusterConfiguration/apiServer/extraArgs/1: {name: a, value: "1"}}, plan: *plane}
  - {name: commands change places, given: {plane/spec/kubeadmConfigSpec/preKubeadmCommands: [a, b]}, change: {plane/spec/kubeadmConfigSpec/preKubeadmCommands: [b, a]}, plan: *plane, says: ["preKubeadmCommands[0]"]}
  - {name: false may be the default, change: {plane/spec/kubeadmConfigSpec/ntp/enabled: false}, plan: *plane-unknown, why: [may be the provider's default]}
  - {name: and so may 0, change: {plane/spec/kubeadmConfigSpec/verbosity: 0}, plan: *plane-unknown, why: [may be the provider's default]}
  - name: how machines join
    given: &old-plane {plane/apiVersion: controlplane.cluster.x-k8s.io/v1beta1, plane/spec/kubeadmConfigSpec: {joinConfiguration: {discovery: {timeout: 5m}}}}
    change: &patient {plane/spec/kubeadmConfigSpec/joinConfiguration/discovery/timeout: 15m}
    plan: {plane: "replace,unknown 0 3 0"}
    says: ['discovery.timeout changes from "5m" to "15m"']
    why: [so it stays if it still runs]
  - {name: where none may have, given: {<<: *old-plane, plane/spec/replicas: 1}, change: *patient, plan: *plane-unknown, why: [the first machine goes by initConfiguration]}
  - name: that timeout as v1beta2 spells it
    given: *old-plane
    change: {plane/apiVersion: controlplane.cluster.x-k8s.io/v1beta2, plane/spec/kubeadmConfigSpec/joinConfiguration: {timeouts: {tlsBootstrapSeconds: 300}}}
  - {name: the rest of discovery, given: *old-plane, change: {plane/spec/kubeadmConfigSpec/joinConfiguration/discovery/tlsBootstrapToken: abc.def}, plan: {plane: inPlace 0 0 0}, never_says: [abc.def]}
  - {name: a feature gate that is on anyway, change: &gate-on {plane/spec/kubeadmConfigSpec/clusterConfiguration/featureGates: {ControlPlaneKubeletLocalMode: true}}}
  - {name: is turned off, change: {plane/spec/kubeadmConfigSpec/clusterConfiguration/featureGates: {ControlPlaneKubeletLocalMode: false}}, plan: *plane}
  - {name: or on before 1.31, given: {plane/spec/version: v1.30.9}, change: *gate-on, plan: *plane}
  - {name: or after 1.35, given: {plane/spec/version: v1.36.0}, change: *gate-on, plan: *plane}

  # Upgrades that are refused.
  - {name: the next minor version, change: {plane/spec/version: v1.35.9}, plan: *plane}
  - {name: one is skipped, change: &skipped {plane/spec/version: v1.36.0-rc.1}, plan: &plane-stalls {plane: stalls 0 0 0}, says: [skips a minor version]}
  - {name: unless it runs already, change: *skipped, live: [{kind: KubeadmControlPlane, metadata: {name: plane, namespace: default}, spec: {replicas: 3, version: v1.35.0}}], plan: *plane}
  - {name: or the provider is another, given: {plane/kind: RKE2ControlPlane}, change: *skipped, plan: *plane}
  - {name: a control plane may go back, change: {plane/spec/version: v1.34.0}, plan: *plane}
  - {name: a version lacks its patch number, change: {plane/spec/version: v1.35}, plan: *plane-stalls, says: [without its patch number]}

  # Marks for pruning and force.
  - name: only Helm honours its mark
    given: &helm-keep {web/metadata/annotations: {helm.sh/resource-policy: keep}, web/metadata/labels: {app.kubernetes.io/managed-by: Helm}}
    change: {web: null}
    plan: {web: "unknown 0 0 ?"}
    why: [Helm would keep it]
  - {name: and Helm installed it, given: {web/metadata/annotations: *helms}, change: {web: null}, plan: *stays}
  - {name: as the dump shows, given: *helm-keep, change: {web: null}, live: [{kind: MachineDeployment, metadata: {name: web, namespace: default, annotations: *helms}}], plan: *stays}
  - {name: Argo CD minds the case, given: {web/metadata/annotations: {argocd.argoproj.io/sync-options: prune=false}}, change: {web: null}, plan: &deleted {web: delete 0 0 3}}
  - {name: Flux does not, given: {web/metadata/annotations: {kustomize.toolkit.fluxcd.io/prune: Disabled}}, change: {web: null}, plan: *stays}
  - {name: but reads no list, given: {web/metadata/annotations: {kustomize.toolkit.fluxcd.io/prune: "a,disabled"}}, change: {web: null}, plan: *deleted}
  - {name: Flux forces an update that is refused, given: &forced {web/metadata/labels: {kustomize.toolkit.fluxcd.io/force: enabled}}, change: {web/spec/clusterName: other}, plan: &again {web: "delete,create 3 0 3"}}
  - {name: by the mark that runs, given: *forced, change: {web/spec/clusterName: other, web/metadata/labels: null}, plan: *again}
  - {name: and no other, given: *forced, change: *upgraded, plan: *replaced}
  - {name: Argo CD's Force does the same, given: {plane/metadata/annotations: {argocd.argoproj.io/sync-options: Force=true}}, change: *skipped, plan: {plane: "delete,create 3 0 3"}, says: [so Argo CD deletes it, skips a minor]}
  - {name: with Replace it takes any change, given: {web/metadata/annotations: &recreates {argocd.argoproj.io/sync-options: "Force=true, Replace=true"}}, change: {web/spec/replicas: 5}, plan: {web: "delete,create 5 0 3"}}
  - {name: but not none, given: {web/metadata/annotations: *recreates}}
  - {name: Replace alone is an update, given: {web/metadata/annotations: {argocd.argoproj.io/sync-options: Replace=true}}, change: *labelled, plan: *stays}
  - {name: a Cluster that is made again loses its groups, given: {cluster/metadata/annotations: *recreates}, change: {cluster/metadata/labels: {a: b}}, plan: &all-deleted {web: delete 0 0 3, plane: delete 0 0 3}}

  # What takes a group along.
  - name: its Namespace, whatever its own mark
    given: &in-namespace {<<: *kept, namespace: {apiVersion: v1, kind: Namespace, metadata: {name: shop}}, web/metadata/namespace: shop}
    change: {namespace: null}
    plan: *deleted
    says: [Namespace "shop" left]
  - {name: unless that is not pruned, given: {<<: *in-namespace, namespace/metadata/labels: {kustomize.toolkit.fluxcd.io/prune: disabled}}, change: {namespace: null}}
  - {name: or cannot be deleted, given: {namespace: {apiVersion: v1, kind: Namespace, metadata: {name: default}}}, change: {namespace: null}}
  - {name: a Cluster whose groups are out of sight, given: &only-cluster {web: null, plane: null}, change: {cluster: null}, plan: {prod: "delete 0 0 ?"}}
  - name: or only in the dump
    given: *only-cluster
    change: {cluster: null}
    live:
      - &stored-web {<<: *web, metadata: {name: web, namespace: default}}
      - {<<: *web, kind: MachineSet, metadata: {name: web-1, ownerReferences: [{controller: true}]}}
      - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, metadata: {name: elsewhere}, spec: {clusterName: other, replicas: 9}}
      - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, metadata: {name: plane}, spec: {replicas: 5, machineTemplate: {infrastructureRef: *infra}}}
    plan: {web: delete 0 0 3, plane: delete 0 0 5}
  - {name: a Namespace with groups that only the dump has, given: {<<: *in-namespace, web: null}, change: {namespace: null}, live: [{<<: *web, metadata: {name: web, namespace: shop}}], plan: *deleted}

  # Templates.
  - name: another template is named with every harmless value
    given: {small/spec/template/spec: {instanceType: s, ami: {id: a}, userData: one}, large/spec/template/spec: {instanceType: l, ami: {id: b}, userData: secret}}
    change: *moved
    plan: *replaced
    says: ['to "large", where ami.id changes from "a" to "b", and instanceType changes from "s" to "l"']
    never_says: [secret]
  - {name: so is a control plane's, given: {large/spec/template/spec/instanceType: l}, change: {plane/spec/machineTemplate/spec/infrastructureRef/name: small}, plan: *plane, says: ['where instanceType changes from "l" to "s"']}
  - name: and each value in a list
    given: {web/spec/template/spec/taints: [{key: a, effect: NoSchedule}]}
    change: {web/spec/template/spec/taints: [{key: b, effect: NoExecute}]}
    plan: *stays
    says: ['to "b"', 'to "NoExecute"']
  - {name: a missing template arrives, given: {small: null}, change: {small: *small}, plan: *unknown, why: [a rollout that waited for it]}
  - {name: which the cluster had all along, given: {small: null}, change: {small: *small}, live: [*small]}
  - name: a template that no group in sight uses
    given: {web: null}
    change: &small-edited {small/spec/template/spec/instanceType: xl}
    plan: &small-unknown {small: "unknown ? ? ?"}
    why: &unused [may be used by groups that are not among the manifests]
  - {name: is removed, given: {web: null}, change: {small: null}, plan: *small-unknown, why: *unused}
  - {name: or only labelled, given: {web: null}, change: {small/metadata/labels: {a: b}}}
  - {name: or added, given: {web: null, small: null}, change: {small: *small}}
  - {name: or removed as its group moves on, change: {<<: *moved, small: null}, plan: *replaced}
  - name: the dump shows that none does
    given: {web: null}
    change: *small-edited
    live: [&stored-cluster {kind: Cluster, metadata: {name: prod}, spec: {controlPlaneRef: {kind: KubeadmControlPlane, name: plane}}}, &other-group {kind: MachineDeployment, metadata: {name: other}}]
  - {name: unless it lacks a control plane, given: *only-cluster, change: *small-edited, live: [*stored-cluster, *other-group], plan: *small-unknown, why: *unused}
  - {name: or it shows which one does, given: {web: null}, change: *small-edited, live: [*stored-cluster, *stored-web], plan: *stays}

  # A cloud's pool.
  - name: a version leaves a pool that names its image
    given: &pinned
      web/kind: MachinePool
      web/spec/template/spec/infrastructureRef/kind: AWSMachinePool
      asg: {<<: *small, kind: AWSMachinePool, spec: {awsLaunchTemplate: {ami: {id: ami-1}}}}
    change: *upgraded
    plan: *stays
    says: [keeps the image that it names]
  - {name: unless that changes too, given: *pinned, change: {<<: *upgraded, asg/spec/awsLaunchTemplate/ami/id: ami-2}, plan: {web: "replace,unknown 0 3 0"}, why: ['to "ami-2"']}
  - {name: or it names none, given: {<<: *pinned, asg/spec: {}}, change: *upgraded, plan: *replaced}
  - {name: one that is never refreshed, given: {<<: *pinned, asg/spec: {refreshPreferences: {disable: true}}}, change: *upgraded, plan: *stays, says: [instance refresh disabled]}
