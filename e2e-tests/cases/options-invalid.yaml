cases:
  - name: days are no Go unit
    object: {<<: *md, metadata: {annotations: {&unneeded cluster.x-k8s.io/autoscaling-options-scaledownunneededtime: 1d}}}
    expect: &denied {denied: [options-invalid]}
  - {name: hours are, object: {<<: *md, metadata: {annotations: {*unneeded : 24h}}}}
  - name: upper case, bounds, empty and unknown options
    object:
      <<: *md
      metadata:
        annotations:
          *unneeded : 10M
          &threshold cluster.x-k8s.io/autoscaling-options-scaledownutilizationthreshold: "1"
          cluster.x-k8s.io/autoscaling-options-scaledowngpuutilizationthreshold: "0"
          cluster.x-k8s.io/autoscaling-options-maxnodeprovisiontime: "0"
          cluster.x-k8s.io/autoscaling-options-maxnodestartuptime: ""
          cluster.x-k8s.io/autoscaling-options-some-other-time: soon
  - {name: a negative time, object: {<<: *md, metadata: {annotations: {*unneeded : -5m}}}, expect: *denied}
  - {name: a negative threshold turns scale-down off, object: {<<: *md, metadata: {annotations: {*threshold : "-1"}}}}
  - {name: one just above 1 takes in full Nodes, object: {<<: *md, metadata: {annotations: {*threshold : "1.01"}}}}
  - {name: the lowest percentage, object: {<<: *md, metadata: {annotations: {*threshold : "2"}}}, expect: *denied}
  - {name: a percentage, object: {<<: *md, metadata: {annotations: {*threshold : "50"}}}, expect: {<<: *denied, says: [from 0 to 1]}}
  - {name: not a number in a pool entry, object: {<<: *class, spec: {workers: {machinePools: [{class: a, metadata: {annotations: {*threshold : "NaN"}}}]}}}, expect: *denied}
