cases:
  - name: outside the limits
    object: {<<: *md, metadata: {annotations: {<<: *two-to-six, *default : "7"}}}
    expect: {denied: [default-replicas-invalid], says: [Write a count from 2 to 6.]}
  - {name: within the limits, object: {<<: *md, metadata: {annotations: {<<: *two-to-six, *default : "6"}}}}
  - {name: a word, object: {<<: *md, metadata: {annotations: {*default : three}}}, expect: &denied {denied: [default-replicas-invalid]}}
  - {name: negative, object: {<<: *md, metadata: {annotations: {*default : "-1"}}}, expect: *denied}
  - name: in a class
    object: {<<: *class, spec: {workers: {machinePools: [{class: a, metadata: {annotations: {machinepool.cluster.x-k8s.io/default-replicas: "2147483648"}}}]}}}
    expect: *denied
  - name: narrowing the limits past a stored default is a new fault
    object: {<<: *md, metadata: {annotations: {<<: *two-to-six, *default : "9"}}}
    before: {metadata: {annotations: {*max : "7"}}}
    expect: *denied
  - name: a step toward the limits
    object: {<<: *md, metadata: {annotations: {<<: *two-to-six, *default : "8"}}}
    before: {metadata: {annotations: {*default : "9"}}}
    expect: {warned: [default-replicas-invalid]}
