# Both check the whole tree, and not the changed files alone: a file that is named is never passed over
# as a template or a patch, and a Cluster's class may be in a file that has not changed.
- id: node-autoscaling-lint
  name: node-autoscaling-lint
  description: Checks manifests for Cluster API and Karpenter. Builds the linter once, with cargo.
  language: script
  entry: scripts/pre-commit-hook
  args: [.]
  files: (?i)\.(ya?ml|json)$
  pass_filenames: false

- id: node-autoscaling-lint-installed
  name: node-autoscaling-lint
  description: The same, with the linter that is on PATH.
  language: system
  entry: node-autoscaling-lint
  args: [.]
  files: (?i)\.(ya?ml|json)$
  pass_filenames: false
