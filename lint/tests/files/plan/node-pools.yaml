# ../../command/plan_cases.rs describes the format.
anchors:
  - &zone {key: topology.kubernetes.io/zone, operator: In, values: [a, b]}
  - &arch {key: kubernetes.io/arch, operator: In, values: [amd64]}
  - &cpus {key: karpenter.k8s.aws/instance-cpu}
  - &labels {karpenter.sh/nodepool: web, kubernetes.io/arch: amd64}
  - &nodes
    - {kind: NodeClaim, metadata: {name: c1, labels: {<<: *labels, topology.kubernetes.io/zone: a}}, status: {nodeName: node-a}}
    - kind: NodeClaim
      metadata: {name: c2, labels: {<<: *labels, topology.kubernetes.io/zone: b}}
      status: {nodeName: node-b, conditions: [{type: Drifted, status: "True"}]}
    - {kind: Node, metadata: {name: node-a, labels: *labels}}
base:
  web: &web
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: web}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
          requirements: [*zone, *arch]
          taints: [{key: a, effect: NoSchedule}, {key: b, effect: NoSchedule}]
      limits: {cpu: 100}
  class: &class
    apiVersion: karpenter.k8s.aws/v1
    kind: EC2NodeClass
    metadata: {name: default}
    spec: {role: nodes, amiSelectorTerms: [{alias: al2023@v20260101}], subnetSelectorTerms: [{id: a}, {id: b}]}
  other: {<<: *class, metadata: {name: other}}
cases:
  - {name: nothing, live: *nodes}
  - name: a template label
    change: &labelled {web/spec/template/metadata/labels: {team: a}}
    live: *nodes
    plan: &both {web: replace 0 2 0}
    says: ['"nodes":["node-a","node-b"]', 1 at a time (budget 10%)]
  - {name: with no dump, change: *labelled, plan: &all {web: "replace 0 ? 0"}, says: [10% at a time]}
  - {name: an annotation, change: {web/spec/template/metadata/annotations: {a: b}}, plan: *all}
  - {name: a taint is removed, change: {web/spec/template/spec/taints/0: null}, plan: *all}
  - {name: an empty list is added, change: {web/spec/template/spec/startupTaints: []}, plan: *all}
  - {name: an expiry, change: {web/spec/template/spec/expireAfter: Never}, plan: *all}
  - {name: a grace period, change: {web/spec/template/spec/terminationGracePeriod: 1h}, plan: *all}
  - {name: another NodeClass, change: {web/spec/template/spec/nodeClassRef/name: other}, plan: *all}
  - {name: taints are reordered, change: {web/spec/template/spec/taints: [{key: b, effect: NoSchedule}, {key: a, value: "", effect: NoSchedule}]}}
  - {name: the default expiry, change: {web/spec/template/spec/expireAfter: 43200m}}
  - {name: its own labels and weight, change: {web/metadata/labels: {a: b}, web/spec/weight: 5}, plan: &stays {web: inPlace 0 0 0}}
  - {name: less consolidation, change: &when-empty {web/spec/disruption/consolidationPolicy: WhenEmpty}, plan: *stays}
  - {name: more of it, given: *when-empty, change: {web/spec/disruption: null}, plan: {web: "unknown 0 ? 0"}, why: [may now consolidate]}
  - {name: a lower limit, change: {web/spec/limits/cpu: 1}, live: *nodes, plan: {web: limits 0 0 0}}
  - {name: the same limit, change: {web/spec/limits/cpu: 100000m}}
  - name: only the API version
    given: {web/spec/template/spec/expireAfter: 100h}
    change:
      web/apiVersion: karpenter.sh/v1beta1
      web/spec/template/spec/nodeClassRef: {name: default}
      web/spec/template/spec/expireAfter: null
      web/spec/disruption/expireAfter: 100h

  - {name: another architecture, change: {web/spec/template/spec/requirements/1/values: [arm64]}, live: *nodes, plan: *both}
  - {name: zones are narrowed, change: &narrowed {web/spec/template/spec/requirements/0/values: [a]}, live: *nodes, plan: {web: replace 0 1 0}, says: ['"nodes":["node-b"]']}
  - {name: in a static pool with no dump, given: &static {web/spec/replicas: 4, web/spec/limits: null}, change: *narrowed, plan: *all}
  - {name: where every Node drifts, given: *static, change: {web/spec/template/spec/requirements/0/values: [c]}, plan: {web: replace 0 4 0}}
  - {name: to zones that have all the Nodes, given: {web/spec/template/spec/requirements/0/values: [a, b, c]}, change: {web/spec/template/spec/requirements/0: *zone}, live: *nodes, plan: *stays}
  - {name: beside a dump of other pools, given: {web/metadata/name: far}, change: *narrowed, live: *nodes, plan: {far: "replace 0 ? 0"}}
  - {name: or widened, change: {web/spec/template/spec/requirements/0/values: [a, b, c]}, plan: *stays}
  - {name: or dropped, change: {web/spec/template/spec/requirements/0: null}, plan: *stays}
  - {name: a new In on a custom key, given: *static, change: &team {web/spec/template/spec/requirements/-: {key: team, operator: In, values: [a]}}, plan: {web: replace 0 4 0}}
  - {name: that a label meets, given: *labelled, change: *team, plan: *stays}
  - {name: a new NotIn on one, change: {web/spec/template/spec/requirements/-: {key: team, operator: NotIn, values: [a]}}, plan: *stays}
  - {name: or on one of the cloud's, change: {web/spec/template/spec/requirements/-: {key: karpenter.k8s.aws/instance-family, operator: NotIn, values: [t3]}}, plan: *all}
  - name: a bound is lowered
    given: &bounded {web/spec/template/spec/requirements/-: {<<: *cpus, operator: Gt, values: ["4"]}}
    change: {web/spec/template/spec/requirements/2/values: ["2"]}
    plan: *stays
  - {name: or raised, given: *bounded, change: {web/spec/template/spec/requirements/2/values: ["8"]}, plan: *all}
  - {name: or said another way, given: *bounded, change: {web/spec/template/spec/requirements/2: {<<: *cpus, operator: Gte, values: ["5"]}}, plan: *stays}
  - name: an upper bound is said another way
    given: &capped {web/spec/template/spec/requirements/-: {<<: *cpus, operator: Lt, values: ["8"]}}
    change: {web/spec/template/spec/requirements/2: {<<: *cpus, operator: Lte, values: ["7"]}}
    plan: *stays
  - {name: or is lowered, given: *capped, change: {web/spec/template/spec/requirements/2/values: ["7"]}, plan: *all}
  - name: a bound holds all the listed values
    given: {web/spec/template/spec/requirements/-: {<<: *cpus, operator: In, values: ["2", "4"]}}
    change: &below-8 {web/spec/template/spec/requirements/2: {<<: *cpus, operator: Lt, values: ["8"]}}
    plan: *stays
  - {name: but not a word, given: {web/spec/template/spec/requirements/-: {<<: *cpus, operator: In, values: ["2", many]}}, change: *below-8, plan: *all}
  - name: a key that was ruled out is required
    given: {<<: *static, web/spec/template/spec/requirements/-: {<<: *cpus, operator: DoesNotExist}}
    change: {web/spec/template/spec/requirements/2/operator: Exists}
    plan: {web: replace 0 4 0}
  - name: a label that only some Nodes have is ruled out
    given: {<<: *static, web/spec/template/spec/requirements/-: {key: karpenter.k8s.aws/instance-gpu-name, operator: NotIn, values: [t4]}}
    change: {web/spec/template/spec/requirements/2: {key: karpenter.k8s.aws/instance-gpu-name, operator: DoesNotExist}}
    plan: *all
  - {name: or a variable, given: *bounded, change: {web/spec/template/spec/requirements/2/values: ["${N}"]}, live: *nodes, plan: &unknown {web: "unknown 0 ? 0"}, why: [or cannot be read]}

  - name: the least of the budgets for drift
    given: {web/spec/disruption/budgets: [{nodes: "5"}, {nodes: "2", reasons: [Drifted]}, {nodes: "0", reasons: [Empty]}, {nodes: "0", schedule: "@daily", duration: 8h}]}
    change: *labelled
    plan: *all
    says: ['2 at a time (budget 5 and 2); at most 0 for 8h from "@daily"']
  - {name: a budget of 0, given: &closed {web/spec/disruption/budgets: [{nodes: "0"}]}, change: *labelled, live: *nodes, plan: &stalls {web: stalls 0 0 0}, says: [node-a]}
  - name: budgets of 0 whose windows leave no gap
    given: {web/spec/disruption/budgets: [{nodes: "0", schedule: "0 8 * * *", duration: 12h}, {nodes: "0", schedule: "0 20 * * *", duration: 12h}]}
    change: *labelled
    plan: *stalls
  - {name: is lifted, given: *closed, change: &lifted {web/spec/disruption: null}, plan: *unknown, why: [the budget of 0 is lifted]}
  - {name: over a Node that has drifted, given: *closed, change: *lifted, live: *nodes, plan: {web: replace 0 1 0}}
  - {name: it does not hold a deletion, given: *closed, change: {web: null}, live: *nodes, plan: {web: delete 0 0 2}}
  - {name: nor a lower count, given: {<<: [*closed, *static]}, change: {web/spec/replicas: 1}, plan: {web: shrink 0 0 3}}
  - {name: a limit holds a static pool's growth, given: *static, change: {web/spec/replicas: 9, web/spec/limits/nodes: 6}, plan: {web: "grow,limits 2 0 0"}}
  - {name: and does not shrink it, given: *static, change: {web/spec/limits/nodes: 2}, plan: {web: limits 0 0 0}}
  - {name: a pool cannot become static, change: *static, plan: *stalls}
  - {name: a new pool, given: {web: null}, change: {web: *web}, plan: {web: "create ? 0 0"}}

  - {name: a NodeClass's hashed field, change: {class/spec/tags: {a: b}}, live: *nodes, plan: *both, says: ['"path":"spec.tags.a"']}
  - {name: its image, change: {class/spec/amiSelectorTerms/0/alias: al2023@v20260201}, plan: *all}
  - {name: whatever is latest, change: {class/spec/amiSelectorTerms/0/alias: al2023@latest}, plan: *unknown, why: [what the cloud finds for it]}
  - {name: its subnets, change: {class/spec/subnetSelectorTerms/1: null}, plan: *unknown, why: [what the cloud finds for it]}
  - {name: its defaults and the order of a list, change: {class/spec/amiFamily: AL2023, class/spec/metadataOptions/httpTokens: required, class/spec/subnetSelectorTerms: [{id: b}, {id: a}]}}
  - name: another pool's NodeClass
    given: {far: {<<: *web, metadata: {name: far}, spec: {template: {spec: {nodeClassRef: &to-other {group: karpenter.k8s.aws, kind: EC2NodeClass, name: other}}}}}}
    change: {other/spec/role: others}
    plan: {far: "replace 0 ? 0"}
  - name: a NodeClass of an unknown provider
    given: {class/apiVersion: eks.amazonaws.com/v1, class/kind: NodeClass, web/spec/template/spec/nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}}
    change: {class/spec/role: others}
    plan: *unknown
    why: [rules for drift are not known]
  - {name: a NodeClass is removed, change: {class: null}, plan: *stalls}
  - {name: or misspelled, change: {web/spec/template/spec/nodeClassRef/name: defualt}, plan: *stalls}
  - {name: or of another kind, change: {web/spec/template/spec/nodeClassRef/kind: Other}, plan: *stalls, says: [another group or kind]}
  - {name: or of another group, change: {web/spec/template/spec/nodeClassRef/group: example.com}, plan: *stalls, says: [another group or kind]}
  - {name: a field that drifts nothing, change: {class/spec/ipPrefixCount: 2}, plan: *stays}
  - {name: a default is overridden, change: {class/spec/metadataOptions/httpTokens: optional}, plan: *all}
  - {name: an image is added beside the old, given: &image {class/spec/amiSelectorTerms: [{id: a}]}, change: {class/spec/amiSelectorTerms/-: {id: b}}, plan: *unknown, why: [what the cloud finds for it]}
  - {name: or the last is removed, given: *image, change: {class/spec/amiSelectorTerms: []}, plan: *unknown, why: [what the cloud finds for it]}
  - {name: another subnet is no other image, change: {class/spec/subnetSelectorTerms: [{id: c}]}, plan: *unknown, why: [what the cloud finds for it]}
  - {name: a NodeClass changes beside its version, change: {class/apiVersion: karpenter.k8s.aws/v1beta1, class/spec/role: others}, plan: *unknown, why: [converts between its API versions]}

  # v1beta1
  - name: a short reference names another NodeClass
    given: &older {web/apiVersion: karpenter.sh/v1beta1, web/spec/template/spec/nodeClassRef: {name: default}}
    change: {web/spec/template/spec/nodeClassRef/name: other}
    plan: *all
  - {name: or one that is edited, given: *older, change: {class/spec/role: others}, plan: *all}
  - {name: its expiry is outside the hash, given: *older, change: {web/spec/disruption/expireAfter: 1h}, plan: *stays}
  - {name: kubelet's settings are inside, given: *older, change: &kubelet {web/spec/template/spec/kubelet/maxPods: 20}, plan: *all}
  - {name: until they move to the NodeClass, given: {<<: [*older, *kubelet]}, change: {web/spec/template/spec/kubelet: null}, plan: *unknown, why: [it belongs to the NodeClass]}

  # The hash
  - {name: a taint becomes a variable, change: {web/spec/template/spec/taints/0/key: "${K}"}, plan: *unknown, why: [whose value is not known]}
  - {name: or was one, given: {web/spec/template/spec/taints/0/key: "${K}"}, change: {web/spec/template/spec/taints/0/key: a}, plan: *unknown, why: [whose value is not known]}
  - {name: two taints that are alike cancel out, change: {web/spec/template/spec/taints: [{key: a, effect: NoSchedule}, {key: b, effect: NoSchedule}, {key: c}, {key: c}]}}
  - {name: an empty map of labels, change: {web/spec/template/metadata/labels: {}}, plan: *all}
  - {name: an expiry becomes a variable, given: {web/spec/template/spec/expireAfter: Never}, change: {web/spec/template/spec/expireAfter: "${E}"}, plan: *unknown, why: [whose value is not known]}

  # Requirements
  - {name: no Node is left, change: {web/spec/template/spec/requirements/0/values: [c]}, plan: *all, says: ['from In ["a", "b"] to In ["c"], so all Nodes drift']}
  - {name: a zone is excluded, change: {web/spec/template/spec/requirements/-: {<<: *zone, operator: NotIn, values: [b]}}, live: *nodes, plan: {web: replace 0 1 0}}
  - {name: one that it never had, change: {web/spec/template/spec/requirements/-: {<<: *zone, operator: NotIn, values: [c]}}, plan: *stays}
  - {name: every Node has a system, change: {web/spec/template/spec/requirements/-: {key: kubernetes.io/os, operator: Exists}}, plan: *stays}
  - {name: not every one a GPU, given: *static, change: {web/spec/template/spec/requirements/-: &gpu {key: karpenter.k8s.aws/instance-gpu-name, operator: Exists}}, plan: *all}
  - {name: unless it was required, given: {web/spec/template/spec/requirements/-: {<<: *gpu, operator: In, values: [t4]}}, change: {web/spec/template/spec/requirements/2: *gpu}, plan: *stays}
  - {name: Nodes without the label meet a NotIn, change: {web/spec/template/spec/requirements/-: {<<: *gpu, operator: NotIn, values: [t4]}}, live: *nodes, plan: *stays}
  - {name: a custom value is taken away, given: {<<: *static, web/spec/template/spec/requirements/-: {key: team, operator: In, values: [a, b]}}, change: {web/spec/template/spec/requirements/2/values: [a]}, plan: *all}
  - {name: the same bound with Gte, given: *bounded, change: {web/spec/template/spec/requirements/2: &cpu {key: karpenter.k8s.aws/instance-cpu, operator: Gte, values: ["5"]}}, plan: *stays}
  - {name: a higher one, given: *bounded, change: {web/spec/template/spec/requirements/2: {<<: *cpu, values: ["6"]}}, plan: *all}
  - name: the same upper bound with Lte
    given: &capped {web/spec/template/spec/requirements/-: {<<: *cpu, operator: Lt, values: ["9"]}}
    change: {web/spec/template/spec/requirements/2: {<<: *cpu, operator: Lte, values: ["8"]}}
    plan: *stays
  - {name: a lower one, given: *capped, change: {web/spec/template/spec/requirements/2: {<<: *cpu, operator: Lte, values: ["7"]}}, plan: *all}
  - {name: with Lt, given: *capped, change: {web/spec/template/spec/requirements/2/values: ["8"]}, plan: *all}
  - {name: a higher one, given: *capped, change: {web/spec/template/spec/requirements/2/values: ["17"]}, plan: *stays}
  - name: a bound over listed numbers
    given: {web/spec/template/spec/requirements/-: {<<: *cpu, operator: In, values: ["8", "16"]}}
    change: &at-least-5 {web/spec/template/spec/requirements/2: *cpu}
    plan: *stays
  - {name: or over a word, given: {web/spec/template/spec/requirements/-: {<<: *cpu, operator: In, values: ["8", big]}}, change: *at-least-5, plan: *all}
  - {name: a zone becomes a variable, change: {web/spec/template/spec/requirements/0/values: ["${Z}"]}, plan: *unknown, why: [or cannot be read]}
  - {name: some Nodes drift and others may, change: {<<: *narrowed, class/spec/subnetSelectorTerms/1: null}, live: *nodes, plan: {web: "replace,unknown 0 ? 0"}, why: [what the cloud finds for it]}
  - {name: some drift as the pool shrinks, given: *static, change: {<<: *narrowed, web/spec/replicas: 1}, live: *nodes, plan: {web: "replace,shrink 0 ? 1"}}

  # Dumps, budgets and consolidation
  - {name: a pool's status gives its count, change: *labelled, live: [{kind: NodePool, metadata: {name: web}, status: {nodes: 30}}], plan: {web: replace 0 30 0}, says: [3 at a time]}
  - {name: an empty pool has nothing to drift, change: *narrowed, live: [{kind: NodePool, metadata: {name: web}, status: {nodes: 0}}], plan: *stays}
  - {name: nor a budget of 0, change: *labelled, live: [{kind: NodePool, metadata: {name: web}, status: {nodes: 0}}], plan: {web: replace 0 0 0}}
  - {name: two dumps overlap, change: *labelled, live: [&node {kind: Node, metadata: {name: node-a, labels: *labels}}, *node], plan: {web: replace 0 1 0}}
  - {name: a budget is lifted over Nodes without their claims, given: *closed, change: *lifted, live: [*node], plan: *unknown, why: [the budget of 0 is lifted]}
  - name: or where none has drifted
    given: *closed
    change: *lifted
    live: [{kind: NodeClaim, metadata: {name: c, labels: *labels}, status: {conditions: [{type: Drifted, status: "False"}, {type: Ready, status: "True"}]}}]
    plan: *stays
  - {name: or as every Node drifts, given: *closed, change: {<<: [*lifted, *labelled]}, live: *nodes, plan: *both}
  - {name: or as some do, given: *closed, change: {<<: [*lifted, *narrowed]}, live: *nodes, plan: {web: "replace,unknown 0 ? 0"}, why: [the budget of 0 is lifted]}
  - {name: a budget that is a count, given: {web/spec/disruption/budgets: [{nodes: "2"}]}, change: *labelled, plan: *all, says: ['"pace":"2 at a time"']}
  - {name: consolidation is turned on, given: {web/spec/disruption/consolidateAfter: Never}, change: {web/spec/disruption/consolidateAfter: 1m}, plan: *unknown, why: [may now consolidate]}
  - {name: it is no longer balanced, given: {web/spec/disruption/consolidationPolicy: Balanced}, change: *lifted, plan: *unknown, why: [may now consolidate]}
  - {name: a static pool is never consolidated, given: {<<: [*static, *when-empty]}, change: *lifted, plan: *stays}
  - {name: a limit's variable, given: {web/spec/limits/cpu: "${A}"}, change: {web/spec/limits/cpu: "${B}"}, plan: {web: limits 0 0 0}}

  # A provider's own key for the zone.
  - name: the zone goes by the disk driver's key
    change: &aliased {web/spec/template/spec/requirements/0/key: topology.ebs.csi.aws.com/zone}
    live: *nodes
    plan: *stays
    says: [are written another way]
    never_says: ['"nodes"', the requirement on]
  - {name: also with no dump, change: *aliased, plan: *stays}
  - name: and is narrowed under that key
    change: {<<: *aliased, web/spec/template/spec/requirements/0/values: [a]}
    live: *nodes
    plan: {web: replace 0 1 0}
    says: ['"nodes":["node-b"]']
  - name: another cloud's key is no alias
    change: {web/spec/template/spec/requirements/0/key: topology.disk.csi.azure.com/zone}
    live: *nodes
    plan: *both
  - name: a variable stands for all of a requirement's values
    given: {web/spec/template/spec/requirements/0/values: "${A}"}
    change: {web/spec/template/spec/requirements/0/values: "${B}"}
    plan: {web: "unknown 0 ? 0"}
    why: [or cannot be read]

  # A schedule that Karpenter cannot parse stops all disruption.
  - name: a range of days runs backward
    given: &unparsable {web/spec/disruption/budgets: [{nodes: "3"}, {nodes: "0", schedule: 0 18 * * fri-mon, duration: 4h}]}
    change: *labelled
    plan: {web: stalls 0 0 0}
    says: [cannot parse a budget's schedule, '"path":"spec.disruption.budgets[1].schedule"']
  - name: even in a generous budget for another reason
    given: {web/spec/disruption/budgets: [{nodes: "5", reasons: [Empty], schedule: 0 25 * * *, duration: 4h}]}
    change: *labelled
    plan: {web: stalls 0 0 0}
  - name: the schedule is corrected
    given: *unparsable
    change: &corrected {web/spec/disruption/budgets/1/schedule: 0 18 * * fri}
    plan: {web: "unknown 0 ? 0"}
    why: [could not parse is gone]
  - {name: over a Node that has drifted, given: *unparsable, change: *corrected, live: *nodes, plan: {web: replace 0 1 0}, says: ['"nodes":["node-b"]']}

  - name: annotations that are no map are named
    change: {web/metadata/annotations: text}
    plan: *stays
    says: ['"metadata.annotations is added"']

  # A NodeClass whose pools the manifests lack
  - name: a NodeClass without its pool
    change: &other-image {other/spec/amiSelectorTerms/0/alias: al2023@v20260201}
    plan: &no-pool {other: "unknown ? ? ?"}
    why: [no NodePool in sight uses this class]
    says: ['from "al2023@v20260101" to "al2023@v20260201"']
  - {name: with no pool at all, given: {web: null}, change: *other-image, plan: *no-pool, why: [no NodePool in sight]}
  - {name: it is removed, change: {other: null}, plan: *no-pool, why: [it left the manifests]}
  - {name: and kept from pruning, given: {other/metadata/annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}, change: {other: null}}
  - {name: it is new, change: {third: {<<: *class, metadata: {name: third}}}}
  - {name: its edit drifts nothing, change: {other/spec/ipPrefixCount: 2, other/spec/amiFamily: AL2023, other/metadata/labels: {a: b}}}
  - {name: a NodeClass goes with its pool, change: {web: null, class: null}, plan: {web: "delete 0 0 ?"}}
  - name: only the dump has its pool
    change: *other-image
    live: &far
      - &far-pool {kind: NodePool, metadata: {name: far}, spec: {template: {spec: {nodeClassRef: *to-other}}}, status: {nodes: 30}}
    plan: {far: replace 0 30 0}
    says: [3 at a time (budget 10%)]
  - name: in two dumps, with its Nodes
    change: *other-image
    live: [*far-pool, *far-pool, {kind: Node, metadata: {name: node-f, labels: {karpenter.sh/nodepool: far}}}]
    plan: {far: replace 0 1 0}
    says: ['"nodes":["node-f"]']
  - name: under a budget of 0
    change: *other-image
    live: [{<<: *far-pool, spec: {disruption: {budgets: [{nodes: "0"}]}, template: {spec: {nodeClassRef: *to-other}}}}]
    plan: {far: stalls 0 0 0}
  - {name: that pool loses its class, change: {other: null}, live: *far, plan: {far: stalls 0 0 0}}
  - name: the manifests have one pool of a class, and the dump another too
    given: {web/spec/template/spec/nodeClassRef/name: other}
    change: *other-image
    live: [*far-pool, {<<: *far-pool, metadata: {name: web}, status: {nodes: 2}}]
    plan: {web: replace 0 2 0, far: replace 0 30 0}
  - {name: the dump may be of another cluster, change: *other-image, live: [*web], plan: *no-pool, why: [no NodePool in sight]}
  - {name: the dump has the class and no pool of it, change: *other-image, live: [*web, {<<: *class, metadata: {name: other}}]}

  # What the providers hash
  - {name: a false that was left out, change: {class/spec/associatePublicIPAddress: false}, plan: *all, says: [is set to false]}
  - {name: a 0 that is taken out, given: {class/spec/kubelet: {maxPods: 9, podsPerCore: 0}}, change: {class/spec/kubelet/podsPerCore: null}, plan: *all}
  - name: a false that the hash skips
    given: &disk {class/spec/blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 1024Gi}}]}
    change: {class/spec/blockDeviceMappings/0/rootVolume: false}
  - {name: the same size in a larger unit, given: *disk, change: {class/spec/blockDeviceMappings/0/ebs/volumeSize: 1Ti}}
  - {name: or in a decimal one, given: {class/spec/blockDeviceMappings: [{ebs: {volumeSize: 2T}}]}, change: {class/spec/blockDeviceMappings/0/ebs/volumeSize: 2000G}}
  - {name: another size, given: *disk, change: {class/spec/blockDeviceMappings/0/ebs/volumeSize: 1T}, plan: *all}
  - name: an image's whole name
    given: &named {class/spec/amiFamily: AL2023, class/spec/amiSelectorTerms: [{name: nodes-1}]}
    change: {class/spec/amiSelectorTerms/0/name: nodes-2}
    plan: *all
  - {name: a pattern, given: *named, change: {class/spec/amiSelectorTerms/0/name: "nodes-*"}, plan: *unknown, why: [what the cloud finds for it]}
  - {name: only its owner, given: *named, change: {class/spec/amiSelectorTerms/0/owner: self}, plan: *unknown, why: [what the cloud finds for it]}
  - name: Azure's defaults for kubelet and GPUs
    given: &azure
      class: &aks {apiVersion: karpenter.azure.com/v1beta1, kind: AKSNodeClass, metadata: {name: default}, spec: {kubelet: {podPidsLimit: 4096}, gpu: {}}}
      web/spec/template/spec/nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: default}
    change:
      class/spec/gpu/mode: Driver
      class/spec/kubelet: {podPidsLimit: 4096, cpuManagerPolicy: none, topologyManagerPolicy: none, containerLogMaxFiles: 5, containerLogMaxSize: 50Mi, cpuCFSQuota: true, cpuCFSQuotaPeriod: 0.1s}
  - {name: one is overridden, given: *azure, change: {class/spec/kubelet/cpuCFSQuota: false}, plan: *all, says: [from true to false]}
  - {name: they need their section, given: {<<: *azure, class: {<<: *aks, spec: {}}}, change: {class/spec/kubelet/cpuManagerPolicy: none}, plan: *all}
  - name: Auto Mode's default expiry
    given: &auto-mode {web/spec/template/spec/nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}}
    change: &two-weeks {web/spec/template/spec/expireAfter: 336h}
  - {name: is not Karpenter's, change: *two-weeks, plan: *all}
  - {name: and another is a change, given: *auto-mode, change: {web/spec/template/spec/expireAfter: 480h}, plan: *all, says: ['from "336h" to "480h"']}

  # Requirements that say what the class or the provider has settled
  - name: Linux is spelled out
    change: &linux {web/spec/template/spec/requirements/-: {key: kubernetes.io/os, operator: In, values: [linux]}}
    plan: *stays
    says: [every Node meets it]
  - {name: on Azure, given: *azure, change: *linux, plan: *stays}
  - {name: in Auto Mode, given: *auto-mode, change: *linux, plan: *stays}
  - {name: for a class that only the dump has, given: {class: null}, change: *linux, live: [*class], plan: *stays}
  - {name: for a class out of sight, given: {class: null}, change: *linux, plan: *all, says: [if any]}
  - {name: for a family that is a variable, given: {class/spec/amiSelectorTerms/0/alias: "${A}"}, change: *linux, plan: *all, says: [if any]}
  - {name: for a class of Windows, given: {class/spec/amiSelectorTerms/0/alias: windows2022@latest}, change: *linux, plan: *all, says: [so all Nodes drift]}
  - name: instance types are widened to an architecture
    given: &types {web/spec/template/spec/requirements/1: {key: node.kubernetes.io/instance-type, operator: In, values: [m5.large, c5.large]}}
    change: {web/spec/template/spec/requirements/1: *arch}
    plan: *all
    says: ['is set to In ["amd64"], so only Nodes that do not meet it drift, if any', 'is removed, and was In ["m5.large", "c5.large"]']
  - {name: or to both, given: *types, change: {web/spec/template/spec/requirements/1: {<<: *arch, values: [arm64, amd64]}}, plan: *stays}
  - {name: a variable stands for all requirements, change: {web/spec/template/spec/requirements: "${R}"}, plan: *unknown, why: [whose value is not known]}

  # The values that are shown
  - name: a long list of values
    given: {web/spec/template/spec/requirements/0/values: [a, b, c, d, e]}
    change: {web/spec/template/spec/requirements/0/values: [b, c, d, e, f]}
    plan: *all
    says: ['(In) gains "f" and loses "a"']
  - {name: minValues, change: {web/spec/template/spec/requirements/0/minValues: 2}, plan: *stays, says: ['to In ["a", "b"] with minValues 2']}
  - {name: requirements are reordered, change: {web/spec/template/spec/requirements: [*arch, {<<: *zone, values: [b, a]}]}, plan: *stays, says: [allow the same]}
  - {name: a taint is added, change: {web/spec/template/spec/taints/-: {key: c, effect: NoExecute}}, plan: *all, says: ['taints gains {effect: "NoExecute", key: "c"}']}
  - name: two budgets change
    given: {web/spec/disruption/budgets: [{nodes: "1"}, {nodes: "2"}]}
    change: {web/spec/disruption/budgets: [{nodes: "3"}, {nodes: "4"}]}
    plan: *stays
    says: ['[0].nodes changes from "1" to "3"', '[1].nodes changes from "2" to "4"']
  - {name: a field that a pool does not have, change: {web/spec/template/disruption/budgets: [{nodes: "0"}]}, plan: *stays, says: [a NodePool has no such field]}
  - name: only the harmless parts of a new item
    change: {class/spec/blockDeviceMappings: [{ebs: {kmsKeyID: hidden, volumeSize: 1Ti}}, {other: hidden}]}
    plan: *all
    says: ['gains {ebs: {..., volumeSize: "1Ti"}}, ...']
    never_says: [hidden]
  - {name: an item that has none, change: {class/spec/subnetSelectorTerms/-: {tags: {name: hidden}}}, plan: *unknown, why: [subnetSelectorTerms changes], never_says: [hidden]}
