cases:
  - name: only on the group itself
    object: {<<: *md, metadata: &role {labels: {node-role.kubernetes.io/worker: ""}}}
    expect: &warned {warned: [label-misplaced], says: [Move it to spec.template.metadata.labels.]}
  - {name: on its template too, object: {<<: *md, metadata: *role, spec: {replicas: 2, template: {metadata: *role}}}}
  - {name: Karpenter's mark is meant for the group, object: {<<: *md, metadata: {labels: {node.cluster.x-k8s.io/karpenter-member: "", team: a}}}}
  - name: on the template of a pool that has no Machines
    object: {<<: *mp, spec: {replicas: 2, template: {metadata: *role, spec: *on-eks}}}
    expect: {<<: *warned, says: ["spec.labels, as node.kubernetes.io/worker."]}
  - {name: of one that may have, object: &optional {<<: *mp, spec: {replicas: 1, template: {metadata: *role, spec: *on-asg}}}}
  - {name: and turns out to have none, settings: &on {lookups: true}, object: *optional, lookups: [{get: *get-asg, returns: {<<: *asg, status: {ready: true}}}], expect: {<<: *warned, says: [kubelet's node-labels]}}
  - {name: a pool with no status does not say yet, settings: *on, object: *optional, lookups: [{get: *get-asg, returns: *asg}]}
  - {name: its status says that it has them, settings: *on, object: *optional, lookups: [{get: *get-asg, returns: {<<: *asg, status: {infrastructureMachineKind: AWSMachine}}}]}
  - name: a class names the kind of its pools
    object: {<<: *class, spec: {workers: {machinePools: [{class: a, metadata: *role, infrastructure: {templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedMachinePoolTemplate, name: a}}}]}}}
    expect: {<<: *warned, says: [spec.nodeLabels]}
