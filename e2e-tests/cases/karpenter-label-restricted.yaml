cases:
  - name: a synced domain before 1.9
    settings: &old {karpenterVersion: "1.8"}
    object: &pool {<<: *nodepool, spec: {template: {metadata: {labels: {node.cluster.x-k8s.io/pool: gpu}}}}}
    expect: {denied: [karpenter-label-restricted], says: [node-restriction.kubernetes.io/pool]}
  - {name: the same from 1.9 on, settings: {karpenterVersion: "1.9"}, object: *pool}
  - {name: ten is after nine, settings: {karpenterVersion: v1.10.2}, object: *pool}
  - {name: unset means the newest, object: *pool}
  - name: what every version refuses
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: kubernetes.io/hostname}, {key: karpenter.sh/capacity-type}, {key: karpenter.sh/nodepool}, {key: notkarpenter.sh/a}]}}}}
    expect: {denied: [karpenter-label-restricted, karpenter-label-restricted, karpenter-label-restricted], says: ["spec.template.spec.requirements[2].key"]}
  - name: the exceptions before 1.9
    settings: *old
    object:
      <<: *nodepool
      spec:
        template:
          metadata: {labels: {node-restriction.kubernetes.io/a: b, kops.k8s.io/a: b, mynode.kubernetes.io/a: b, example.com/a: b}}
          spec: {requirements: [{key: kubernetes.io/arch}, {key: topology.kubernetes.io/zone}, {key: node.kubernetes.io/instance-type}, {key: beta.kubernetes.io/os}]}
  - {name: no dot boundary before 1.9, settings: *old, object: {<<: *nodepool, spec: {template: {metadata: {labels: {notkubernetes.io/a: b}}}}}, expect: {denied: [karpenter-label-restricted]}}
