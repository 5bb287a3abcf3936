cases:
  - name: a taint that lasts only while the Node starts
    object: {<<: *md, metadata: {annotations: *from-zero}, spec: &booting {replicas: 2, template: {spec: {taints: [&once {key: example.com/booting, effect: NoSchedule, propagation: OnInitialization}]}}}}
    expect: &warned {warned: [scale-from-zero-blocked]}
  - {name: a group that never reaches zero, object: {<<: *md, metadata: {annotations: *two-to-six}, spec: *booting}}
  - name: one that the autoscaler drops by itself
    object: {<<: *md, metadata: {annotations: *from-zero}, spec: {replicas: 0, template: {spec: {taints: [{<<: *once, key: startup-taint.cluster-autoscaler.kubernetes.io/a}, {key: node.kubernetes.io/not-ready, effect: NoExecute}]}}}}
  - {name: one that is predicted by hand, object: {<<: *md, metadata: {annotations: {<<: *from-zero, *taints : "node.cilium.io/agent-not-ready:NoSchedule,gpu:NoSchedule"}}}, expect: *warned}
  - name: an entry inherits its class's taints unless it has its own
    settings: {lookups: true}
    object:
      <<: *cluster
      spec: {topology: {classRef: {name: base}, workers: {machineDeployments: [{name: a, class: web}, {name: b, class: web, taints: [{key: gpu, effect: NoSchedule}]}]}}}
    lookups: [{get: [cluster.x-k8s.io/v1beta2, ClusterClass, default, base], returns: {<<: *class, spec: {workers: {machineDeployments: [{class: web, metadata: {annotations: *from-zero}, taints: [*once]}]}}}}]
    expect: {<<: *warned, says: ["machineDeployments[a].taints (from its class)"]}
