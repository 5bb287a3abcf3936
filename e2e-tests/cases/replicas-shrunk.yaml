cases:
  - name: replicas are removed from a group of 5
    object: {<<: *md, spec: {clusterName: prod}}
    before: {spec: {replicas: 5}}
    expect: {warned: [replicas-shrunk], fixed: [replicas-default], changes: {spec: {replicas: 1}}, says: [from 5 to 1]}
  - name: limits that include the count keep it
    object: {<<: *md, metadata: {annotations: *two-to-six}, spec: {clusterName: prod}}
    before: {metadata: {annotations: null}, spec: {replicas: 5}}
    expect: {fixed: [replicas-default], changes: {spec: {replicas: 5}}}
  - {name: a declared smaller count, object: *md, before: {spec: {replicas: 5}}}
  - name: Cluster API cut the count to max
    object: {<<: *md, metadata: {annotations: *two-to-six, managedFields: *unowned}, spec: {replicas: 6}}
    before: {spec: {replicas: 9}}
    expect: {warned: [replicas-shrunk], says: [from 9 to 6]}
  - name: as a denial it stops the update, and carries no patch
    settings: {rules: {replicas-shrunk: deny}}
    recorded: apply-drops-replicas
    expect: {denied: [replicas-shrunk]}
  - name: a pool entry drops replicas, matched by name
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a}, {name: b}, {name: c}, {name: d, replicas: 2}]}}}}
    before: {spec: {topology: {workers: {machineDeployments: [{name: b, replicas: 2}, {name: a, replicas: 1}, {name: d, replicas: 5}], machinePools: [{name: c, replicas: 5}]}}}}
    expect: {warned: [replicas-shrunk, pool-removed], says: ["machineDeployments[b].replicas", from 2 to 1]}
  - name: a pool entry gains limits or a default
    object:
      <<: *cluster
      spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: *two-to-six}}, {name: b, metadata: {annotations: {*default : "5"}}}]}}}
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, replicas: 5}, {name: b, replicas: 5}]}}}}
  - name: with the fix off, Cluster API's default counts
    settings: {rules: {replicas-default: ignore}}
    object: {<<: *md, metadata: {annotations: {*default : "5"}}, spec: {}}
    before: {spec: {replicas: 5}}
    expect: {warned: [replicas-shrunk], says: [from 5 to 1]}
  - name: unreadable annotations may hold limits
    object: {<<: *md, metadata: {annotations: unreadable}, spec: {}}
    before: {metadata: {annotations: null}, spec: {replicas: 5}}
    expect: {denied: [field-invalid]}
  - name: a pool entry goes from 20 replicas to a default of 1
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {*default : "1"}}}]}}}}
    before: &twenty {spec: {topology: {workers: {machineDeployments: [{name: a, replicas: 20}]}}}}
    expect: {warned: [replicas-shrunk], says: [from 20 to 1, "Keep replicas: 20"]}
  - name: a pool entry that drops a count of 1 keeps it, whatever its default
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {*default : "0"}}}]}}}}
    before: {spec: {topology: {workers: {machineDeployments: [{name: a, replicas: 1}]}}}}
  - name: a pool entry gets limits below its count
    settings: {rules: {replicas-shrunk: deny}}
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {*min : "1", *max : "3"}}}]}}}}
    before: *twenty
    expect: {denied: [replicas-shrunk], says: [from 20 to 3, Set min and max sizes that include 20]}
  - name: a max alone is too low whatever the class holds
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {*max : "19"}}}]}}}}
    before: *twenty
    expect: {warned: [replicas-shrunk], says: [from 20 to 19]}
  - {name: a min alone may have its max in the class, object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {*min : "1"}}}]}}}}, before: *twenty}
  - name: an entry's default counts only while the fix is applied
    settings: {mutate: false}
    object: &default-twenty {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {*default : "20"}}}]}}}}
    before: *twenty
    expect: &to-one {warned: [replicas-shrunk], says: [from 20 to 1]}
  - name: and while the entry is not paused
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a, metadata: {annotations: {*default : "20", cluster.x-k8s.io/paused: ""}}}]}}}}
    before: *twenty
    expect: *to-one
  - name: an entry's coming count never depends on the user
    settings: {replicas: {default: 3}, overrides: [{match: {userGroups: [ops]}, replicas: {default: 20}}]}
    object: {<<: *cluster, spec: {topology: {workers: {machineDeployments: [{name: a}]}}}}
    before: *twenty
    request: {userInfo: {groups: [ops]}}
    expect: {warned: [replicas-shrunk], says: [from 20 to 3]}
  - name: a ceiling costs only the machines above it
    settings: {limits: {maxNodes: 19}, rules: {replicas-ceiling: ignore}}
    object: *default-twenty
    before: *twenty
    expect: {warned: [replicas-shrunk], says: [from 20 to 19]}
  - name: a class that cannot be read may hold the limits
    settings: {lookups: true, rules: {replicas-shrunk: deny}}
    object: {<<: *cluster, spec: {topology: {classRef: {name: base}, workers: {machineDeployments: [{name: a}]}}}}
    before: *twenty
    lookups: [{get: [cluster.x-k8s.io/v1beta2, ClusterClass, default, base], fails: timeout}]
    expect: {warned: [replicas-shrunk, lookup-failed]}
  - name: a failed lookup excuses only an entry, whose class may hold its limits
    settings: {lookups: true, rules: {replicas-shrunk: deny}}
    object: {<<: *mp, spec: {template: {spec: *on-asg}}}
    before: {spec: {replicas: 9}}
    lookups: [{get: *get-asg, fails: timeout}]
    expect: {denied: [replicas-shrunk], warned: [lookup-failed]}
