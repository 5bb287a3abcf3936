manifestCases:
  - name: a count beside limits
    object: &declared {<<: *md, metadata: {annotations: *two-to-six}}
    expect: {warned: [replicas-declared], says: [back to 2, Remove replicas]}
  - {name: equal limits leave nothing to undo, object: {<<: *md, metadata: {annotations: {*min : "2", *max : "2"}}}}
  - {name: no count, object: {<<: *declared, spec: {}}, expect: {fixed: [replicas-default]}}
  - name: a null, as an empty template value leaves it
    object: {<<: *md, spec: {replicas: null}}
    expect: {warned: [replicas-declared], fixed: [replicas-default], says: ["no default, and each apply sets the count back to 1"]}
  - name: beside limits, Cluster API keeps the running count
    object: {<<: *declared, spec: {replicas: null}}
    expect: {warned: [replicas-declared], fixed: [replicas-default], says: ["gets no default."]}
  - {name: a dump of a live cluster, object: {<<: *md, metadata: {resourceVersion: "7", annotations: *two-to-six}}}
  - {name: a manifest that already left the count out has a live one, object: {<<: *declared, spec: {}}, before: {}}
  - name: a Rancher pool with hand-written limits
    object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, quantity: 2, machineDeploymentAnnotations: *two-to-six}]}}}
    expect: {warned: [replicas-declared], says: [Keep the field]}
  - {name: with Rancher's own, object: {<<: *rancher, spec: {rkeConfig: {machinePools: [{name: a, quantity: 2, autoscalingMinSize: 2, autoscalingMaxSize: 6}]}}}}
cases:
  - {name: a cluster cannot tell, object: *declared}
