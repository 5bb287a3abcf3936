# Both sides of each line of examples/settings/fleet.yaml.
settingsFile: examples/settings/fleet.yaml
cases:
  - {name: a team without a ceiling of its own, object: {<<: *md, metadata: {namespace: new, annotations: {*min : "1", *max : "10"}}}}
  - {name: above the common ceiling, object: {<<: *md, metadata: {namespace: new, annotations: {*min : "1", *max : "11"}}}, expect: &ceiling {denied: [limits-ceiling]}}
  - {name: web at its ceiling, object: {<<: *md, metadata: {namespace: web, annotations: {*min : "1", *max : "30"}}}}
  - {name: web above it, object: {<<: *md, metadata: {namespace: web, annotations: {*min : "1", *max : "31"}}}, expect: {<<: *ceiling, says: ["(override: The web team's ceiling)"]}}
  - {name: data at its ceiling, object: {<<: *md, metadata: {namespace: data-dev}, spec: {replicas: 80}}}
  - {name: data above it without limits, object: {<<: *md, metadata: {namespace: data-dev}, spec: {replicas: 81}}, expect: {denied: [replicas-ceiling]}}
  - {name: ml at its ceiling, object: {<<: *md, metadata: {namespace: ml-prod, annotations: {*min : "2", *max : "200"}}}}
  - {name: ml above it, object: {<<: *md, metadata: {namespace: ml-prod, annotations: {*min : "2", *max : "201"}}}, expect: *ceiling}

  - {name: production without limits, object: {<<: *md, metadata: {namespace: data-prod}}, expect: {denied: [limits-required], says: [Production must survive]}}
  - {name: production with min 1, object: {<<: *md, metadata: {namespace: data-prod, annotations: {*min : "1", *max : "6"}}}, expect: &floor {denied: [limits-floor]}}
  - {name: production with min 2, object: {<<: *md, metadata: {namespace: data-prod, annotations: *two-to-six}}}

  - {name: a new group starts at 3, object: {<<: *md, metadata: {namespace: web}, spec: {}}, expect: {fixed: [replicas-default], changes: {spec: {replicas: 3}}}}
  - {name: unless it says otherwise, object: {<<: *md, metadata: {namespace: web}, spec: {replicas: 1}}}
  - {name: or has limits, object: {<<: *md, metadata: {namespace: web, annotations: *two-to-six}, spec: {}}, expect: {fixed: [replicas-default], changes: {spec: {replicas: 2}}}}

  - name: a team isolates nodes
    object: &isolated {<<: *md, metadata: {namespace: web}, spec: {replicas: 2, template: {metadata: {labels: {node-restriction.kubernetes.io/pci: "true"}}}}}
    request: {userInfo: {groups: [web]}}
    expect: {denied: [label-domain-denied]}
  - {name: the platform group does, object: *isolated, request: &platform {userInfo: {groups: [platform]}}}
  - {name: its bad limits are still refused, object: {<<: *isolated, metadata: {namespace: web, annotations: {*min : "5", *max : "3"}}}, request: *platform, expect: {denied: [limits-invalid]}}

  - name: the legacy pool exceeds its ceiling
    object: &legacy {<<: *md, metadata: &named {namespace: web-prod, name: legacy, annotations: &large {*min : "2", *max : "60"}}, spec: {clusterName: shop, replicas: 40}}
    expect: {warned: [limits-ceiling, replicas-ceiling], says: [The legacy pool is being retired]}
  - {name: but not the floor, object: {<<: *legacy, metadata: {<<: *named, annotations: {*min : "1", *max : "30"}}, spec: {clusterName: shop, replicas: 2}}, expect: *floor}
  - {name: nor does its namesake elsewhere, object: {<<: *legacy, spec: {clusterName: blog, replicas: 2}}, expect: *ceiling}
  - name: nor the entry beside it
    object:
      <<: *cluster
      metadata: {namespace: web-prod, name: shop}
      spec: {topology: {workers: {machineDeployments: [{name: legacy, metadata: {annotations: *large}}, {name: web, metadata: {annotations: *large}}]}}}
    expect: {denied: [limits-ceiling], warned: [limits-ceiling], says: ["machineDeployments[web]"]}
