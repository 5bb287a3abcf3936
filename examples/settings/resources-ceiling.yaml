# Bounds under both autoscalers.
limits:
  maxResources: {cpu: "256", nvidia.com/gpu: "8"}
  maxDisruption: 20%
overrides:
  - match: {userGroups: [ml]}
    reason: Training jobs need GPUs
    limits:
      maxResources: {nvidia.com/gpu: "64"}
