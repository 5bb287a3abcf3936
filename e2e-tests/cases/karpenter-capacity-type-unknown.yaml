cases:
  - name: an underscore
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [on_demand, spot]}]}}}}
    expect: {warned: [karpenter-capacity-type-unknown], says: [Write on-demand.]}
  - {name: the three types, object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [on-demand, spot, reserved]}, {key: a, values: [b]}]}}}}}
  - name: as a label
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {karpenter.sh/capacity-type: preemptible}}}}}
    expect: {warned: [karpenter-capacity-type-unknown], says: ["Write on-demand, spot or reserved."]}
