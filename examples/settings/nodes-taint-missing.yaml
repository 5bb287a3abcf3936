nodes:
  taints:
    - {key: nvidia.com/gpu, effect: NoSchedule}
