cases:
  - {name: only max, object: {<<: *md, metadata: {annotations: {*max : "6"}}}, expect: {warned: [limits-incomplete], says: ['group-min-size: "1".']}}
  - {name: both limits, object: {<<: *md, metadata: {annotations: *two-to-six}}}
  - {name: only min zero, object: {<<: *md, metadata: {annotations: {*min : "0"}}}, expect: {warned: [limits-incomplete], says: ['group-max-size: "1"']}}
  - {name: a pool entry may hold half, object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {*max : "6"}}}]}}}}}
