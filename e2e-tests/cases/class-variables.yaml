# What a Cluster's variables put on Nodes, through the patches of its class.
cases:
  - name: a map of labels
    settings: &pci {nodeLabels: {deniedDomains: [pci.example.com]}}
    object: &with-labels
      <<: *cluster
      spec:
        topology:
          classRef: {name: standard}
          variables: [{name: labels, value: {pci.example.com/zone: a, acme.io/team: web}}]
          workers: &one-pool {machineDeployments: [{name: general, class: worker}]}
    lookups: &ranging
      - get: &get-class [cluster.x-k8s.io/v1beta2, ClusterClass, default, standard]
        returns:
          <<: *class
          spec:
            workers: &workers {machineDeployments: [{class: worker}, {class: plain}]}
            patches:
              - name: labels
                enabledIf: "{{ if .off }}false{{ else }}true{{ end }}"
                definitions:
                  - selector: &for-workers
                      apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
                      kind: KubeadmConfigTemplate
                      matchResources: {machineDeploymentClass: {names: [work*]}}
                    jsonPatches:
                      - op: add
                        path: &flags /spec/template/spec/joinConfiguration/nodeRegistration/kubeletExtraArgs/-
                        valueFrom:
                          template: |
                            name: node-labels
                            value: "platform.io/pool={{ .builtin.machineDeployment.topologyName }},platform.io/zone={{ .zone }}{{ range $key, $value := .labels }},{{ $key }}={{ $value }}{{ end }}"
                      - {op: add, path: /spec/template/spec/files, valueFrom: {template: "{{ sha256sum .labels }}"}}
    expect: &denied {denied: [label-domain-denied], says: ['spec.topology.variables: "pci.example.com/zone"']}
  - {name: what the class spells out is its own to answer for, settings: {nodeLabels: {allowedDomains: [acme.io]}}, object: *with-labels, lookups: *ranging, expect: *denied}
  - {name: a stored one, settings: *pci, object: *with-labels, before: {}, lookups: *ranging, expect: {warned: [label-domain-denied], says: [already stored]}}
  - name: a value that holds a second label
    settings: *pci
    object: {<<: *cluster, spec: {topology: {classRef: {name: standard}, variables: [{name: zone, value: "a,pci.example.com/zone=a"}], workers: *one-pool}}}
    lookups: *ranging
    expect: *denied
  - name: an entry's own value
    settings: *pci
    object:
      <<: *cluster
      spec:
        topology:
          classRef: {name: standard}
          workers:
            machineDeployments:
              - {name: general, class: worker, variables: &own {overrides: [{name: labels, value: {pci.example.com/zone: a}}]}}
              - {name: not-selected, class: plain, variables: *own}
    lookups: *ranging
    expect: {<<: *denied, says: ["[general].variables.overrides: "]}
  - name: a patch that is not enabled
    settings: *pci
    object: {<<: *cluster, spec: {topology: {classRef: {name: standard}, variables: [{name: "off", value: true}, {name: labels, value: {pci.example.com/zone: a}}], workers: *one-pool}}}
    lookups: *ranging
  - name: a variable as it is, for the control plane
    settings: *pci
    object: {<<: *cluster, spec: {topology: {classRef: {name: standard}, variables: [{name: agent, value: {labels: [pci.example.com/zone=a]}}]}}}
    lookups:
      - get: *get-class
        returns:
          <<: *class
          spec:
            patches:
              - definitions:
                  - selector: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: RKE2ControlPlaneTemplate, matchResources: {controlPlane: true}}
                    jsonPatches: [{op: add, path: /spec/template/spec/agentConfig/nodeLabels, valueFrom: {variable: agent.labels}}]
    expect: *denied
  - name: a patch that cannot be run is not passed in silence
    settings: *pci
    object: *with-labels
    lookups:
      - get: *get-class
        returns: {<<: *class, spec: {workers: *workers, patches: [{name: labels, definitions: [{selector: *for-workers, jsonPatches: [{path: *flags, valueFrom: {template: "{{ b64dec .labels }}"}}]}]}]}}
    expect: {warned: [label-domain-denied], says: ['patch "labels" could not be run, so its result was not held to nodeLabels']}
  - name: nor is an external one
    settings: *pci
    object: *with-labels
    lookups: &external
      - get: *get-class
        returns: {<<: *class, spec: {workers: *workers, patches: [{name: all, external: {generatePatchesExtension: a.b}}]}}
    expect: {warned: [label-domain-denied], says: ['patch "all" is external, so its result was not held to nodeLabels']}
  - {name: which cannot size a MachineDeployment, settings: {limits: {maxNodes: 5}}, object: *with-labels, lookups: *external}
  - name: one that would take too much work is refused
    settings: *pci
    object: *with-labels
    lookups:
      - get: *get-class
        returns:
          <<: *class
          spec:
            workers: *workers
            patches:
              - name: labels
                definitions:
                  - selector: *for-workers
                    jsonPatches: [{path: *flags, valueFrom: {template: '{{ $a := .labels }}{{ range splitList "." "........................" }}{{ $a = list $a $a }}{{ end }}'}}]
    expect: {<<: *denied, says: [takes too much work]}

  - name: the sizes of a cloud's pool
    settings: &bounds {limits: {minNodes: 2, maxNodes: 30}}
    object: &sized
      <<: *cluster
      spec:
        topology:
          classRef: {name: standard}
          variables: [{name: most, value: 500}]
          workers: {machinePools: [{name: general, class: worker}]}
    lookups:
      - get: *get-class
        returns:
          <<: *class
          spec:
            workers: &pools {machinePools: [{class: worker}]}
            patches:
              - definitions:
                  - selector: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedMachinePoolTemplate, matchResources: &for-pools {machinePoolClass: {names: ["*"]}}}
                    jsonPatches: [{op: add, path: /spec/template/spec/scaling, valueFrom: {template: "minSize: 1\nmaxSize: {{ .most }}"}}]
    expect: {denied: [limits-ceiling, limits-floor], says: ["spec.topology.variables: max size 500", min size 1 would]}
  - name: a provider's default is not the patch's
    settings: *bounds
    object: *sized
    lookups:
      - get: *get-class
        returns:
          <<: *class
          spec:
            workers: *pools
            patches:
              - definitions:
                  - selector: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPManagedMachinePoolTemplate, matchResources: *for-pools}
                    jsonPatches: [{op: add, path: /spec/template/spec/scaling/maxCount, value: 31}]
    expect: {denied: [limits-ceiling], says: ["classRef.name: max size 31"]}
  - name: a size for another pool
    settings: &thirty {limits: {maxNodes: 30}}
    object: *sized
    lookups:
      - get: *get-class
        returns:
          <<: *class
          spec:
            workers: *pools
            patches:
              - enabledIf: '{{ eq .builtin.machinePool.topologyName "big" }}'
                definitions: &large
                  - selector: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedMachinePoolTemplate, matchResources: *for-pools}
                    jsonPatches: [{op: add, path: /spec/template/spec/scaling, value: {minSize: 2, maxSize: 50}}]
  - name: one for this pool
    settings: *thirty
    object: *sized
    lookups: [{get: *get-class, returns: {<<: *class, spec: {workers: *pools, patches: [{enabledIf: '{{ eq .builtin.machinePool.topologyName "general" }}', definitions: *large}]}}}]
    expect: {denied: [limits-ceiling]}
  - name: one whose condition only Cluster API can answer
    settings: *thirty
    object: *sized
    lookups: [{get: *get-class, returns: {<<: *class, spec: {workers: *pools, patches: [{enabledIf: '{{ eq .builtin.machinePool.name "a" }}', definitions: *large}]}}}]
    expect: {warned: [limits-ceiling], says: [could not be run]}

  - name: a patch hands an entry's own labels to kubelet
    settings: *pci
    object: {<<: *cluster, spec: {topology: {classRef: {name: standard}, workers: {machineDeployments: [{name: general, class: worker, metadata: {labels: {pci.example.com/zone: a}}}]}}}}
    lookups:
      - get: *get-class
        returns:
          <<: *class
          spec:
            workers: *workers
            patches:
              - definitions:
                  - selector: *for-workers
                    jsonPatches:
                      - path: *flags
                        valueFrom:
                          template: |
                            name: node-labels
                            value: "{{ range $key, $value := .builtin.machineDeployment.metadata.labels }}{{ $key }}={{ $value }},{{ end }}"
    expect: {denied: [label-domain-denied]}
