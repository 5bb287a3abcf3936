cases:
  - name: a number for an annotation
    object: {<<: *md, metadata: {annotations: {*min : "1", *max : 6}}}
    expect: {denied: [field-invalid], says: ["max-size]: the value must be a string, but is the number 6", Put the value in quotes.]}
  - {name: quoted, object: {<<: *md, metadata: {annotations: {*min : "1", *max : "6"}}}}
  - name: a string for replicas
    object: &quoted {<<: *md, spec: {replicas: "3"}}
    expect: {denied: [field-invalid], says: ['spec.replicas: the value must be a 32-bit integer, but is the string "3"', Remove the quotes.]}
  - {name: a fraction, object: {<<: *md, spec: {replicas: 2.5}}, expect: {denied: [field-invalid], says: [Write a 32-bit integer here.]}}
  - {name: over 32 bits, object: {<<: *md, spec: {replicas: 2147483648}}, expect: &denied {denied: [field-invalid]}}
  - {name: a whole float is an integer, object: {<<: *md, spec: {replicas: 2.0}}}
  - {name: null maps are empty, object: {<<: *md, metadata: {annotations: null, labels: {a: null}}, spec: {replicas: 2, template: null}}}
  - {name: a list for a map is reported once, object: {<<: *md, spec: [1]}, expect: {<<: *denied, says: ["spec: the value must be a map, but is a list"]}}
  - {name: a boolean label, object: {<<: *machine, metadata: {labels: {gpu: true}}}, expect: {<<: *denied, says: [the boolean true]}}
  - {name: a map for a list, object: {<<: *class, spec: {workers: {machinePools: {a: b}}}}, expect: {<<: *denied, says: ["must be a list, but is a map"]}}
  - name: a bad item leaves the others judged
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [oops, {name: a, metadata: *bad-label}]}}}}
    expect: {denied: [field-invalid, label-not-synced], says: ["machineDeployments[0]"]}
  - {name: a taint that is no map is one fault, object: {<<: *kc, spec: {joinConfiguration: {nodeRegistration: {taints: ["a:NoSchedule"]}}}}, expect: *denied}
  - {name: a field that no rule needs, object: {<<: *md, spec: {replicas: 2, paused: maybe}, status: 3}}
  - {name: a stored fault is forgiven and not fixed, object: *quoted, before: {}, expect: {warned: [field-invalid]}}
  - {name: an unreadable default is not guessed at, settings: {rules: {field-invalid: ignore}}, object: {<<: *md, metadata: {annotations: {*default : 3}}, spec: {}}}
