# The agent of K3s and RKE2.
cases:
  - name: the agent's own label wins over kubelet's argument
    settings: {lookups: true}
    object: {<<: *md, metadata: {annotations: *from-zero}, spec: {replicas: 0, template: {spec: {bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KThreesConfig, name: a}}}}}}
    lookups:
      - get: [bootstrap.cluster.x-k8s.io/v1beta2, KThreesConfig, default, a]
        returns: {<<: *kc, kind: KThreesConfig, spec: {agentConfig: {nodeLabels: [disk=ssd], kubeletArgs: ["node-labels=disk=hdd,a=b"]}}}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : "a=b,disk=ssd", *marker : '{"version":1,"labels":{"value":"a=b,disk=ssd","lookedUp":"a=b,disk=ssd"}}'}}}
