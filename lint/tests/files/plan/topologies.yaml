# ../../command/plan_cases.rs describes the format.
anchors:
  - &min cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size
  - &max cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size
  - &machines {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate}
  - &configs {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate}
  - &planes {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate}
  - &external {class/spec/patches/-: {name: ext, external: {generatePatchesExtension: generate.ext}}}
base:
  cluster: &cluster
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {name: prod}
    spec:
      topology:
        classRef: {name: standard}
        version: v1.34.1
        controlPlane: {replicas: 3}
        variables: [{name: size, value: m}, {name: unused, value: a}]
        workers: {machineDeployments: [{name: web, class: general, replicas: 4}, {name: batch, class: big, replicas: 2}]}
  class:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: ClusterClass
    metadata: {name: standard}
    spec:
      controlPlane: {templateRef: {<<: *planes, name: plane}, machineInfrastructure: {templateRef: {<<: *machines, name: twin}}}
      workers:
        machineDeployments:
          - &general {class: general, bootstrap: {templateRef: {<<: *configs, name: boot}}, infrastructure: {templateRef: {<<: *machines, name: small}}}
          - {<<: *general, class: big, infrastructure: {templateRef: {<<: *machines, name: large}}}
          - {<<: *general, class: general-2, infrastructure: {templateRef: {<<: *machines, name: twin}}}
      variables:
        - {name: size, schema: {openAPIV3Schema: {type: string, default: s}}}
        - {name: disk, schema: {openAPIV3Schema: {type: integer, default: 10}}}
        - {name: unused, schema: {openAPIV3Schema: {type: string}}}
      patches:
        - name: size
          definitions:
            - selector: {<<: *machines, matchResources: {machineDeploymentClass: {names: ["gen*"]}}}
              jsonPatches:
                - {op: replace, path: /spec/template/spec/instanceType, valueFrom: {variable: size}}
                - {op: add, path: /spec/template/spec/rootVolume, valueFrom: {template: "size: {{ .disk }}"}}
  small: &small {<<: *machines, metadata: {name: small}, spec: {template: {spec: {instanceType: s, ami: a}}}}
  twin: {<<: *small, metadata: {name: twin}}
  large: {<<: *machines, metadata: {name: large}, spec: {template: {spec: {instanceType: l, ami: b}}}}
  boot: {<<: *configs, metadata: {name: boot}, spec: {template: {spec: {}}}}
  plane: {<<: *planes, metadata: {name: plane}, spec: {template: {spec: {kubeadmConfigSpec: {}}}}}
cases:
  - {name: nothing}
  - {name: a version, change: &upgraded {cluster/spec/topology/version: v1.34.2}, plan: {control-plane: replace 0 3 0, web: replace 0 4 0, batch: replace 0 2 0}}
  - name: a hosted control plane has no machines
    given: {class/spec/controlPlane/machineInfrastructure: null}
    change: *upgraded
    plan: &workers {web: replace 0 4 0, batch: replace 0 2 0}
  - name: a cloud's control plane holds settings for its Nodes
    given:
      class/spec/controlPlane: {templateRef: {<<: *planes, kind: AWSManagedControlPlaneTemplate, name: plane}}
      plane/kind: AWSManagedControlPlaneTemplate
    change: {plane/spec/template/spec/imageLookupBaseOS: b}
    plan: {plane: "unknown ? ? ?"}
    why: [the cloud decides]
  - name: a patch may give it those
    given: &patched-plane
      class/spec/controlPlane: {templateRef: {<<: *planes, kind: AWSManagedControlPlaneTemplate, name: plane}}
      plane/kind: AWSManagedControlPlaneTemplate
      class/spec/patches/-:
        name: image
        definitions:
          - selector: {<<: *planes, kind: AWSManagedControlPlaneTemplate, matchResources: {controlPlane: true}}
            jsonPatches:
              - {op: add, path: /spec/template/spec/imageLookupBaseOS, valueFrom: {variable: unused}}
              - {op: add, path: /spec/template/spec/logging, value: {audit: true}}
    change: {cluster/spec/topology/variables/1/value: b}
    plan: {control-plane: "unknown ? ? ?"}
    why: [the cloud decides]
  - {name: but not by a field that reaches no Node, given: *patched-plane, change: {class/spec/patches/1/definitions/0/jsonPatches/1/value/audit: false}}
  - name: and its result may not be known
    given: *patched-plane
    change: {class/spec/patches/1/definitions/0/jsonPatches/0/valueFrom: {template: "{{ sha256sum .unused }}"}}
    plan: {control-plane: "unknown ? ? ?"}
    why: [sha256sum]
  - {name: an edit to its template is named once, given: *patched-plane, change: {plane/spec/template/spec/sshKeyName: b}, plan: {plane: "unknown ? ? ?"}, why: [the cloud decides]}
  - name: an entry holds back the upgrade of those below it
    given: &held {cluster/spec/topology/workers/machineDeployments/0/metadata/annotations: {topology.cluster.x-k8s.io/hold-upgrade-sequence: ""}}
    change: *upgraded
    plan: {control-plane: replace 0 3 0, web: stalls 0 0 0, batch: stalls 0 0 0}
  - {name: and lets go, given: *held, change: {cluster/spec/topology/workers/machineDeployments/0/metadata: null}, plan: &both-unknown {web: "unknown 0 ? 0", batch: "unknown 0 ? 0"}, why: [no longer deferred]}
  - name: an entry's failure domain
    change: &domain {cluster/spec/topology/workers/machineDeployments/0/failureDomain: a}
    plan: &web {web: replace 0 4 0}
    says: ['"path":"spec.topology.workers.machineDeployments[web].failureDomain"', '"kind":"Cluster"']
  - {name: which its class had already, given: {class/spec/workers/machineDeployments/0/failureDomain: a}, change: *domain}
  - {name: a class's failure domain, change: {class/spec/workers/machineDeployments/0/failureDomain: a}, plan: *web, says: ['"spec.workers.machineDeployments[general].failureDomain"']}
  - {name: another worker class, change: {cluster/spec/topology/workers/machineDeployments/0/class: big}, plan: *web}
  - {name: one with the same content, change: {cluster/spec/topology/workers/machineDeployments/0/class: general-2}, plan: &stays {web: inPlace 0 0 0}}
  - {name: another template, change: {class/spec/workers/machineDeployments/0/infrastructure/templateRef/name: large}, plan: *web}
  - {name: one with the same content, change: {class/spec/workers/machineDeployments/0/infrastructure/templateRef/name: twin}, plan: *stays}
  - name: a bootstrap template is edited
    change: &edited {boot/spec/template/spec/preKubeadmCommands: [a]}
    plan: *workers
    says: ['"path":"spec.template.spec.preKubeadmCommands"']
  - {name: kubeadm's default is spelled out, change: {boot/spec/template/spec/format: cloud-config}}
  - {name: a provider's may be, change: {small/spec/template/spec/tenancy: default}, plan: &unknown {web: "unknown 0 ? 0"}, why: [may be the provider's default]}
  - {name: a field that a patch overwrites, change: {small/spec/template/spec/instanceType: xl}}
  - {name: a template's own labels, change: {small/metadata/labels: {a: b}}}
  - {name: the labels that it gives, change: {small/spec/template/metadata/labels: {a: b}}, plan: *web}
  - {name: a class's labels, change: {class/spec/workers/machineDeployments/0/metadata/labels: {node-role.kubernetes.io/a: ""}}, plan: *stays}
  - {name: the control plane's template, change: {plane/spec/template/spec/kubeadmConfigSpec/preKubeadmCommands: [a]}, plan: {control-plane: replace 0 3 0}}
  - {name: its count, change: {cluster/spec/topology/controlPlane/replicas: 5}, plan: {control-plane: grow 2 0 0}}
  - name: a class's strategy sets the pace
    given: {class/spec/workers/machineDeployments/0/rollout/strategy/rollingUpdate/maxSurge: 2, class/spec/workers/machineDeployments/1/rollout/strategy/type: OnDelete}
    change: *edited
    plan: {web: replace 0 4 0, batch: stalls 0 0 0}
    says: [up to 2 at a time]
  - name: only the API version
    given: {boot/spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs: [{name: a, value: b}]}
    change:
      cluster/apiVersion: cluster.x-k8s.io/v1beta1
      cluster/spec/topology/classRef: null
      cluster/spec/topology/class: standard
      boot/apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
      boot/spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs: {a: b}
      class/apiVersion: cluster.x-k8s.io/v1beta1
      class/spec/controlPlane: {ref: {<<: *planes, name: plane}, machineInfrastructure: {ref: {<<: *machines, name: twin}}}
      class/spec/workers/machineDeployments:
        - {class: general, template: {bootstrap: &old-boot {ref: {<<: *configs, name: boot}}, infrastructure: {ref: {<<: *machines, name: small}}}}
        - {class: big, template: {bootstrap: *old-boot, infrastructure: {ref: {<<: *machines, name: large}}}}

  - name: a variable that a patch uses
    change: &resized {cluster/spec/topology/variables/0/value: l}
    plan: *web
    says: ['"path":"spec.topology.variables[size].value"', 'the variable "size" changes, so in the AWSMachineTemplate instanceType changes from "m" to "l"']
  - {name: one that none uses, change: &unused {cluster/spec/topology/variables/1/value: b}}
  - {name: an override hides it, given: {cluster/spec/topology/workers/machineDeployments/0/variables/overrides: [{name: size, value: x}]}, change: *resized}
  - {name: an override, change: {cluster/spec/topology/workers/machineDeployments/0/variables/overrides: [{name: disk, value: 20}]}, plan: *web}
  - {name: a variable falls back to its default, change: {cluster/spec/topology/variables/0: null}, plan: *web}
  - {name: a default is spelled out, change: &spelled {cluster/spec/topology/variables/-: {name: disk, value: 10}}}
  - name: while the Cluster has stored an older one
    change: *spelled
    live: [{kind: Cluster, metadata: {name: prod, namespace: default}, spec: {topology: {variables: [{name: disk, value: 5}]}}}]
    plan: *web
  - {name: a default changes, change: &new-default {class/spec/variables/1/schema/openAPIV3Schema/default: 20}, plan: *stays, says: [keeps the one that it stored]}
  - name: before the Cluster has stored the old one
    change: *new-default
    live: [{kind: Cluster, metadata: {name: prod, namespace: default}, spec: {topology: {variables: [{name: size, value: m}]}}}]
    plan: *web
  - {name: a patch changes, change: {class/spec/patches/0/definitions/0/jsonPatches/1/valueFrom/template: "size: 1{{ .disk }}"}, plan: *web}
  - {name: to the same effect, change: {class/spec/patches/0/definitions/0/jsonPatches/1/valueFrom/template: "{size: {{ .disk | default 1 }} }"}}
  - {name: a patch is removed, change: {class/spec/patches: null}, plan: *web, says: [no longer applies]}
  - {name: a condition turns it off, given: {class/spec/patches/0/enabledIf: '{{ eq .unused "a" }}'}, change: *unused, plan: *web}
  - name: a patch reads the count
    given: {class/spec/patches/0/definitions/0/jsonPatches/0/valueFrom: {variable: builtin.machineDeployment.replicas}}
    change: &grown {cluster/spec/topology/workers/machineDeployments/0/replicas: 5}
    plan: {web: "replace,grow 1 4 0"}
  - name: a function that is not understood
    given: &hashed {class/spec/patches/0/definitions/0/jsonPatches/0/valueFrom: {template: "{{ sha256sum .size }}"}}
    change: *resized
    plan: *unknown
    says: [sha256sum]
    why: [this use of the function "sha256sum"]
  - {name: matters only when its input changes, given: *hashed, change: {<<: *unused, small/spec/template/spec/ami: c}, plan: *web}
  - {name: a variable becomes a placeholder, change: {cluster/spec/topology/variables/0/value: "${SIZE}"}, plan: *unknown, why: [whose value is not known]}
  - {name: an external patch, given: *external, change: *unused, plan: &all-unknown {<<: *both-unknown, control-plane: "unknown 0 ? 0"}, says: [is external], why: [the patch "ext" is external]}
  - {name: may undo an edit, given: *external, change: *edited, plan: *both-unknown, why: [the patch "ext" is external]}
  - {name: and leaves a count known, given: *external, change: *grown, plan: {web: grow 1 0 0}}
  - {name: a template that is kept elsewhere, given: {small: null}, change: *resized, plan: *unknown, why: [does not apply to the template]}
  - {name: a class that is kept elsewhere, given: {class: null}, change: *unused, plan: *all-unknown, why: [do not have its templates in ClusterClass]}
  - {name: leaves a count known too, given: {class: null}, change: *grown, plan: {web: grow 1 0 0}}
  - name: a MachinePool's provider decides
    given:
      class/spec/workers/machinePools: [*general]
      cluster/spec/topology/workers: {machinePools: [{name: web, class: general, replicas: 4}]}
    change: *edited
    plan: *unknown
    why: [a MachinePool's provider decides]

  - {name: a class is removed, change: {class: null}, plan: &all-stall {control-plane: stalls 0 0 0, web: stalls 0 0 0, batch: stalls 0 0 0}}
  - {name: or misspelled, change: {cluster/spec/topology/classRef/name: standrad}, plan: *all-stall, says: ['"standrad" is not among']}
  - {name: a template is removed, change: {large: null}, plan: *all-stall}
  - {name: or misspelled, change: {class/spec/workers/machineDeployments/0/bootstrap/templateRef/name: boots}, plan: *all-stall}
  - {name: a worker class is removed, change: {class/spec/workers/machineDeployments/1: null}, plan: {batch: stalls 0 0 0}}
  - name: or misspelled, which holds up the rest
    change: {<<: *grown, cluster/spec/topology/workers/machineDeployments/1/class: bug}
    plan: {web: stalls 0 0 0, batch: stalls 0 0 0}
  - {name: a paused Cluster, given: {cluster/spec/paused: true}, change: {cluster/spec/topology/workers/machineDeployments/1: null}, plan: {batch: stalls 0 0 0}}

  - name: an entry is renamed
    change: {cluster/spec/topology/workers/machineDeployments/1/name: batch-2}
    plan: {batch: delete 0 0 2, batch-2: create 2 0 0}
    says: [looks like a rename]
  - {name: its name has a placeholder, given: {cluster/spec/topology/workers/machineDeployments/0/name: "${A:=a}"}, change: *grown, plan: {"${A:=a}": grow 1 0 0}}
  - {name: entries change places, change: {cluster/spec/topology/workers/machineDeployments: [{name: batch, class: big, replicas: 2}, {name: web, class: general, replicas: 4}]}}
  - {name: a Cluster is removed, change: {cluster: null}, plan: {control-plane: delete 0 0 3, web: delete 0 0 4, batch: delete 0 0 2}}
  - {name: or added, given: {cluster: null}, change: {cluster: *cluster}, plan: {control-plane: create 3 0 0, web: create 4 0 0, batch: create 2 0 0}}
  - {name: with a worker class that does not exist, given: {cluster: null}, change: {cluster: *cluster, cluster/spec/topology/workers/machineDeployments/1/class: bug}, plan: *all-stall}
  - {name: a count is omitted, change: &omitted {cluster/spec/topology/workers/machineDeployments/0/replicas: null}, plan: {web: shrink 0 0 3}}
  - name: a class raises min
    given: {<<: *omitted, class/spec/workers/machineDeployments/0/metadata/annotations: {*min : "1", *max : "9"}}
    change: {class/spec/workers/machineDeployments/0/metadata/annotations: {*min : "5", *max : "9"}}
    live: [{kind: MachineDeployment, metadata: {name: prod-web-x, namespace: default, labels: {topology.cluster.x-k8s.io/deployment-name: web}}, spec: {clusterName: prod, replicas: 2}}]
    plan: {web: "grow,limits 3 0 0"}
    says: ["spec.workers.machineDeployments[general].metadata.annotations["]

  # Running counts
  - name: a control plane's count comes from the dump
    change: {plane/spec/template/spec/kubeadmConfigSpec/preKubeadmCommands: [a]}
    given: {cluster/spec/topology/controlPlane: null}
    live:
      - {kind: KubeadmControlPlane, metadata: {name: p, namespace: default, labels: {cluster.x-k8s.io/cluster-name: prod}}, spec: {replicas: 5}}
      - {kind: MachineSet, metadata: {name: s, namespace: default}, spec: {clusterName: prod, replicas: 9}}
    plan: {control-plane: replace 0 5 0}
  - {name: or from kubeadm's default, change: {cluster/spec/topology/controlPlane: null}, plan: {control-plane: shrink 0 0 2}}
  - name: another provider's is not known
    given: {plane/kind: RKE2ControlPlaneTemplate, class/spec/controlPlane/templateRef/kind: RKE2ControlPlaneTemplate}
    change: {cluster/spec/topology/controlPlane: null}
    plan: {control-plane: "unknown ? 0 ?"}
    why: [the count that follows is not known]
  - name: a MachinePool's count comes from the dump
    given: &pool {class/spec/workers/machinePools: [*general], cluster/spec/topology/workers: {machinePools: [{name: web, class: general, replicas: 4}]}}
    change: {cluster/spec/topology/workers/machinePools/0: null}
    live: [{kind: MachinePool, metadata: {name: x, namespace: default, labels: {topology.cluster.x-k8s.io/pool-name: web}}, spec: {clusterName: prod, replicas: 7}}]
    plan: {web: delete 0 0 7}
  - {name: its failure domain, given: *pool, change: {cluster/spec/topology/workers/machinePools/0/failureDomain: a}, plan: *unknown, why: [a MachinePool's provider decides]}
  - name: an extension updates no MachinePool
    given: {<<: *pool, extension: {apiVersion: runtime.cluster.x-k8s.io/v1beta2, kind: ExtensionConfig, metadata: {name: updater}}}
    change: *upgraded
    plan: {<<: *web, control-plane: "replace,unknown 0 ? 0"}
    why: [a runtime extension may update]

  # What holds a change up
  - name: one entry defers its upgrade
    given: &deferred {cluster/spec/topology/workers/machineDeployments/0/metadata/annotations: {topology.cluster.x-k8s.io/defer-upgrade: ""}}
    change: *upgraded
    plan: {control-plane: replace 0 3 0, web: stalls 0 0 0, batch: replace 0 2 0}
  - {name: and still scales, given: *deferred, change: *grown, plan: {web: grow 1 0 0}}
  - name: k0s upgrades only its own machines in place
    given: {plane/kind: K0sControlPlaneTemplate, class/spec/controlPlane/templateRef/kind: K0sControlPlaneTemplate}
    change: *upgraded
    plan: {<<: *workers, control-plane: "unknown 0 ? 0"}
    why: [the control plane's provider decides]
  - {name: Flux leaves the Cluster alone, given: &ignored {cluster/metadata/annotations: {kustomize.toolkit.fluxcd.io/ssa: Ignore}}, change: *grown, plan: {web: stalls 0 0 0}}
  - {name: but not its class, given: *ignored, change: *edited, plan: *workers}
  - {name: a topology is taken away, change: {cluster/spec/topology: null}, plan: *all-stall}
  - {name: or added, given: {cluster/spec/topology: null}, change: {cluster: *cluster}, plan: *all-stall}
  - {name: a class that is not pruned, given: {class/metadata/annotations: {argocd.argoproj.io/sync-options: Prune=false}}, change: {class: null}, plan: *all-unknown, why: [the class comes or goes]}
  - {name: a class that a variable names, change: {cluster/spec/topology/classRef/name: "${C}"}, plan: *all-unknown, says: [the class changes from "standard"], why: [do not have its templates in ClusterClass]}
  - name: a class that only the cluster has
    change: {cluster/spec/topology/classRef/name: next}
    live: [{kind: ClusterClass, metadata: {name: next, namespace: default}}]
    plan: *all-unknown
    why: [do not have its templates in ClusterClass]
  - {name: the dump does not save a removed one, change: {class: null}, live: [{kind: ClusterClass, metadata: {name: standard, namespace: default}}], plan: *all-stall}
  - {name: a class in another namespace, given: {class/metadata/namespace: shared, cluster/spec/topology/classRef/namespace: shared}, change: {class/spec/workers/machineDeployments/0/failureDomain: a}, plan: *web}
  - {name: a worker class that a variable names, change: {cluster/spec/topology/workers/machineDeployments/0/class: "${W}"}, plan: *unknown, says: [class changes from "general"], why: [do not have its templates in ClusterClass]}
  - {name: a failure domain without the class, given: {class: null}, change: *domain, plan: *unknown, why: [the class may have the same value]}
  - {name: one that was set, given: {<<: *domain, class: null}, change: {cluster/spec/topology/workers/machineDeployments/0/failureDomain: b}, plan: *web}
  - {name: an empty one inherits, given: {class/spec/workers/machineDeployments/0/failureDomain: a}, change: {cluster/spec/topology/workers/machineDeployments/0/failureDomain: ""}}
  - name: an entry's own rollout replaces its class's strategy
    given: {class/spec/workers/machineDeployments/0/rollout/strategy/type: OnDelete, cluster/spec/topology/workers/machineDeployments/0/rollout/after: "2026-01-01T00:00:00Z"}
    change: *resized
    plan: *web
  - {name: an entry's labels, change: {cluster/spec/topology/workers/machineDeployments/0/metadata/labels: {a: b}}, plan: *stays}
  - {name: a removal is no rename, change: {cluster/spec/topology/workers/machineDeployments/1: null}, given: {cluster/spec/topology/workers/machineDeployments/1/class: general}, plan: {batch: delete 0 0 2}, never_says: [rename]}

  # Templates
  - {name: the cause is the entry's class, change: {cluster/spec/topology/workers/machineDeployments/0/class: big}, plan: *web, says: ['class changes from "general" to "big": '], never_says: [the same templates]}
  - {name: a worker class with the same templates, given: {class/spec/workers/machineDeployments/2: {<<: *general, class: general-2}}, change: {cluster/spec/topology/workers/machineDeployments/0/class: general-2}, plan: *stays, says: [has the same templates]}
  - {name: a template of another kind, given: {gcp: {<<: *small, kind: GCPMachineTemplate, metadata: {name: large}}}, change: {class/spec/workers/machineDeployments/1/infrastructure/templateRef/kind: GCPMachineTemplate}, plan: {batch: replace 0 2 0}, says: [to "GCPMachineTemplate"]}
  - {name: one that is kept elsewhere, given: {small: null, twin: null, large: null}, change: {class/spec/workers/machineDeployments/1/infrastructure/templateRef/name: huge}, plan: &batch-unknown {batch: "unknown 0 ? 0"}, why: [do not have both templates]}
  - {name: one that joins the manifests, given: {large: null}, change: {large: {<<: *small, metadata: {name: large}}}, plan: *batch-unknown, says: [gains its], why: [do not have both templates]}
  - {name: a field goes with an API version, change: {large/apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, large/spec/template/spec/ami: {id: b}}, plan: *batch-unknown, says: [the provider converts], why: [converts between its API versions]}
  - {name: a value changes with one, change: {large/apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, large/spec/template/spec/ami: c}, plan: &batch {batch: replace 0 2 0}}
  - {name: a tag has no default, given: {large/spec/template/spec/additionalTags: {a: b}}, change: {large/spec/template/spec/additionalTags/c: d}, plan: *batch}
  - {name: a map may have one, change: {large/spec/template/spec/rootVolume: {size: 8}}, plan: *batch-unknown, says: [rootVolume is added], why: [may be the provider's default]}
  - {name: a field is removed, change: {large/spec/template/spec/ami: null}, plan: *batch-unknown, why: [may be the provider's default]}
  - {name: no labels are spelled out, change: {large/spec/template/metadata/labels: {}}}
  - {name: a control plane's DNS, change: {plane/spec/template/spec/kubeadmConfigSpec/clusterConfiguration/dns/imageTag: v2}}
  - {name: its machines' template, change: {twin/spec/template/spec/ami: c}, plan: {control-plane: replace 0 3 0}}

  # Patches
  - {name: a selector names a worker class, given: {class/spec/patches/0/definitions/0/selector/matchResources/machineDeploymentClass/names: [big]}, change: *resized, plan: *batch}
  - {name: or its ending, given: {class/spec/patches/0/definitions/0/selector/matchResources/machineDeploymentClass/names: ["*ral"]}, change: *resized, plan: *web}
  - {name: a condition rests on a placeholder, given: {class/spec/patches/0/enabledIf: '{{ eq .unused "b" }}', cluster/spec/topology/variables/1/value: "${ON}"}, change: *resized, plan: *unknown, says: ["rests on a ${VAR}"], why: ['the patch "size" rests on a ${VAR}']}
  - name: or a template's branch does
    given: {class/spec/patches/0/definitions/0/jsonPatches/0/valueFrom: {template: '{{ if eq .size "x" }}a{{ else }}b{{ end }}'}}
    change: {cluster/spec/topology/variables/0/value: "${SIZE}"}
    plan: *unknown
    why: ['the patch "size" rests on a ${VAR}']
  - name: or a function chooses by it, and the choice that is edited may be the real one
    given:
      cluster/spec/topology/variables/0/value: "${SIZE}"
      class/spec/patches/0/definitions/0/jsonPatches/0/valueFrom: {template: '{{ eq .size "x" | ternary "a" "b" }}'}
    change: {class/spec/patches/0/definitions/0/jsonPatches/0/valueFrom: {template: '{{ eq .size "x" | ternary "c" "b" }}'}}
    plan: *unknown
    why: ['the patch "size" rests on a ${VAR}']
  - name: a patch reads the version
    given: {class/spec/patches/0/definitions/0/jsonPatches/0/valueFrom: {variable: builtin.machineDeployment.version}}
    change: *upgraded
    plan: {<<: *workers, control-plane: replace 0 3 0}
    says: [the variable "builtin.machineDeployment.version"]
    never_says: [spec.patches]
  - name: or the labels that a class gives
    given: {class/spec/patches/0/definitions/0/jsonPatches/0/valueFrom: {template: "{{ .builtin.machineDeployment.metadata.labels.a }}"}}
    change: {class/spec/workers/machineDeployments/0/metadata/labels: {a: b}}
    plan: *web
  - name: patches change places
    given:
      class/spec/patches/0/definitions/0/jsonPatches: [&first {op: add, path: /spec/template/spec/ami, value: x}, &second {op: add, path: /spec/template/spec/ami, value: z}]
    change: {class/spec/patches/0/definitions/0/jsonPatches: [*second, *first]}
    plan: *web
    says: [the patches change their order]
    never_says: [is new or changed]
  - {name: an unknown result may hide an edit, given: *hashed, change: {small/spec/template/spec/instanceType: xl}, plan: *unknown, says: [sha256sum], why: [this use of the function "sha256sum"]}
  - name: one that only appends does not
    given: {small/spec/template/spec/groups: [a], class/spec/patches/0/definitions/0/jsonPatches/0: {op: add, path: /spec/template/spec/groups/-, valueFrom: {template: "{{ sha256sum .size }}"}}}
    change: {small/spec/template/spec/groups: [b]}
    plan: *web
  - {name: a sure edit beside an unknown result, given: *hashed, change: {<<: *resized, small/spec/template/spec/ami: c}, plan: *web}
  - {name: a default that no patch reads, change: {class/spec/variables/2/schema/openAPIV3Schema/default: b, cluster/spec/topology/variables/1: null}}
  - {name: a new default that the Cluster overrides, change: {class/spec/variables/0/schema/openAPIV3Schema/default: xl}}

  - name: a template leaves the manifests, and is not pruned
    given: {boot/metadata/annotations: {argocd.argoproj.io/sync-options: Prune=false}, <<: *edited}
    change: {boot: null}
    plan: *both-unknown
    why: [the class loses its KubeadmConfigTemplate "boot"]
    never_says: [change their order]
  - name: a template gains all of its spec
    given: {large/spec/template/spec: null}
    change: {large/spec/template/spec: {instanceType: l}}
    plan: *batch-unknown
    why: ['"large", spec is added']
  - name: every harmless value of another template
    given: {large/spec/template/spec: {instanceType: l, ami: b, rootVolume: {size: 8}}, twin/spec/template/spec/rootVolume: {size: 9}}
    change: {class/spec/workers/machineDeployments/1/infrastructure/templateRef/name: twin}
    plan: *batch
    says: ['ami changes from "b" to "a", and instanceType changes from "l" to "s", and rootVolume.size changes from 8 to 9']
  - name: a variable's number is no integer to Go, which stops the whole Cluster
    change:
      <<: *edited
      class/spec/patches/0/definitions/0/jsonPatches/0/valueFrom: {template: "{{ if gt .disk 100 }}l{{ else }}m{{ end }}"}
    plan: {web: stalls 0 0 0, batch: stalls 0 0 0}
    says: [compares values of two types]
  - {name: but it is a float, change: {class/spec/patches/0/definitions/0/jsonPatches/0/valueFrom: {template: "{{ if gt .disk 100.0 }}l{{ else }}m{{ end }}"}}}
  - name: a comment hides nothing that a template reads
    given: {class/spec/patches/0/definitions/0/jsonPatches/0/valueFrom: {template: '{{/* with a suffix */}}{{ index . "size" }}'}, other: {<<: *cluster, metadata: {name: staging}}}
    change: {<<: *unused, other/spec/topology/variables/0/value: l}
    plan: *web
    says: ['"cluster":"staging"']
    never_says: ['"cluster":"prod"']
  - {name: a feature gate that may be on anyway, change: {plane/spec/template/spec/kubeadmConfigSpec/clusterConfiguration/featureGates/ControlPlaneKubeletLocalMode: true}, plan: {control-plane: "unknown 0 ? 0"}, why: [may be the provider's default]}
  - name: an earlier restart
    given: {cluster/spec/topology/workers/machineDeployments/0/rollout/after: "2999-01-01T00:00:00Z"}
    change: {cluster/spec/topology/workers/machineDeployments/0/rollout/after: "2020-01-01T00:00:00Z"}
    plan: *web
  - name: a cloud's pool that names its image
    given:
      asg: {<<: *machines, kind: AWSMachinePoolTemplate, metadata: {name: asg}, spec: {template: {spec: {awsLaunchTemplate: {ami: {id: ami-1}}}}}}
      class/spec/workers/machinePools: [{<<: *general, infrastructure: {templateRef: {<<: *machines, kind: AWSMachinePoolTemplate, name: asg}}}]
      cluster/spec/topology/workers: {machinePools: [{name: web, class: general, replicas: 4}]}
    change: *upgraded
    plan: {<<: *unknown, control-plane: replace 0 3 0}
    why: [a MachinePool's provider decides]

  # Upgrades that are refused
  - name: a minor version is skipped
    change: &skipped {cluster/spec/topology/version: v1.36.0}
    live: &base-runs [{kind: Cluster, metadata: {name: prod}, spec: {topology: {version: v1.34.1}}}]
    plan: *all-stall
    says: [skips a minor version]
  - name: or the base was a step back that was refused
    change: *skipped
    plan: &may-be-replaced {control-plane: "unknown 0 ? 0", web: "unknown 0 ? 0", batch: "unknown 0 ? 0"}
    why: ["skips a minor version, but it may have refused the base's version too"]
  - {name: unless the class lists the way, given: &listed {class/spec/kubernetesVersions: [v1.34.1, v1.35.0, v1.36.0]}, change: *skipped, plan: &all-replaced {<<: *workers, control-plane: replace 0 3 0}}
  - {name: or an extension does, given: {class/spec/upgrade/external/generateUpgradePlanExtension: plan.ext}, change: *skipped, plan: *all-replaced}
  - {name: or the class is out of sight, given: {class: null}, change: *skipped, plan: *all-replaced}
  - {name: a version that the class does not list, given: *listed, change: *upgraded, plan: *all-stall, says: [kubernetesVersions]}
  - {name: a lower version, change: &lowered {cluster/spec/topology/version: v1.34.0}, live: *base-runs, plan: *all-stall, says: [refuses to lower]}
  - {name: or the base was a skip that was refused, change: *lowered, plan: *may-be-replaced, why: [give the Cluster to --live]}
  - {name: a dump without the Cluster does not settle that, change: *lowered, live: [{kind: Cluster, metadata: {name: other}, spec: {topology: {version: v1.34.1}}}], plan: *may-be-replaced, why: [refuses to lower]}
  - {name: with the check turned off, given: {cluster/metadata/annotations: {unsafe.topology.cluster.x-k8s.io/disable-update-version-check: ""}}, change: *lowered, plan: *all-replaced}
  - {name: or above the one that runs, change: *lowered, live: [{kind: Cluster, metadata: {name: prod}, spec: {topology: {version: v1.33.0}}}], plan: *all-replaced}
  - {name: a refusal does not hold up the class, change: {<<: [*lowered, *edited]}, live: *base-runs, plan: {control-plane: "replace,stalls 0 3 0", web: "replace,stalls 0 4 0", batch: "replace,stalls 0 2 0"}}
  - name: and Flux may force it
    given: {cluster/metadata/annotations: {kustomize.toolkit.fluxcd.io/force: Enabled}}
    change: *lowered
    plan: {control-plane: "delete,create 3 0 3", web: "delete,create 4 0 4", batch: "delete,create 2 0 2"}
  - name: its Namespace is removed
    given: {namespace: {apiVersion: v1, kind: Namespace, metadata: {name: shop}}, cluster/metadata/namespace: shop, cluster/spec/topology/classRef/namespace: default}
    change: {namespace: null}
    plan: {control-plane: delete 0 0 3, web: delete 0 0 4, batch: delete 0 0 2}

  # Clusters that the manifests lack
  - name: a class reaches a Cluster that only the dump has
    given: &no-cluster {cluster: null}
    change: *edited
    live:
      - *cluster
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: MachineDeployment
        metadata: {name: x, labels: {topology.cluster.x-k8s.io/deployment-name: web}}
        spec: {clusterName: prod, replicas: 200, template: {spec: {bootstrap: {configRef: {<<: *configs, name: boot}}}}}
    plan: {web: replace 0 200 0, batch: replace 0 2 0}
  - name: and so do its limits
    given: {<<: *no-cluster, class/spec/workers/machineDeployments/0/metadata/annotations: {*min : "1", *max : "9"}}
    change: {class/spec/workers/machineDeployments/0/metadata/annotations: {*min : "1", *max : "5"}}
    live: [{<<: *cluster, spec: {topology: {classRef: {name: standard}, workers: {machineDeployments: [{name: web, class: general}]}}}}]
    plan: {web: limits 0 0 0}
  - {name: one that both have is planned once, change: *edited, live: [*cluster], plan: *workers, never_says: ['"file":"live"']}
  - {name: one that is being deleted is not, given: *no-cluster, change: *edited, live: [{<<: *cluster, metadata: {name: prod, deletionTimestamp: now}}, &some-group {kind: MachineDeployment, metadata: {name: x}}]}
  - name: a class that no Cluster in sight uses
    given: *no-cluster
    change: &class-edited {class/spec/workers/machineDeployments/0/failureDomain: a}
    plan: &class-unknown {standard: "unknown ? ? ?"}
    why: &out-of-sight [may be used by groups that are not among the manifests]
  - {name: or its template, given: *no-cluster, change: *edited, plan: {boot: "unknown ? ? ?"}, why: *out-of-sight}
  - {name: or it is removed, given: *no-cluster, change: {class: null}, plan: *class-unknown, why: *out-of-sight}
  - {name: the dump shows that none does, given: *no-cluster, change: *class-edited, live: [{kind: Cluster, metadata: {name: other}}]}
  - {name: unless it has no Clusters, given: *no-cluster, change: *class-edited, live: [*some-group], plan: *class-unknown, why: *out-of-sight}
  - {name: or one that cannot be planned, given: *no-cluster, change: *class-edited, live: [{kind: Cluster, metadata: {name: other}, spec: {topology: {class: standard}}}], plan: *class-unknown, why: *out-of-sight}
