overrides:
  - match: {namespaces: [prod-*]}
    reason: Change freeze until the sale ends
    rules: {machines-replaced: deny, replicas-shrunk: deny, pool-removed: deny}
  # A NodePool has no namespace.
  - match: {pools: [prod-*]}
    reason: Change freeze until the sale ends
    rules: {machines-replaced: deny, replicas-shrunk: deny, pool-removed: deny}
