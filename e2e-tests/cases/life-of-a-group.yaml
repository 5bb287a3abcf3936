# One group that scales from zero, through its life. Each step updates the result of the one before.
cases:
  - name: created with min 0
    settings: {lookups: true}
    object:
      <<: *md
      metadata: {annotations: *from-zero}
      spec: {replicas: 0, template: {metadata: {labels: {node.cluster.x-k8s.io/a: "1"}}, spec: {bootstrap: *bootstrap}}}
    lookups: &found
      - get: *get-bootstrap
        returns: {<<: *kct, spec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: node-labels, value: disk=ssd}]}}}}}}
    expect: &with-a
      fixed: [scale-from-zero-sync]
      changes:
        metadata:
          annotations:
            *labels : disk=ssd,node.cluster.x-k8s.io/a=1
            *marker : '{"version":1,"labels":{"value":"disk=ssd,node.cluster.x-k8s.io/a=1","lookedUp":"disk=ssd"}}'
  - name: a label is added
    edit: {spec: {template: {metadata: {labels: {node.cluster.x-k8s.io/b: ""}}}}}
    lookups: *found
    expect:
      fixed: [scale-from-zero-sync]
      changes:
        metadata:
          annotations:
            *labels : disk=ssd,node.cluster.x-k8s.io/a=1,node.cluster.x-k8s.io/b=
            *marker : '{"version":1,"labels":{"value":"disk=ssd,node.cluster.x-k8s.io/a=1,node.cluster.x-k8s.io/b=","lookedUp":"disk=ssd"}}'
  - name: a label is removed while the lookup fails
    edit: {spec: {template: {metadata: {labels: {node.cluster.x-k8s.io/b: null}}}}}
    lookups: &failing [{get: *get-bootstrap, fails: timed out}, {get: *get-old-bootstrap, fails: not permitted}]
    expect: {<<: *with-a, warned: [lookup-failed], says: [timed out]}
  - name: the config is not found
    edit: {metadata: {labels: {team: ml}}}
    lookups: &not-found [{get: *get-bootstrap}, {get: *get-old-bootstrap}]
  - name: a replacement drops both annotations while the config is not found
    edit: {metadata: {annotations: {*labels : null, *marker : null}}}
    lookups: *not-found
    expect: *with-a
  - name: the annotation is edited by hand
    edit: {metadata: {annotations: {*labels : "node.cluster.x-k8s.io/a=1,mine=yes"}}}
    lookups: *found
    expect: {warned: [scale-from-zero-stale], says: [omits "disk=ssd"]}
  - name: the edited value is not rewritten, nor doubted, while the lookup fails
    edit: {metadata: {labels: {team: web}}}
    lookups: *failing
    expect: {warned: [lookup-failed]}
  - name: the edited value is removed while the lookup fails
    edit: {metadata: {annotations: {*labels : null}}}
    lookups: *failing
    expect: {<<: *with-a, warned: [lookup-failed]}
  - name: lookups are turned off
    settings: {}
    edit: {}
    expect:
      fixed: [scale-from-zero-sync]
      changes: {metadata: {annotations: {*labels : node.cluster.x-k8s.io/a=1, *marker : '{"version":1,"labels":{"value":"node.cluster.x-k8s.io/a=1"}}'}}}
  - name: min is raised
    edit: {metadata: {annotations: {*min : "1"}}, spec: {replicas: 1}}
    expect: {fixed: [scale-from-zero-sync], changes: {metadata: {annotations: {*labels : null, *marker : null}}}}
