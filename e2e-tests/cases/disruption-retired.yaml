manifestCases:
  - name: only the retired key
    object: &retired {<<: *deployment, spec: {template: {metadata: {annotations: {karpenter.sh/do-not-evict: "true", *evict : "false"}}}}}
    expect: {warned: [disruption-retired], fixed: [disruption-align]}
  - name: the current key
    object: {<<: *deployment, spec: {template: {metadata: {annotations: {*disrupt : "true", *evict : "false"}}}}}
  - {name: both keys, object: {<<: *deployment, spec: {template: {metadata: {annotations: {karpenter.sh/do-not-evict: "true", *disrupt : "true", *evict : "false"}}}}}}
  - {name: an old Karpenter reads it, settings: {karpenterVersion: "0.37"}, object: *retired, expect: {fixed: [disruption-align]}}
cases:
  - {name: in a cluster the Pods are mended, object: *retired}
