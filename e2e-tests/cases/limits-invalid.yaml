cases:
  - name: min above max
    object: {<<: *md, metadata: {annotations: {*min : "5", *max : "3"}}}
    expect: {denied: [limits-invalid], says: ["metadata.annotations[cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size]: min size 5 is above max size 3"]}
  - {name: usable limits, object: {<<: *md, metadata: {annotations: *two-to-six}}}
  - {name: equal limits in Go's other spellings, object: {<<: *ms, metadata: {annotations: {*min : "+2", *max : "002"}}}}
  - {name: the largest max, object: {<<: *mp, metadata: {annotations: {*min : "1", *max : "2147483647"}}}}
  - name: a space and a fraction, both reported
    object: {<<: *md, metadata: {annotations: {*min : " 3", *max : "3.0"}}}
    expect: {denied: [limits-invalid, limits-invalid], says: ["2 problems: (1) ", '" 3" is not an integer', '"3.0" is not an integer']}
  - {name: empty, object: {<<: *md, metadata: {annotations: {*min : "1", *max : ""}}}, expect: {denied: [limits-invalid]}}
  - {name: negative, object: {<<: *md, metadata: {annotations: {*min : "-1", *max : "3"}}}, expect: {denied: [limits-invalid], says: [is negative]}}
  - {name: over 32 bits, object: {<<: *md, metadata: {annotations: {*min : "1", *max : "2147483648"}}}, expect: {denied: [limits-invalid], says: ["too large for 32 bits, so Cluster API refuses"]}}
  - {name: over 64 bits, object: {<<: *md, metadata: {annotations: {*min : "1", *max : "9223372036854775808"}}}, expect: &stops {denied: [limits-invalid], says: ["32 bits, which stops autoscaling"]}}
  - {name: a min over 32 bits is above its max, object: {<<: *md, metadata: {annotations: {*min : "2147483648", *max : "3"}}}, expect: *stops}
  - name: min with no max
    object: {<<: *md, metadata: {annotations: {*min : "1"}}}
    expect: {denied: [limits-invalid], says: ['Add cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "1"']}
  - name: control characters and other scripts are escaped
    object: {<<: *md, metadata: {annotations: {*min : "1", *max : "\uFF13\r\n"}}}
    expect: {denied: [limits-invalid], says: ['"\u{ff13}\r\n"']}
  - {name: half a pair in a class, object: {<<: *class, spec: {workers: {machineDeployments: [{class: a, metadata: {annotations: {*min : "3"}}}]}}}}
  - name: a v1beta1 class
    object: {<<: *class, apiVersion: cluster.x-k8s.io/v1beta1, spec: {workers: {machineDeployments: [{class: a, template: {metadata: {annotations: {*min : x}}}}]}}}
    expect: {denied: [limits-invalid], says: ["spec.workers.machineDeployments[a].template.metadata.annotations["]}
  - name: a whole pair in a Cluster
    object: {<<: *cluster, spec: {topology: {workers: {machinePools: [{name: a, metadata: {annotations: {*min : "5", *max : "3"}}}]}}}}
    expect: {denied: [limits-invalid]}
  - name: another API group
    settings: {apiGroup: cluster.example.com}
    object: {<<: *md, apiVersion: cluster.example.com/v1beta2, metadata: {annotations: {cluster.example.com/cluster-api-autoscaler-node-group-min-size: x}}}
    expect: {denied: [limits-invalid]}
  - {name: a null is an empty string, object: {<<: *md, metadata: {annotations: {*min : "1", *max : null}}}, expect: {denied: [limits-invalid], says: ['"" is not an integer']}}
