about: |
  A group at 0 replicas scales up only if the autoscaler knows its CPU and memory. If your infrastructure provider
  publishes them in its machine template's `status.capacity`, set this rule to `ignore`.
cases:
  - {name: min 0 and no capacity, object: {<<: *md, metadata: {annotations: {*min : "0", *max : "6"}}}, expect: {warned: [capacity-missing], says: [/cpu and /memory.]}}
  - {name: with both, object: {<<: *md, metadata: {annotations: *from-zero}}}
  - {name: zero means unset, object: {<<: *md, metadata: {annotations: {<<: *from-zero, *cpu : "0"}}}, expect: {warned: [capacity-missing], says: [io/cpu.]}}
  - {name: so does empty, object: {<<: *md, metadata: {annotations: {<<: *from-zero, *memory : ""}}}, expect: {warned: [capacity-missing], says: [io/memory.]}}
  - {name: a pool entry is not judged, object: {<<: *class, spec: {workers: {machinePools: [{class: a, metadata: {annotations: {*min : "0", *max : "6"}}}]}}}}
