# Bounds under both autoscalers. docs/fleet.md builds this file step by step.
limits:
  maxResources: {cpu: "256", nvidia.com/gpu: "8"}
  maxDisruption: 20%
overrides:
  - match: {pools: [training-*]}
    reason: Training jobs need GPUs
    limits:
      maxResources: {nvidia.com/gpu: "64"}
