cases:
  - name: half the pool at once
    settings: &fifth {limits: {maxDisruption: 20%}}
    object: &half {<<: *nodepool, spec: {disruption: {budgets: [{nodes: 50%}]}}}
    expect: &denied {denied: [karpenter-budget-ceiling], says: ["the strictest budget is 50%, which is above the ceiling of 20%", 'Add the budget {nodes: "20%"}']}
  - {name: the strictest budget counts, settings: *fifth, object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: 50%}, {nodes: 20%}]}}}}
  - {name: no ceiling, object: *half}
  - {name: the default is within 20%, settings: *fifth, object: *nodepool}
  - {name: and not within 5%, settings: &twentieth {limits: {maxDisruption: 5%}}, object: *nodepool, expect: {<<: *denied, says: [default budget of 10%]}}
  - {name: a budget with no size has the default, settings: *twentieth, object: {<<: *nodepool, spec: {disruption: {budgets: [{}]}}}, expect: {<<: *denied, says: [budget is 10%]}}
  - name: for one reason
    settings: *fifth
    object: &for-empty {<<: *nodepool, spec: {disruption: {budgets: [{nodes: 100%, reasons: [Empty]}, {nodes: 10%, reasons: [Drifted, Underutilized]}]}}}
    expect: {<<: *denied, says: ["is 100% for Empty,"]}
  - {name: a reason that is turned off, settings: *fifth, object: {<<: *nodepool, spec: {disruption: {consolidateAfter: Never, budgets: [{nodes: 100%}, {nodes: 10%, reasons: [Drifted]}]}}}}
  - name: at one time
    settings: *fifth
    object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: 90%}, &night {nodes: 10%, schedule: 0 22 * * *, duration: 8h}, {nodes: 30%, schedule: 0 6 * * *, duration: 6h}, {nodes: 40%, schedule: 0 12 * * *, duration: 10h}]}}}
    expect: {<<: *denied, says: [is 40% on Monday at 12:00 UTC]}
  - {name: windows that cover all the time, settings: *fifth, object: {<<: *nodepool, spec: {disruption: {budgets: [*night, {nodes: 20%, schedule: 0 6 * * *, duration: 16h}]}}}}
  - name: a gap is unlimited
    settings: *fifth
    object: &gap {<<: *nodepool, spec: {disruption: {budgets: [*night]}}}
    expect: {<<: *denied, warned: [karpenter-budget-gap], says: [no budget limits disruption on Monday at 06:00 UTC]}
  - {name: which 100% allows, settings: {limits: {maxDisruption: 100%}}, object: *gap, expect: {warned: [karpenter-budget-gap]}}
  - {name: a budget that cannot be read has its own rule, settings: *fifth, object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: ten}]}}}, expect: {denied: [karpenter-budget-invalid]}}

  - {name: a count, settings: &three {limits: {maxDisruption: 3}}, object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: "3"}]}}}}
  - {name: a higher count, settings: *three, object: &four {<<: *nodepool, spec: {disruption: {budgets: [{nodes: "4"}]}}}, expect: &refused {denied: [karpenter-budget-ceiling]}}
  - {name: a share of a pool that has no bound, settings: *three, object: *nodepool, expect: {<<: *denied, says: [in a large pool is above the ceiling of 3]}}
  - {name: a share of 30 Nodes, settings: *three, object: {<<: *nodepool, spec: {limits: {nodes: 30}}}}
  - {name: of 31 it is rounded up, settings: *three, object: {<<: *nodepool, spec: {replicas: 31}}, expect: *refused}
  - {name: no share at all, settings: {limits: {maxDisruption: "0"}}, object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: 0%}]}}}}
  - {name: any share of a pool is one Node or more, settings: *fifth, object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: "1"}]}}}}
  - {name: a count can be all of a small pool, settings: *fifth, object: *four, expect: {<<: *denied, says: [in a small pool is above]}}
  - {name: a static pool is never small, settings: *fifth, object: {<<: *nodepool, spec: {replicas: 16, disruption: {budgets: [{nodes: "4"}]}}}}
  - {name: unless its count is, settings: *fifth, object: {<<: *nodepool, spec: {replicas: 15, disruption: {budgets: [{nodes: "4"}]}}}, expect: *refused}
  - {name: an empty static pool, settings: *fifth, object: {<<: *nodepool, spec: {replicas: 0, disruption: {budgets: [{nodes: "4"}]}}}}

  - {name: a stored fault, settings: *fifth, object: *half, before: {spec: {disruption: {budgets: [{nodes: 50%}, {<<: *night, nodes: 60%}]}}}, expect: &stored {warned: [karpenter-budget-ceiling], says: [already stored]}}
  - {name: a step down, settings: *fifth, object: *half, before: {spec: {disruption: {budgets: [{nodes: 51%}]}}}, expect: &step {warned: [karpenter-budget-ceiling], says: [a step toward]}}
  - {name: a step up, settings: *fifth, object: *half, before: {spec: {disruption: {budgets: [{nodes: 49%}]}}}, expect: *denied}
  - {name: closing a gap is a step, settings: *fifth, object: &calm-nights {<<: *nodepool, spec: {disruption: {budgets: [{nodes: 50%}, *night]}}}, before: {spec: {disruption: {budgets: [*night]}}}, expect: *step}
  - {name: a lower count under a percentage, settings: *fifth, object: *four, before: {spec: {disruption: {budgets: [{nodes: "5"}]}}}, expect: *step}
  - {name: a lower percentage under a count, settings: *three, object: *half, before: {spec: {disruption: {budgets: [{nodes: 51%}]}}}, expect: *step}
  - {name: one reason mended is a step, settings: *fifth, object: *for-empty, before: {spec: {disruption: {budgets: [{nodes: 100%}]}}}, expect: *step}
  - {name: a fault cannot spread to other reasons, settings: *fifth, object: *half, before: {spec: {disruption: {budgets: [{nodes: 50%}, {nodes: 10%, reasons: [Drifted]}]}}}, expect: *denied}
  - name: one reason cannot get worse because others get better
    settings: *fifth
    object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: 100%, reasons: [Drifted]}, {nodes: 20%, reasons: [Empty, Underutilized]}]}}}
    before: {spec: {disruption: {budgets: [{nodes: 50%}]}}}
    expect: *refused
  - {name: nor one time, settings: *fifth, object: *half, before: {spec: {disruption: {budgets: [*night]}}}, expect: *refused}
  - {name: a window that held the pool cannot go, settings: *fifth, object: *half, before: {spec: {disruption: {budgets: [{nodes: 50%}, *night]}}}, expect: *refused}
  - {name: or get shorter, settings: *fifth, object: *calm-nights, before: {spec: {disruption: {budgets: [{nodes: 50%}, {<<: *night, duration: 8h1m}]}}}, expect: *refused}
  - {name: it can start earlier, settings: *fifth, object: *calm-nights, before: {spec: {disruption: {budgets: [{nodes: 50%}, {nodes: 10%, schedule: 0 23 * * sun, duration: 7h}]}}}, expect: *stored}
  - {name: and be laxer within the ceiling, settings: *fifth, object: *calm-nights, before: {spec: {disruption: {budgets: [{nodes: 50%}, {<<: *night, nodes: "0"}]}}}, expect: *stored}
  - name: a window on a date stays
    settings: *fifth
    object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: 40%}, &new-year {nodes: "0", schedule: 0 0 1 1 *, duration: 24h}]}}}
    before: {spec: {disruption: {budgets: [{nodes: 50%}, *new-year]}}}
    expect: *step
  - {name: and cannot go, settings: *fifth, object: *half, before: {spec: {disruption: {budgets: [{nodes: 60%}, *new-year]}}}, expect: *refused}
  - {name: turning consolidation on is worse, settings: *fifth, object: *half, before: {spec: {disruption: {consolidateAfter: Never, budgets: [{nodes: 100%}]}}}, expect: *refused}
  - name: a static pool is scaled until its share is too many Nodes
    settings: {<<: *three, lookups: true}
    object: {<<: *scale, spec: {replicas: 31}}
    before: {spec: {replicas: 30}}
    request: *of-node-pool
    lookups: [{get: *get-node-pool, returns: {<<: *nodepool, spec: {replicas: 30}}}]
    expect: {<<: *refused, says: ["spec.replicas: ", First add the budget]}
  - name: an override for the pool
    settings: {<<: *fifth, overrides: [{match: {pools: [batch]}, limits: {maxDisruption: null}}]}
    object: {<<: *half, metadata: {name: batch}}
