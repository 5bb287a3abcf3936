# Rancher's own Cluster, and the MachineDeployments that it makes.
cases:
  - name: quantity beside Rancher's limits
    object:
      <<: *rancher
      spec: {rkeConfig: {machinePools: [{name: a, quantity: 2, autoscalingMinSize: 1, autoscalingMaxSize: 6, labels: {tier: gpu}, taints: [{key: gpu, effect: NoSchedule}, {key: "", effect: NoSchedule}]}]}}
  - name: its labels go to kubelet
    object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, labels: {node-restriction.kubernetes.io/group: a}}]}}}
    expect: {denied: [kubelet-label-refused], says: ["machinePools[a].labels[", have a controller put it on the Node]}
  - {name: and so do its arguments, object: {<<: *rancher, spec: {rkeConfig: {machineGlobalConfig: {kubelet-arg: node-labels=k8s.io/a=b}}}}, expect: {denied: [kubelet-label-refused]}}
  - name: hand-written limits are judged as a group's
    object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, machineDeploymentAnnotations: &bad {*min : "5", *max : "3"}}]}}}
    expect: {denied: [limits-invalid], says: ["machineDeploymentAnnotations[", stops autoscaling]}
  - {name: Rancher's own win over them, object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, machineDeploymentAnnotations: *bad, autoscalingMinSize: 1, autoscalingMaxSize: 3}]}}}}
  - {name: a quantity outside them, object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, quantity: 9, autoscalingMinSize: 1, autoscalingMaxSize: 3}]}}}, expect: {warned: [replicas-outside-limits]}}
  - name: dropping quantity
    object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a}]}}}
    before: {spec: {rkeConfig: {machinePools: [{name: a, quantity: 5}]}}}
    expect: {warned: [replicas-shrunk], says: [from 5 to 1]}
  - name: only workers must be autoscaled
    settings: {limits: {required: true}}
    object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, etcdRole: true}, {name: b, controlPlaneRole: true}, {name: c, workerRole: true}]}}}
    expect: {denied: [limits-required], says: ["machinePools[c]"]}
  - name: Rancher's webhook writes the autoscaler's count back
    settings: {limits: {maxNodes: 5}, rules: {replicas-ceiling: deny}}
    object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, quantity: 6}]}}}
    before: {spec: {rkeConfig: {machinePools: [{name: a, quantity: 5}]}}}
    request: {userInfo: {username: "system:serviceaccount:cattle-system:rancher-webhook"}}
    expect: {warned: [replicas-ceiling]}
  - name: a pool's MachineDeployment goes by the pool's name, and is predicted from Rancher's notes
    settings: {limits: {maxNodes: 5}, overrides: [{match: {pools: [gpu]}, limits: {maxNodes: 6}}]}
    object:
      <<: *md
      metadata: {annotations: *from-zero}
      spec:
        replicas: 0
        template:
          metadata:
            labels: {rke.cattle.io/rke-machine-pool-name: gpu, tier: gpu}
            annotations: {rke.cattle.io/labels: '{"tier":"gpu"}', rke.cattle.io/taints: '[{"key":"gpu","effect":"NoSchedule"}]'}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : tier=gpu, *taints : "gpu:NoSchedule", *marker : '{"version":1,"labels":{"value":"tier=gpu","fromPool":"tier=gpu"},"taints":{"value":"gpu:NoSchedule","fromPool":"gpu:NoSchedule"}}'}}}
  - {name: a Cluster of another group, object: {apiVersion: provisioning.example.com/v1, kind: Cluster, spec: {rkeConfig: 3}}}
  - name: a raised min does not move a group's count, which Rancher would write back
    object:
      <<: *md
      metadata: {annotations: {*min : "3", *max : "9"}, managedFields: *scaled}
      spec: {replicas: 1, template: {metadata: {labels: {rke.cattle.io/rke-machine-pool-name: a}}}}
    before: {metadata: {annotations: {*min : "1"}}}
    request: {userInfo: {username: "system:serviceaccount:cattle-system:rancher"}}
    expect: {warned: [replicas-outside-limits]}
  - name: whoever raises it on the Cluster is told
    object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, quantity: 1, autoscalingMinSize: 3, autoscalingMaxSize: 9}]}}}
    before: {spec: {rkeConfig: {machinePools: [{name: a, quantity: 1, autoscalingMinSize: 1, autoscalingMaxSize: 9}]}}}
    expect: {warned: [replicas-outside-limits], says: ["machinePools[a].quantity", Scale the group to 3]}
  - name: noted labels reach the Node, and Rancher's own need not
    settings: {nodeLabels: {requireSynced: true, allowedDomains: [example.com, node.kubernetes.io]}}
    object:
      <<: *md
      spec:
        replicas: 2
        template:
          metadata:
            labels: {rke.cattle.io/rke-machine-pool-name: a, rke.cattle.io/worker-role: "true", cattle.io/os: linux, example.com/a: b, node.kubernetes.io/c: d}
            annotations: {rke.cattle.io/labels: '{"example.com/a":"b","node.kubernetes.io/c":"d"}'}
  - name: a label that is not noted stays on the Machine
    edit: {spec: {template: {metadata: {labels: {example.com/e: f}}}}}
    expect: {denied: [label-not-synced], says: [example.com/e]}
  - name: a noted label goes through kubelet
    object:
      <<: *md
      spec:
        replicas: 2
        template:
          metadata:
            labels: {rke.cattle.io/rke-machine-pool-name: a, workload.node-role.kubernetes.io/db: "true"}
            annotations: {rke.cattle.io/labels: '{"workload.node-role.kubernetes.io/db":"true"}'}
    expect: {warned: [provider-value-ignored], says: [kubelet exits on the label, Change it in the pool]}
  - name: kubelet's flag replaces the pools' taints
    object: {<<: *rancher, spec: {rkeConfig: {machineGlobalConfig: &flag {kubelet-arg: ["register-with-taints=a:NoSchedule"]}, machinePools: [{name: a, taints: [{key: b, effect: NoSchedule}]}]}}}
    expect: {warned: [provider-value-ignored], says: [replaces the taints of every pool]}
  - {name: if they have any, object: {<<: *rancher, spec: {rkeConfig: {machineGlobalConfig: *flag, machinePools: [{name: a}]}}}}
  - name: a size that the autoscaler's Rancher provider cannot read
    object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, machineDeploymentAnnotations: {&cattle-min cluster.provisioning.cattle.io/autoscaler-min-size: "1", &cattle-max cluster.provisioning.cattle.io/autoscaler-max-size: ten}}]}}}
    expect: {denied: [limits-invalid], says: [stops autoscaling for every node group, 'such as "3"']}
  - name: its max holds even below its min
    settings: {limits: {maxNodes: 10}}
    object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, machineDeploymentAnnotations: {*cattle-min : "600", *cattle-max : "500"}}]}}}
    expect: {denied: [limits-invalid, limits-ceiling], says: [cannot keep this pool between them]}
  - {name: its max of 0 does no harm, object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, quantity: 0, machineDeploymentAnnotations: {*cattle-min : "0", *cattle-max : "0"}}]}}}}
