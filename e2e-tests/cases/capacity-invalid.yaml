cases:
  - {name: a unit that Kubernetes lacks, object: {<<: *md, metadata: {annotations: {*memory : 16GB}}}, expect: {denied: [capacity-invalid], says: ['"16GB" is not a quantity']}}
  - {name: a quantity, object: {<<: *md, metadata: {annotations: {*memory : 16Gi}}}}
  - name: every key, well formed
    object:
      <<: *md
      metadata:
        annotations:
          *cpu : 3500m
          *memory : ""
          *gpus : "0"
          *labels : a=b,example.com/c=,
          *taints : a:NoSchedule,b=c:NoExecute
          capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: "0"
          capacity.cluster-autoscaler.kubernetes.io/maxPods: "110"
          capacity.cluster-autoscaler.kubernetes.io/csi-driver: "ebs.csi.aws.com = 25, efs.csi.aws.com=0"
  - name: bad numbers
    object: {<<: *md, metadata: {annotations: {*cpu : "-4", *gpus : "1.5", capacity.cluster-autoscaler.kubernetes.io/maxPods: "-1", capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk: 1 Gi}}}
    expect: {denied: [capacity-invalid, capacity-invalid, capacity-invalid, capacity-invalid]}
  - name: each bad label is named by itself
    object: {<<: *md, metadata: {annotations: {*labels : "bare,good=a, spaced=b,a=b;c,-a=b"}}}
    expect: {denied: [capacity-invalid, capacity-invalid, capacity-invalid, capacity-invalid], says: ["\"bare\" has no '='", '" spaced=b" has whitespace', '"a=b;c" is not a valid label']}
  - name: bad taints
    object: {<<: *md, metadata: {annotations: {*taints : "a=b,c:noschedule, d:NoSchedule,e:NoSchedule"}}}
    expect: {denied: [capacity-invalid, capacity-invalid, capacity-invalid]}
  - name: bad drivers, in a pool entry
    object: {<<: *class, spec: {workers: {machineDeployments: [{class: a, metadata: {annotations: {capacity.cluster-autoscaler.kubernetes.io/csi-driver: "ebs,=1,efs=-1"}}}]}}}
    expect: {denied: [capacity-invalid, capacity-invalid, capacity-invalid]}
  - name: an empty value on a group that Karpenter reads
    object: {<<: *md, metadata: {labels: &member {node.cluster.x-k8s.io/karpenter-member: ""}, annotations: {*cpu : "", *gpus : "", *labels : ""}}}
    expect: {denied: [capacity-invalid], says: ["cpu]: Karpenter reads this group"]}
  - name: it reads gpu-count only beside gpu-type
    object: {<<: *md, metadata: {labels: *member, annotations: {*gpus : "", capacity.cluster-autoscaler.kubernetes.io/gpu-type: ""}}}
    expect: {denied: [capacity-invalid]}
  - {name: and no MachinePool, object: {<<: *mp, metadata: {labels: *member, annotations: {*cpu : ""}}}}
  - name: Karpenter reads a GPU count only beside its type
    object: {<<: *md, metadata: {labels: {node.cluster.x-k8s.io/karpenter-member: ""}, annotations: {*gpus : "", capacity.cluster-autoscaler.kubernetes.io/gpu-type: a, *labels : ""}}}
    expect: {denied: [capacity-invalid], says: [gpu-count]}
