cases:
  - name: a budget of 0 does not protect a static pool
    object: {<<: *nodepool, spec: {replicas: 1, disruption: {budgets: [{nodes: "0"}]}}}
    before: {spec: {replicas: 4}}
    expect: &warned {warned: [karpenter-replicas-shrunk], says: [from 4 to 1, whatever its budgets say]}
  - {name: it grows, object: &four {<<: *nodepool, spec: {replicas: 4}}, before: {spec: {replicas: 3}}}
  - {name: it stays, object: *four, before: {metadata: {labels: {a: b}}}}
  - {name: it is new, object: *four}
  - {name: the count is dropped, object: {<<: *nodepool, spec: {}}, before: {spec: {replicas: 4}}, expect: {<<: *warned, says: [refuses removing replicas]}}
  - {name: the pool becomes static, object: *four, before: {spec: {replicas: null}}, expect: {<<: *warned, says: [refuses adding replicas]}}
  - name: it can be refused
    settings: {rules: {karpenter-replicas-shrunk: deny}}
    object: *four
    before: {spec: {replicas: 5}}
    expect: {denied: [karpenter-replicas-shrunk]}
