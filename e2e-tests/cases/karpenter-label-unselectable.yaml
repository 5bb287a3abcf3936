cases:
  - name: a synced label before 1.9
    settings: &old {karpenterVersion: "1.8"}
    object: &group
      <<: *md
      metadata: &member {labels: {node.cluster.x-k8s.io/karpenter-member: ""}}
      spec: &synced {replicas: 2, template: {metadata: {labels: {node.cluster.x-k8s.io/pool: gpu}}}}
    expect: &warned {warned: [karpenter-label-unselectable]}
  - name: the one synced domain that 1.8 accepts
    settings: *old
    object: {<<: *md, metadata: *member, spec: {replicas: 2, template: {metadata: {labels: {node-restriction.kubernetes.io/pool: gpu}}}}}
  - {name: a label that is not synced, settings: *old, object: {<<: *md, metadata: *member, spec: {replicas: 2, template: {metadata: {labels: {cluster.x-k8s.io/cluster-name: a}}}}}}
  - {name: from 1.9 on, settings: {karpenterVersion: v1.9.0}, object: *group}
  - {name: no version, object: *group}
  - {name: a group that Karpenter does not scale, settings: *old, object: {<<: *md, spec: *synced}}
  - name: a pool entry, whose own mark passes
    settings: *old
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {labels: {node.cluster.x-k8s.io/karpenter-member: "", node.cluster.x-k8s.io/pool: gpu}}}]}}}}
    expect: *warned
