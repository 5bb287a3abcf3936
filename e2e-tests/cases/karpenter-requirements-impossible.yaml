cases:
  - name: two requirements on one key must both hold
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}, {key: topology.kubernetes.io/zone, operator: In, values: [b]}]}}}}
    expect: &denied {denied: [karpenter-requirements-impossible], says: ["requirements[1]: ", launches no Node]}
  - name: alternatives in one list
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}]}}}}
  - name: two lists with a value in common
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}, {key: topology.kubernetes.io/zone, operator: In, values: [b, c]}, {key: topology.kubernetes.io/zone, operator: NotIn, values: [a]}, {key: topology.kubernetes.io/zone, operator: Exists}]}}}}
  - name: In and NotIn
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [a]}, {key: node.kubernetes.io/instance-type, operator: NotIn, values: [a]}]}}}}
    expect: *denied
  - name: a label that every Node has
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: topology.kubernetes.io/zone, operator: DoesNotExist}]}}}}
    expect: {<<: *denied, says: [Remove DoesNotExist]}
  - name: one that some lack
    object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws}, requirements: [{key: karpenter.k8s.aws/instance-gpu-name, operator: DoesNotExist}, {key: example.com/team, operator: NotIn, values: [a]}, {key: example.com/team, operator: DoesNotExist}]}}}}
  - name: a label against a requirement
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {karpenter.sh/capacity-type: spot}}, spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}]}}}}
    expect: {<<: *denied, says: ["labels[karpenter.sh/capacity-type]: this label contradicts", launches no Node]}
  - name: a deprecated key
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64]}, {key: beta.kubernetes.io/arch, operator: In, values: [arm64]}]}}}}
    expect: *denied
  - name: two labels
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {kubernetes.io/arch: amd64, beta.kubernetes.io/arch: arm64}}, spec: {requirements: []}}}}
    expect: {<<: *denied, says: [this label contradicts]}
  - name: a disk driver's key for the zone
    object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws}, requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}, {key: topology.ebs.csi.aws.com/zone, operator: In, values: [b]}]}}}}
    expect: *denied
  - name: which another provider does not know
    object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.azure.com}, requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}, {key: topology.ebs.csi.aws.com/zone, operator: In, values: [b]}]}}}}
  - name: bounds that cross
    object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws}, requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: ["8"]}, {key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["4"]}]}}}}
    expect: *denied
  - name: bounds with nothing between them
    object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.azure.com}, requirements: [{key: karpenter.azure.com/sku-cpu, operator: Gt, values: ["3"]}, {key: karpenter.azure.com/sku-cpu, operator: Lt, values: ["4"]}]}}}}
    expect: *denied
  - name: bounds that meet
    object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws}, requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: Gte, values: ["4"]}, {key: karpenter.k8s.aws/instance-cpu, operator: Lte, values: ["4"]}]}}}}
  - name: a list outside a bound
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: In, values: ["2", "4", large]}, {key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: ["4"]}]}}}}
    expect: *denied
  - name: nothing is below 0
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: example.com/team, operator: Lt, values: ["0"]}]}}}}
    expect: {<<: *denied, says: [can crash Karpenter]}
  - name: a key of your own
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: example.com/team, operator: In, values: [a]}, {key: example.com/team, operator: In, values: [b]}]}}}}
    expect: &warned {warned: [karpenter-requirements-impossible], says: [launches Nodes that lack the label], saysNot: [Not denied]}
  - name: Exists and DoesNotExist
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: example.com/team, operator: Exists}, {key: example.com/team, operator: DoesNotExist}]}}}}
    expect: *warned
  - name: bounds that cross below 0
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: example.com/team, operator: Gt, values: ["1"]}, {key: example.com/team, operator: Lt, values: ["0"]}]}}}}
    expect: *warned
  - name: a label of your own against a requirement
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {example.com/team: b}}, spec: {requirements: [{key: example.com/team, operator: In, values: [a]}]}}}}
    expect: {<<: *warned, says: [counts as drifted]}
  - name: a label that some instance types lack
    object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws}, requirements: [{key: karpenter.k8s.aws/instance-gpu-count, operator: Gt, values: ["8"]}, {key: karpenter.k8s.aws/instance-gpu-count, operator: Lt, values: ["4"]}]}}}}
    expect: *warned
  - name: another provider's label
    object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.azure.com}, requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: ["8"]}, {key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["4"]}]}}}}
    expect: *warned
  - name: a provider's name with no domain
    object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws}, requirements: [{key: instance-cpu, operator: Gt, values: ["8"]}, {key: instance-cpu, operator: Lt, values: ["4"]}]}}}}
    expect: *warned
  - name: the name that uname gives
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: kubernetes.io/arch, operator: In, values: [x86_64]}]}}}}
    expect: {<<: *denied, says: ['"x86_64"', Write amd64.]}
  - name: a capital letter in a label
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {kubernetes.io/os: Linux}}, spec: {requirements: []}}}}
    expect: {<<: *denied, says: [Write linux.]}
  - name: every real value ruled out
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: kubernetes.io/os, operator: NotIn, values: [linux, windows]}]}}}}
    expect: {<<: *denied, says: [Write linux or windows.]}
  - name: rarer architectures
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: kubernetes.io/arch, operator: In, values: [s390x, ppc64le]}]}}}}
  - name: beside a real value
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64, aarch64]}]}}}}
    expect: {<<: *warned, says: [has no effect, Write arm64.]}
  - name: ruling out what does not exist
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: kubernetes.io/arch, operator: NotIn, values: [x86_64]}]}}}}
    expect: {<<: *warned, says: [has no effect]}
  - name: only an unknown capacity type
    object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws}, requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [Spot]}]}}}}
    expect: {<<: *denied, warned: [karpenter-capacity-type-unknown], says: [Write spot.]}
  - name: minValues that is met
    object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws}, requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [a, b, c], minValues: 2}, {key: node.kubernetes.io/instance-type, operator: NotIn, values: [c]}, {key: karpenter.k8s.aws/instance-family, operator: Exists, minValues: 5}, {key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand], minValues: 2}]}}}}
  - name: minValues after another requirement
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [a, b, c], minValues: 3}, {key: node.kubernetes.io/instance-type, operator: NotIn, values: [c]}]}}}}
    expect: {<<: *denied, says: ["minValues is 3, but", lower minValues to 2]}
  - name: minValues after a label
    object: {<<: *nodepool, spec: {template: {metadata: {labels: {karpenter.sh/capacity-type: spot}}, spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand], minValues: 2}]}}}}
    expect: {<<: *denied, warned: [karpenter-requirements-narrowed], says: [only 1 left]}
  - name: minValues between bounds
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: ["2"], minValues: 3}, {key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["5"]}]}}}}
    expect: {<<: *denied, says: [only 2 left]}
  - name: minValues with a value that no Node has
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: kubernetes.io/arch, operator: In, values: [x86_64, arm64], minValues: 2}]}}}}
    expect: {<<: *denied, warned: [karpenter-requirements-impossible], says: [only 1 left]}
  - name: minValues on a key of your own
    object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws}, requirements: [{key: example.com/team, operator: In, values: [a, b], minValues: 2}]}}}}
    expect: {<<: *denied, says: [Remove minValues]}
  - name: which Cluster API's groups may have
    object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.cluster.x-k8s.io}, requirements: [{key: example.com/team, operator: In, values: [a, b], minValues: 2}]}}}}
  - name: minValues of nothing
    object: {<<: *nodepool, spec: {template: {spec: {nodeClassRef: {group: karpenter.cluster.x-k8s.io}, requirements: [{key: example.com/team, operator: In, values: [a], minValues: 1}, {key: example.com/team, operator: In, values: [b]}]}}}}
    expect: *denied
  - name: an operator in lower case
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: example.com/team, operator: in, values: [a]}]}}}}
    expect: {<<: *denied, says: [is not an operator]}
  - name: an empty list
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: example.com/team, operator: In, values: []}]}}}}
    expect: {<<: *denied, says: [has no values]}
  - name: a bound with a unit
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-memory, operator: Gt, values: [8Gi]}]}}}}
    expect: {<<: *denied, says: [needs one whole number]}
  - name: a number needs quotes
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: [4]}]}}}}
    expect: {denied: [field-invalid]}
  - name: a stored fault, reordered
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}, {key: topology.kubernetes.io/zone, operator: In, values: [c]}]}}}}
    before: {spec: {template: {spec: {requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [c]}, {key: kubernetes.io/os, operator: Exists}, {key: topology.kubernetes.io/zone, operator: In, values: [b, a]}]}}}}
    expect: {warned: [karpenter-requirements-impossible], says: [already stored]}
  - name: another fault on that key
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}, {key: topology.kubernetes.io/zone, operator: In, values: [c]}]}}}}
    before: {spec: {template: {spec: {requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [b]}, {key: topology.kubernetes.io/zone, operator: In, values: [c]}]}}}}
    expect: *denied
  - name: memory that was meant in GiB
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-memory, operator: Lt, values: ["256"]}]}}}}
    expect: {warned: [karpenter-requirements-impossible], says: [counts MiB, "262144"]}
  - name: memory in MiB
    object: {<<: *nodepool, spec: {template: {spec: {requirements: [{key: karpenter.k8s.aws/instance-memory, operator: Gt, values: ["512"]}]}}}}
