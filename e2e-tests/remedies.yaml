# What a user does who follows a rule's remedy. tests/remedies.rs puts cases/_anchors.yaml before this file.
#
#   case:     a case of that rule
#   under:    a merge patch for its settings
#   edit:     a merge patch for its object. All that it writes must be in the remedy, or in the object already.
#   chosen:   the values that the remedy leaves to the user
#   lookups:  other answers, where the remedy is to change another object
remedies:
  - case: "annotation-misplaced: only on the machine template"
    under: {rules: {limits-incomplete: ignore}}
    edit: {metadata: {annotations: {*max : "6"}}, spec: {template: null}}
  - case: "annotation-misspelled: the old prefix"
    under: {rules: {limits-incomplete: ignore}}
    edit: {metadata: {annotations: {cluster.k8s.io/cluster-api-autoscaler-node-group-max-size: null, *max : "6"}}}
  - case: "capacity-doubtful: memory in bytes"
    edit: {metadata: {annotations: {*memory : 16384Mi}}}
  - case: "capacity-invalid: a unit that Kubernetes lacks"
    edit: {metadata: {annotations: {*memory : 16Gi}}}
  - case: "capacity-missing: min 0 and no capacity"
    edit: {metadata: {annotations: {*cpu : "4", *memory : 16Gi}}}
    chosen: ["4", 16Gi]
  - case: "class-missing: a Cluster arrives before its class"
    lookups: [{get: [cluster.x-k8s.io/v1beta2, ClusterClass, default, standard], returns: {<<: *class, spec: {workers: {machineDeployments: [{class: worker, metadata: {annotations: *two-to-six}}]}}}}]
  - case: "config-unreadable: a patch that is not YAML"
    edit: {spec: {strategicPatches: [&mended "machine: {nodeLabels: {a: b}}"]}}
    chosen: [*mended]
  - case: "default-replicas-invalid: outside the limits"
    edit: {metadata: {annotations: {*default : "6"}}}
  - case: "disruption-align: protected from cluster-autoscaler only"
    under: {mutate: false}
    edit: {metadata: {annotations: {*disrupt : "true"}}}
  - case: "disruption-conflict: allowed by one key and forbidden by another"
    edit: {spec: {template: {metadata: {annotations: {*evict : null}}}}}
  - case: "disruption-ineffective: on the Deployment itself"
    edit: {metadata: null, spec: {template: {metadata: {annotations: {*disrupt : "true"}}}}}
  - case: "disruption-retired: only the retired key"
    edit: {spec: {template: {metadata: {annotations: {karpenter.sh/do-not-evict: null, *disrupt : "true"}}}}}
  - case: "field-invalid: a number for an annotation"
    edit: {metadata: {annotations: {*max : "6"}}}
  - case: "karpenter-budget-ceiling: half the pool at once"
    edit: {spec: {disruption: {budgets: [{nodes: 50%}, {nodes: 20%}]}}}
  - case: "karpenter-budget-gap: only a window"
    edit: {spec: {disruption: {budgets: [{nodes: 20%, schedule: "@daily", duration: 1h}, {nodes: 10%}]}}}
  - case: "karpenter-budget-gap: only a window"
    under: {limits: {maxDisruption: 5%}}
    edit: {spec: {disruption: {budgets: [{nodes: 20%, schedule: "@daily", duration: 1h}, {nodes: 5%}]}}}
  - case: "karpenter-budget-invalid: there is no weekday 7"
    edit: {spec: {disruption: {budgets: [{nodes: "0", schedule: 0 9 * * mon-fri, duration: 8h}, {nodes: 10%}]}}}
  - case: "karpenter-capacity-type-unknown: an underscore"
    edit: {spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [on-demand, spot]}]}}}}
  - case: "karpenter-label-restricted: a synced domain before 1.9"
    edit: {spec: {template: {metadata: {labels: {node.cluster.x-k8s.io/pool: null, node-restriction.kubernetes.io/pool: gpu}}}}}
  - case: "karpenter-label-restricted: a synced domain before 1.9"
    under: &acme {nodeLabels: {allowedDomains: [acme.io]}}
    edit: {spec: {template: {metadata: {labels: {node.cluster.x-k8s.io/pool: null, acme.io/pool: gpu}}}}}
  - case: "karpenter-label-unselectable: a synced label before 1.9"
    edit: {spec: {template: {metadata: {labels: {node.cluster.x-k8s.io/pool: null, node-restriction.kubernetes.io/pool: gpu}}}}}
  - case: "karpenter-limits-ceiling: no limit on Nodes"
    edit: {spec: {limits: {nodes: 10}}}
  - case: "karpenter-limits-ceiling: kubectl scale"
    edit: {spec: {replicas: 10}}
  - case: "karpenter-limits-doubtful: names are case-sensitive"
    edit: {spec: {limits: {CPU: null, cpu: 100}}}
  - case: "karpenter-limits-invalid: memory has lost its unit"
    edit: {spec: {limits: {memory: 1000Gi}}}
  - case: "karpenter-replicas-shrunk: a budget of 0 does not protect a static pool"
    edit: {spec: {replicas: 4}}
  - case: "karpenter-requirements-impossible: two requirements on one key must both hold"
    edit: {spec: {template: {spec: {requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}]}}}}
  - case: "karpenter-requirements-narrowed: no fallback to on-demand"
    edit: {spec: {template: {metadata: {labels: {karpenter.sh/capacity-type: null}}}}}
  - case: "karpenter-startup-taint: Cilium's taint among the lasting ones"
    edit: {spec: {template: {spec: {taints: null, startupTaints: [{key: node.cilium.io/agent-not-ready, effect: NoExecute}]}}}}
  - case: "kubelet-label-refused: a node role"
    under: *acme
    edit: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: node-labels, value: acme.io/worker}]}}}}
  - case: "kubelet-taint-refused: no effect"
    edit: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: register-with-taints, value: &taint "gpu=true:NoSchedule"}]}}}}
    chosen: [*taint]
  - case: "label-domain-denied: a denied domain"
    edit: {spec: {template: {metadata: {labels: {team.node-restriction.kubernetes.io/pci: null, node.cluster.x-k8s.io/pci: "true"}}}}}
  - case: "label-domain-denied: a requirement on a key of its own"
    edit: {spec: {template: {spec: {requirements: [{key: example.com/pool, operator: In, values: [a]}]}}}}
  - case: "label-misplaced: only on the group itself"
    edit: {metadata: null, spec: {template: {metadata: {labels: {node-role.kubernetes.io/worker: ""}}}}}
  - case: "label-not-synced: a Kubernetes domain that is not synced"
    edit: {spec: {template: {metadata: {labels: {node.kubernetes.io/pool: null, node.cluster.x-k8s.io/pool: gpu}}}}}
  - case: "limits-ceiling: above the ceiling"
    edit: {metadata: {annotations: {*max : "50"}}}
  - case: "limits-floor: below the floor"
    edit: {metadata: {annotations: {*min : "2"}}}
  - case: "limits-floor: below the floor"
    under: {limits: {minNodes: 7}}
    edit: {metadata: {annotations: {*min : "7", *max : "7"}}, spec: {replicas: 7}}
  - case: "limits-incomplete: only max"
    edit: {metadata: {annotations: {*min : "1"}}}
  - case: "limits-invalid: min above max"
    under: {rules: {replicas-outside-limits: ignore}}
    edit: {metadata: {annotations: {*min : "3"}}}
  - case: "limits-outside-pool: max is above the Auto Scaling group's"
    edit: {metadata: {annotations: {*max : "5"}}}
  - case: "limits-removed: both limits are dropped"
    edit: {metadata: {annotations: {<<: *two-to-six}}}
  - case: "limits-required: no limits"
    edit: {metadata: {annotations: {*min : "1", *max : "3"}}, spec: {replicas: null}}
  - case: "limits-required: no limits"
    under: {limits: {minNodes: 2, maxNodes: 2}}
    edit: {metadata: {annotations: {*min : "2", *max : "2"}}, spec: {replicas: null}}
  - case: "limits-zero: zero and zero"
    edit: {metadata: {annotations: {*min : null, *max : null}}}
  - case: "machines-replaced: a change freeze refuses a new version"
    edit: {spec: {template: {spec: {version: v1.34.1}}}}
  - case: "node-age-ceiling: no grace period"
    edit: {spec: {template: {spec: {expireAfter: 696h, terminationGracePeriod: 24h}}}}
  - case: "nodes-required: a NodePool that may launch on-demand Nodes"
    edit: {spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand]}, {key: karpenter.sh/capacity-type, operator: In, values: [spot]}]}}}}
  - case: "nodes-taint-missing: a NodePool that has it only at start-up"
    edit: {spec: {template: {spec: {startupTaints: null, taints: [{key: nvidia.com/gpu, value: "true", effect: NoSchedule}]}}}}
  - case: "options-invalid: days are no Go unit"
    edit: {metadata: {annotations: {cluster.x-k8s.io/autoscaling-options-scaledownunneededtime: 1h30m}}}
  - case: "pool-removed: a pool entry is removed"
    edit: {spec: {topology: {workers: {machineDeployments: [{name: general, class: worker, replicas: 3}, {name: batch, class: worker, replicas: 0}]}}}}
  - case: "provider-value-ignored: a node role on a Talos worker"
    edit: {spec: {strategicPatches: [&own "machine: {nodeLabels: {acme.io/worker: a}}"]}}
    chosen: [*own]
  - case: "replicas-ceiling: a declared count"
    edit: {spec: {replicas: 50}}
  - case: "replicas-declared: a count beside limits"
    edit: {spec: {replicas: null}}
  - case: "replicas-default: the annotation gives the count"
    under: {mutate: false}
    edit: {spec: {replicas: 3}}
  - case: "replicas-follow-limits: min is raised above a count that the autoscaler set"
    under: {mutate: false}
    edit: {spec: {replicas: 5}}
  - case: "replicas-outside-limits: above max"
    edit: {spec: {replicas: 6}}
  - case: "replicas-overwritten: an apply replaces the autoscaler's count"
    edit: {spec: {replicas: null}}
  - case: "replicas-pinned: replicas beside limits"
    edit: {spec: {topology: {workers: {machinePools: [{name: gpu, metadata: {annotations: *two-to-six}}]}}}}
  - case: "replicas-shrunk: replicas are removed from a group of 5"
    edit: {spec: {replicas: 5}}
  - case: "resources-ceiling: a NodePool with no limit for one of the resources"
    edit: {spec: {limits: {nvidia.com/gpu: "8"}}}
  - case: "resources-ceiling: a group's max times its Node"
    edit: {metadata: {annotations: {*max : "16"}}}
  - case: "resources-ceiling: one Node is too large"
    edit: {metadata: {annotations: {*cpu : "8"}}, spec: {replicas: 1}}
  - case: "resources-ceiling: no GPU is allowed"
    edit: {metadata: {annotations: {*gpus : null, capacity.cluster-autoscaler.kubernetes.io/gpu-type: null}}}
  - case: "resources-ceiling: a managed pool's own max"
    edit: {spec: {scaling: {minSize: 3, maxSize: 3}}}
  - case: "resources-ceiling: a capacity that is not known"
    edit: {metadata: {annotations: {*cpu : 500m}}}
    chosen: [500m]
  - case: "scale-from-zero-blocked: a taint that lasts only while the Node starts"
    edit: {spec: {template: {spec: {taints: null}}}}
  - case: "scale-from-zero-stale: a label is contradicted"
    edit: {metadata: {annotations: {*labels : null}}}
  - case: "scale-from-zero-sync: a group with min 0 and a synced label"
    under: {mutate: false}
    edit: {metadata: {annotations: {*labels : node.cluster.x-k8s.io/pool=gpu}}}
  - case: "total-ceiling: a third group of 30"
    edit: {metadata: {annotations: {*max : "10"}}}
  - case: "total-ceiling: CPUs go by the capacity annotations"
    edit: {metadata: {annotations: {*max : "22"}}}
  - case: "total-ceiling: all NodePools count together"
    edit: {spec: {limits: {cpu: "112"}}}
  - case: "total-ceiling: a NodePool needs a limit"
    edit: {spec: {limits: {cpu: "112"}}}
