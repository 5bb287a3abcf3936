limits:
  total: {nodes: 60}
