# Copies reach the policy, unless a provider's manager or the garbage collector writes them. So machines can still be
# replaced and deleted while the policy's server is down. Add a manager that runs under another account here.
- {op: test, path: /spec/matchConditions/1/name, value: not-a-controllers-copy}
- op: replace
  path: /spec/matchConditions/1/expression
  value: >-
    !((request.userInfo.username in [
      'system:serviceaccount:capi-system:capi-manager',
      'system:serviceaccount:capi-kubeadm-bootstrap-system:capi-kubeadm-bootstrap-manager',
      'system:serviceaccount:capi-kubeadm-control-plane-system:capi-kubeadm-control-plane-manager',
      'system:serviceaccount:rke2-bootstrap-system:rke2-bootstrap-manager',
      'system:serviceaccount:rke2-control-plane-system:rke2-control-plane-manager',
      'system:serviceaccount:capi-k3s-bootstrap-system:default',
      'system:serviceaccount:capi-k3s-control-plane-system:default',
      'system:serviceaccount:cabpt-system:default',
      'system:serviceaccount:cacppt-system:default',
      'system:serviceaccount:capa-system:capa-controller-manager',
      'system:serviceaccount:capz-system:capz-manager',
      'system:serviceaccount:capg-system:capg-manager',
      'system:serviceaccount:cattle-system:rancher',
      'system:serviceaccount:cattle-system:rancher-webhook',
      'system:serviceaccount:cattle-capi-system:capi-manager',
      'system:serviceaccount:cattle-provisioning-capi-system:capi-manager',
      'system:serviceaccount:kube-system:generic-garbage-collector'
    ] || request.userInfo.username.startsWith('system:serviceaccount:k0smotron:k0smotron-controller-manager')
    ) && object.metadata.?ownerReferences.orValue([]).exists(owner,
      request.kind.kind.endsWith('Config') &&
        (owner.kind in ['Machine', 'MachineSet'] || owner.apiVersion.startsWith('controlplane.')) ||
      request.kind.kind == 'MachineSet' && owner.kind == 'MachineDeployment' ||
      request.kind.kind == 'Machine' && owner.?controller.orValue(false)))
