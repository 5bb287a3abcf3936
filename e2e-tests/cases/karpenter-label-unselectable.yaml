cases:
  - name: a synced label before 1.9
    settings: &old {karpenterVersion: "1.8"}
    object: &group {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {node.cluster.x-k8s.io/pool: gpu}}}}}
    expect: {warned: [karpenter-label-unselectable]}
  - name: the one synced domain that 1.8 accepts
    settings: *old
    object: {<<: *md, spec: {replicas: 2, template: {metadata: {labels: {node-restriction.kubernetes.io/pool: gpu}}}}}
  - {name: a label that is not synced, settings: *old, object: {<<: *machine, metadata: {labels: {cluster.x-k8s.io/cluster-name: a}}}}
  - {name: from 1.9 on, settings: {karpenterVersion: v1.9.0}, object: *group}
