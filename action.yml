name: node-autoscaling-lint
description: Judges a pull request's manifests, and says what it does to machines.
branding: {icon: server, color: blue}

# docs/github-actions.md describes these in full.
inputs:
  path:
    description: The files and folders to plan, one on each line
    default: .
  settings:
    description: The file with the policy's settings
  policy:
    description: Which of the policies or releases in that file to use
  namespace:
    description: The namespace of objects that name none
  fail-on:
    description: The effects that fail the job, with commas. Empty for none.
    default: delete,shrink,replace,unknown
  approval-label:
    description: The label that lifts fail-on for the commit that it is given on. Empty for none.
    default: machines-approved
  fetch:
    description: Whether remote charts, dependencies and bases may be fetched
    default: "false"
  exclude:
    description: Patterns of files and folders that do not matter, one on each line
  each:
    description: Patterns of sources that a command of yours renders, one on each line
  render:
    description: The command for each of those patterns, one on each line. It finds the match in $SOURCE.
  render-timeout:
    description: How many seconds one renderer may take
  live:
    description: Dumps of the cluster, one on each line
  base:
    description: The branch, tag or commit to compare with. The default is the pull request's base.
  comment:
    description: Whether to keep a comment on the pull request
    default: "true"
  linter:
    description: The linter's path. The default is the one on PATH, or else that of this action's release.
  token:
    description: The token for GitHub's API, and for fetching the base
    default: ${{ github.token }}

# Every value reaches a script through its environment, so that it stays text.
runs:
  using: composite
  steps:
    - id: linter
      name: Get the linter
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/get-linter"'
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_LINTER: ${{ inputs.linter }}
        INPUT_TOKEN: ${{ inputs.token }}

    - id: base
      name: Fetch the base
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/fetch-base"'
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_TOKEN: ${{ inputs.token }}

    - id: approval
      name: Look for an approval
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/find-approval"'
      env:
        INPUT_APPROVAL_LABEL: ${{ inputs.approval-label }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_TOKEN: ${{ inputs.token }}

    # A step of its own, without the token: a renderer could read the environment of any process above it.
    - id: plan
      name: Judge and plan the change
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/plan"'
      env:
        APPROVAL: ${{ steps.approval.outputs.state }}
        BASE_COMMIT: ${{ steps.base.outputs.commit }}
        LINTER: ${{ steps.linter.outputs.path }}
        INPUT_EACH: ${{ inputs.each }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_LIVE: ${{ inputs.live }}
        INPUT_NAMESPACE: ${{ inputs.namespace }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_RENDER: ${{ inputs.render }}
        INPUT_RENDER_TIMEOUT: ${{ inputs.render-timeout }}
        INPUT_SETTINGS: ${{ inputs.settings }}
        # The job may have set these.
        GH_TOKEN: ""
        GITHUB_TOKEN: ""

    - id: report
      name: Report
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/report"'
      env:
        APPROVAL: ${{ steps.approval.outputs.state }}
        OUTCOME: ${{ steps.plan.outputs.outcome }}
        REPORT: ${{ steps.plan.outputs.report }}
        INPUT_APPROVAL_LABEL: ${{ inputs.approval-label }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_TOKEN: ${{ inputs.token }}
