cases:
  - name: no grace period
    settings: &month {limits: {maxNodeAge: 720h}}
    object: &endless {<<: *nodepool, spec: {template: {spec: {expireAfter: 720h}}}}
    expect: {denied: [node-age-ceiling], says: [for ever, "Set {expireAfter: 696h, terminationGracePeriod: 24h}."]}
  - {name: both times within it, settings: *month, object: &sound {<<: *nodepool, spec: {template: {spec: {expireAfter: 696h, terminationGracePeriod: 24h}}}}}
  - name: one second over
    settings: *month
    object: &over {<<: *nodepool, spec: {template: {spec: {expireAfter: 41760m, terminationGracePeriod: 24h1s}}}}
    expect: {denied: [node-age-ceiling], says: [696h + 24h1s = 720h1s, "Set {expireAfter: 695h59m59s}."]}
  - {name: the default expiry counts, settings: *month, object: {<<: *nodepool, spec: {template: {spec: {terminationGracePeriod: 1h}}}}, expect: {denied: [node-age-ceiling], says: ["expireAfter: 719h"]}}
  - {name: that of EKS Auto Mode is shorter, settings: *month, object: {<<: *nodepool, spec: {template: {spec: {terminationGracePeriod: 1h, nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: a}}}}}}
  - {name: a short expiry is kept, settings: *month, object: {<<: *nodepool, spec: {template: {spec: {expireAfter: 100h}}}}, expect: {denied: [node-age-ceiling], says: ["Set {terminationGracePeriod: 24h}."]}}
  - {name: Never, settings: *month, object: &never {<<: *nodepool, spec: {template: {spec: {expireAfter: Never, terminationGracePeriod: 1h}}}}, expect: {denied: [node-age-ceiling], says: [never expire]}}
  - {name: v1beta1 has no grace period, settings: *month, object: {apiVersion: karpenter.sh/v1beta1, kind: NodePool, spec: {disruption: {expireAfter: 1h}}}, expect: {denied: [node-age-ceiling], says: [Move to karpenter.sh/v1]}}
  - {name: a node group has no age, settings: *month, object: *md}

  - {name: a stored fault however it is spelled, settings: *month, object: *endless, before: {spec: {template: {spec: {expireAfter: 43200m}}}}, expect: {warned: [node-age-ceiling], says: [already stored]}}
  - {name: a first grace period is a step, settings: *month, object: *over, before: {spec: {template: {spec: {terminationGracePeriod: null}}}}, expect: &step {warned: [node-age-ceiling], says: [a step toward]}}
  - {name: even beside Never, settings: *month, object: *never, before: {spec: {template: {spec: {terminationGracePeriod: null}}}}, expect: *step}
  - {name: a later expiry is no old fault, settings: *month, object: *endless, before: {spec: {template: {spec: {expireAfter: 700h}}}}, expect: &denied {denied: [node-age-ceiling]}}
  - {name: an override lifts it, settings: {<<: *month, overrides: [{match: {pools: [workers]}, limits: {maxNodeAge: null}}]}, object: *never}
  - {name: an override shortens it, settings: {<<: *month, overrides: [{match: {pools: [workers]}, limits: {maxNodeAge: 168h}}]}, object: *sound, expect: *denied}
