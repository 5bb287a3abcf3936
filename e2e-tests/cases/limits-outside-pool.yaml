cases:
  - name: max is above the Auto Scaling group's
    settings: &on {lookups: true}
    object: &pool {<<: *mp, metadata: {annotations: *two-to-six}, spec: {replicas: 3, template: {spec: *on-asg}}}
    lookups: [{get: *get-asg, returns: {<<: *asg, spec: {minSize: 1, maxSize: 5}}}]
    expect: &warned {warned: [limits-outside-pool], says: ["max-size]: 6 is outside the infrastructure pool's limits, 1 to 5"]}
  - {name: the two agree, settings: *on, object: *pool, lookups: [{get: *get-asg, returns: {<<: *asg, spec: {minSize: 2, maxSize: 6}}}]}
  - {name: min is below it, settings: *on, object: *pool, lookups: [{get: *get-asg, returns: {<<: *asg, spec: {minSize: 3, maxSize: 6}}}], expect: {<<: *warned, says: ["min-size]: 2"]}}
