cases:
  - name: a NodePool that has it only at start-up
    settings: &gpu {nodes: {taints: [&taint {key: nvidia.com/gpu, effect: NoSchedule}]}}
    object: {<<: *nodepool, spec: {template: {spec: {startupTaints: [*taint]}}}}
    expect: {denied: [nodes-taint-missing], says: [start-up taint]}
  - {name: a lasting taint, settings: *gpu, object: &tainted {<<: *nodepool, spec: {template: {spec: {taints: [{<<: *taint, value: any}]}}}}}
  - {name: no taint, settings: *gpu, object: *nodepool, expect: &denied {denied: [nodes-taint-missing]}}
  - {name: another effect, settings: *gpu, object: {<<: *nodepool, spec: {template: {spec: {taints: [{<<: *taint, effect: PreferNoSchedule}]}}}}, expect: *denied}
  - {name: another value, settings: &present {nodes: {taints: [{<<: *taint, value: present}]}}, object: *tainted, expect: {<<: *denied, says: ['to "present" in spec.template.spec.taints[0]']}}
  - {name: a stored pool, settings: *gpu, object: *nodepool, before: {spec: {weight: 1}}, expect: {warned: [nodes-taint-missing], says: [Not denied]}}
  - {name: taking it away, settings: *gpu, object: *nodepool, before: *tainted, expect: *denied}
  - {name: an override asks for it, settings: {overrides: [{match: {namespaces: [default]}, reason: GPUs, <<: *gpu}]}, object: *md, expect: {<<: *denied, says: ["override: GPUs"]}}

  - {name: on a machine template, settings: *gpu, object: {<<: *md, spec: {replicas: 2, template: {spec: {taints: [&always {<<: *taint, propagation: Always}]}}}}}
  - name: one that is set only once
    settings: *gpu
    object: {<<: *md, spec: {replicas: 2, template: {spec: {taints: [{<<: *taint, propagation: OnInitialization}]}}}}
    expect: {<<: *denied, says: ["Set {propagation: Always}"]}
  - name: without lookups the remedy names both ways
    settings: *gpu
    object: &booted {<<: *md, spec: {replicas: 2, template: {spec: {bootstrap: *bootstrap}}}}
    expect: {<<: *denied, says: [MachineTaintPropagation, 'nodeRegistration.taints of KubeadmConfigTemplate "boot", with lookups: true']}
  - name: with lookups, kubelet's taint counts
    settings: &looked-up {<<: *gpu, lookups: true}
    object: *booted
    lookups: [{get: *get-bootstrap, returns: &config {<<: *kct, spec: {template: {spec: {joinConfiguration: {nodeRegistration: {taints: [*taint]}}}}}}}]
  - name: unless kubelet's flag replaces it
    settings: *looked-up
    object: *booted
    lookups: [{get: *get-bootstrap, returns: {<<: *kct, spec: {template: {spec: {joinConfiguration: {nodeRegistration: {taints: [*taint], kubeletExtraArgs: [{name: register-with-taints, value: "a:NoSchedule"}]}}}}}}}]
    expect: {<<: *denied, says: [to the comma list in]}
  - {name: a config may not lose it, settings: *looked-up, object: *kct, before: *config, expect: {<<: *denied, says: ["this takes nvidia.com/gpu:NoSchedule"]}}
  - {name: nor need it have it, settings: *looked-up, object: *kct}
  - name: a pool entry inherits it
    settings: *gpu
    object: {<<: *cluster, spec: {topology: {classRef: {name: standard}, workers: {machineDeployments: [{name: web, class: worker, replicas: 1}]}}}}
    lookups: &class-with-it [{get: *get-class, returns: {<<: *class, spec: {workers: {machineDeployments: [{class: worker, taints: [*always]}]}}}}]
  - name: until its own list replaces the class's
    edit: {spec: {topology: {workers: {machineDeployments: [{name: web, class: worker, replicas: 1, taints: [{<<: *always, key: other}]}]}}}}
    lookups: *class-with-it
    expect: *denied
