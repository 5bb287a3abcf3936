name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      # The runner has Chrome, and Ubuntu's Chromium is a snap.
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.96.0 --profile default && rustup default 1.96.0
      - uses: actions/setup-go@v6
        with:
          go-version-file: e2e-tests/cluster-api/go.mod
          cache-dependency-path: e2e-tests/*/go.sum
      - uses: mamba-org/setup-micromamba@v2
      - uses: kubewarden/github-actions/kwctl-installer@v7.0.1
      # Ubuntu keeps users from making the network namespace that Cluster API's manager runs in.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - run: make e2e-tests
