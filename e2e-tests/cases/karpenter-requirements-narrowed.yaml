cases:
  - name: no fallback to on-demand
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {karpenter.sh/capacity-type: spot}}, spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand]}]}}}}
    expect: &warned {warned: [karpenter-requirements-narrowed], says: ['down to "spot", so no Node gets "on-demand"']}
  - name: the label repeats the requirement
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {karpenter.sh/capacity-type: spot}}, spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot]}]}}}}
  - name: or what is left of two
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {example.com/team: a}}, spec: {requirements: [{key: example.com/team, operator: In, values: [a, b]}, {key: example.com/team, operator: NotIn, values: [b]}]}}}}
  - name: a key of your own
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {example.com/team: a}}, spec: {requirements: [{key: example.com/team, operator: In, values: [a, b]}]}}}}
    expect: {<<: *warned, says: ['no Node gets "b"']}
  - name: a deprecated key
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {beta.kubernetes.io/arch: amd64}}, spec: {requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]}}}}
    expect: {<<: *warned, says: ["labels[beta.kubernetes.io/arch]"]}
  - name: a bound
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {karpenter.k8s.aws/instance-cpu: "4"}}, spec: {requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: ["2"]}]}}}}
    expect: {<<: *warned, says: [another value]}
  - name: requirements that name no value
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {example.com/team: a}}, spec: {requirements: [{key: example.com/team, operator: Exists}, {key: example.com/team, operator: NotIn, values: [b]}]}}}}
  - name: a label that is ruled out has its own rule
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {topology.kubernetes.io/zone: c}}, spec: {requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}]}}}}
    expect: {denied: [karpenter-requirements-impossible]}
