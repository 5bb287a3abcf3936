cases:
  - name: above the ceiling
    settings: &fifty {limits: {maxNodes: 50}}
    object: &huge {<<: *md, metadata: {annotations: {*min : "1", *max : "500"}}}
    expect: {denied: [limits-ceiling], says: ['Write "50" or less.']}
  - {name: at the ceiling, settings: *fifty, object: {<<: *md, metadata: {annotations: {*min : "1", *max : "50"}}}}
  - {name: no ceiling by default, object: *huge}
  - name: in a pool entry
    settings: *fifty
    object: {<<: *cluster, spec: {topology: {workers: {machinePools: [{name: a, metadata: {annotations: {*max : "51"}}}]}}}}
    expect: {denied: [limits-ceiling]}
  - {name: a step down toward it, settings: *fifty, object: *huge, before: {metadata: {annotations: {*max : "501"}}}, expect: {warned: [limits-ceiling], says: [Not denied]}}
  - {name: a step away, settings: *fifty, object: *huge, before: {metadata: {annotations: {*max : "499"}}}, expect: {denied: [limits-ceiling]}}
  - name: the same max in another spelling is the stored fault
    settings: {limits: {maxNodes: 5}}
    object: {<<: *md, metadata: {annotations: {*min : "2", *max : "06"}}}
    before: {metadata: {annotations: {*max : "6"}}}
    expect: {warned: [limits-ceiling]}
