cases:
  - {name: min 0 and no capacity, object: {<<: *md, metadata: {annotations: {*min : "0", *max : "6"}}}, expect: {warned: [capacity-missing], says: [/cpu and /memory.]}}
  - {name: with both, object: {<<: *md, metadata: {annotations: *from-zero}}}
  - {name: zero means unset, object: {<<: *md, metadata: {annotations: {<<: *from-zero, *cpu : "0"}}}, expect: {warned: [capacity-missing], says: [io/cpu.]}}
  - {name: so does empty, object: {<<: *md, metadata: {annotations: {<<: *from-zero, *memory : ""}}}, expect: {warned: [capacity-missing], says: [io/memory.]}}
  - {name: a pool entry is not judged, object: {<<: *class, spec: {workers: {machinePools: [{class: a, metadata: {annotations: {*min : "0", *max : "6"}}}]}}}}
