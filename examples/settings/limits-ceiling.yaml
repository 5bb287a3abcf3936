limits:
  maxNodes: 50
