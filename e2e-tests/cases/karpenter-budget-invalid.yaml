cases:
  - name: there is no weekday 7
    object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: "0", schedule: 0 9 * * 1-7, duration: 8h}, {nodes: 10%}]}}}
    expect: &denied {denied: [karpenter-budget-invalid], says: ["budgets[0].schedule: ", stops all disruption]}
  - {name: weekdays by name, object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: "0", schedule: 0 9 * * mon-fri, duration: 8h}, {nodes: 10%}]}}}}
  - {name: a range cannot wrap, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: 0 0 * * sat-sun, duration: 8h}]}}}, expect: *denied}
  - {name: no time zone, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: TZ=Europe/Paris 0 0 * * *, duration: 8h}]}}}, expect: {<<: *denied, says: [names a time zone]}}
  - {name: no seconds, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: 0 0 9 * * *, duration: 8h}]}}}, expect: {<<: *denied, says: [does not have five fields]}}
  - {name: a name with more after it, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "@daily 9", duration: 8h}]}}}, expect: *denied}
  - {name: a step of 0, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "*/0 * * * *", duration: 1h}]}}}, expect: {denied: [karpenter-budget-invalid], says: [bad minute]}}
  - {name: an unknown name, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "@nightly", duration: 1h}]}}}, expect: {denied: [karpenter-budget-invalid], says: [no known @ name]}}
  - {name: the CRD takes no interval, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "@every 1h", duration: 1h}]}}}, expect: {<<: *denied, says: [no known @ name]}}
  - {name: a day is no unit, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "@daily", duration: 1d}]}}}, expect: {<<: *denied, says: ["budgets[0].duration: ", not in hours and minutes]}}
  - {name: nor is a second, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "@daily", duration: 1h30s}]}}}, expect: {<<: *denied, says: [not in hours and minutes]}}
  - {name: no fraction, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "@daily", duration: 1.5h}]}}}, expect: {<<: *denied, says: [not in hours and minutes]}}
  - {name: a duration as Go writes it, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "@daily", duration: 1h30m0s}, {nodes: 100%}, {nodes: "500"}]}}}}
  - {name: a schedule alone, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "@daily"}]}}}, expect: {<<: *denied, says: [has no duration]}}
  - {name: a duration alone, object: {<<: *nodepool, spec: {disruption: {budgets: [{duration: 8h}]}}}, expect: {<<: *denied, says: [has no schedule]}}
  - {name: a count in words, object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: ten}]}}}, expect: {<<: *denied, says: ["budgets[0].nodes: ", is not a count or percentage]}}
  - {name: more than all, object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: 101%}]}}}, expect: {<<: *denied, says: [is not a count or percentage]}}
  - {name: a negative count, object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: "-1"}]}}}, expect: {<<: *denied, says: [is not a count or percentage]}}
  - {name: a reason in lower case, object: {<<: *nodepool, spec: {disruption: {budgets: [{reasons: [drifted]}]}}}, expect: {<<: *denied, says: [Write Drifted.]}}
  - {name: no budget holds back expiry, object: {<<: *nodepool, spec: {disruption: {budgets: [{reasons: [Expired]}]}}}, expect: {<<: *denied, says: ["Write Drifted, Empty or Underutilized."]}}
  - {name: a count needs quotes, object: {<<: *nodepool, spec: {disruption: {budgets: [{nodes: 5}]}}}, expect: {denied: [field-invalid], says: [Put the value in quotes]}}
  - {name: a duration of the wrong type is not also missing, object: {<<: *nodepool, spec: {disruption: {budgets: [{schedule: "@daily", duration: 8}]}}}, expect: {denied: [field-invalid]}}
  - {name: fifty-one budgets, object: {<<: *nodepool, spec: {disruption: {budgets: [{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}]}}}, expect: {<<: *denied, says: [Keep at most 50]}}
  - {name: fifty, object: {<<: *nodepool, spec: {disruption: {budgets: [{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}]}}}}
