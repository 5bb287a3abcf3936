# Copies now reach the policy, unless Cluster API's manager or the garbage collector writes them. So machines can
# still be replaced and deleted while the policy's server is down. Add your other providers' managers here.
- {op: test, path: /spec/matchConditions/1/name, value: not-a-controllers-copy}
- op: replace
  path: /spec/matchConditions/1/expression
  value: >-
    !(request.userInfo.username in [
      'system:serviceaccount:capi-system:capi-manager',
      'system:serviceaccount:capi-kubeadm-bootstrap-system:capi-kubeadm-bootstrap-manager',
      'system:serviceaccount:capi-kubeadm-control-plane-system:capi-kubeadm-control-plane-manager',
      'system:serviceaccount:kube-system:generic-garbage-collector'
    ] && object.metadata.?ownerReferences.orValue([]).exists(owner,
      request.kind.kind.endsWith('Config') &&
        (owner.kind in ['Machine', 'MachineSet'] || owner.apiVersion.startsWith('controlplane.')) ||
      request.kind.kind == 'MachineSet' && owner.kind == 'MachineDeployment' ||
      request.kind.kind == 'Machine' && owner.?controller.orValue(false)))
