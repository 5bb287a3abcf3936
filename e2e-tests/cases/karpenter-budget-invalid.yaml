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
