cases:
  - {name: min 0 and no capacity, object: {<<: *md, metadata: {annotations: {*min : "0", *max : "6"}}}, expect: {warned: [capacity-missing], says: [/cpu and capacity.cluster-autoscaler.kubernetes.io/memory.]}}
  - {name: with both, object: {<<: *md, metadata: {annotations: *from-zero}}}
  - {name: zero means unset, object: {<<: *md, metadata: {annotations: {<<: *from-zero, *cpu : "0"}}}, expect: {warned: [capacity-missing], says: [io/cpu.]}}
  - {name: so does empty, object: {<<: *md, metadata: {annotations: {<<: *from-zero, *memory : ""}}}, expect: {warned: [capacity-missing], says: [io/memory.]}}
  - {name: a pool entry is not judged, object: {<<: *class, spec: {workers: {machinePools: [{class: a, metadata: {annotations: {*min : "0", *max : "6"}}}]}}}}
  - name: a provider that publishes capacity
    object: {<<: *md, metadata: &zero {annotations: {*min : "0", *max : "3"}}, spec: {replicas: 0, template: {spec: {infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, name: a}}}}}
  - {name: vSphere does in supervisor mode, object: {<<: *md, metadata: *zero, spec: {replicas: 0, template: {spec: {infrastructureRef: {apiGroup: vmware.infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: a}}}}}}
  - name: and not otherwise
    object: {<<: *md, metadata: *zero, spec: {replicas: 0, template: {spec: {infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: a}}}}}
    expect: {warned: [capacity-missing]}
  - name: OpenShift's keys
    settings: {apiGroup: machine.openshift.io}
    object:
      <<: *ms
      apiVersion: machine.openshift.io/v1beta1
      metadata:
        annotations:
          machine.openshift.io/cluster-api-autoscaler-node-group-min-size: "0"
          machine.openshift.io/cluster-api-autoscaler-node-group-max-size: "20"
          machine.openshift.io/vCPU: "4"
          machine.openshift.io/memoryMb: "16384"
