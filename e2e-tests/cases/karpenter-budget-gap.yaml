cases:
  - name: only a window
    object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: 20%, schedule: "@daily", duration: 1h}]}}}
    expect: &warned {warned: [karpenter-budget-gap], says: ["no budget covers Drifted or Empty or Underutilized on Monday at 01:00 UTC"]}
  - name: none by night, beside one that always applies
    object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: "0", schedule: 0 22 * * *, duration: 8h}, {nodes: 10%}]}}}
  - {name: windows that meet across midnight, object: {<<: *nodepool, spec: {disruption: {budgets: [&night {schedule: 0 22 * * *, duration: 8h}, {schedule: 0 6 * * *, duration: 16h}]}}}}
  - name: and that miss by a minute
    object: {<<: *nodepool, spec: {disruption: {budgets: [*night, {schedule: 0 6 * * *, duration: 15h59m}]}}}
    expect: {<<: *warned, says: [at 21:59 UTC]}
  - name: the weekend is forgotten for one reason
    object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: 0 0 * * mon-fri, duration: 24h}, {reasons: [Empty, Underutilized]}]}}}
    expect: {<<: *warned, says: [covers Drifted on Saturday at 00:00 UTC]}
  - name: a reason has no budget at all
    object: {<<: *nodepool, spec: {disruption: {budgets: [{reasons: [Empty]}, {<<: *night, reasons: [Drifted]}, {reasons: []}]}}}
    expect: {warned: [karpenter-budget-gap, karpenter-budget-gap], says: [covers Drifted on Monday at 06:00, covers Underutilized at any time]}
  - name: thirty days do not cover a long month
    object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "@monthly", duration: 720h}]}}}
    expect: {<<: *warned, says: [Wednesday 2029-01-31 at 00:00 UTC]}
  - {name: thirty-one do, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "@monthly", duration: 744h}]}}}}
  - name: a leap year is a day longer
    object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "@yearly", duration: 8760h}]}}}
    expect: {<<: *warned, says: [2032-12-31]}
  - {name: a date that never comes is always active, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: 0 0 30 2 *, duration: 1h}]}}}}
  - {name: no budgets leave the default, object: {<<: *nodepool, spec: {disruption: {consolidateAfter: 1m}}}}
  - {name: a reason that is turned off needs none, object: {<<: *nodepool, spec: {disruption: {consolidationPolicy: WhenEmpty, budgets: [{reasons: [Empty, Drifted]}]}}}}
  - {name: nor does any consolidation, object: {<<: *nodepool, spec: {disruption: {consolidateAfter: Never, budgets: [{reasons: [Drifted]}]}}}}
  - {name: an empty list replaces the default, object: {<<: *nodepool, spec: {disruption: {budgets: []}}}, expect: {warned: [karpenter-budget-gap], says: [at any time]}}
  - {name: a budget that the CRD refuses hides any gap, object: {<<: *nodepool, spec: {disruption: {budgets: [{duration: 1h, reasons: [Empty]}]}}}, expect: {denied: [karpenter-budget-invalid]}}
  - {name: a static pool is disrupted only for drift, object: {<<: *nodepool, spec: {replicas: 2, disruption: {budgets: [{reasons: [Drifted]}]}}}}
  - {name: a day or a weekday is enough, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "0 0 1 * 0-6", duration: 24h}]}}}}
  - {name: items and steps may overlap, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "0 */2,0-12/4 * * *", duration: 2h}]}}}}
