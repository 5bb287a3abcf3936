name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  linter:
    strategy:
      matrix:
        include:
          # Linked statically, so that they run on any Linux.
          - {runner: ubuntu-24.04, target: x86_64-unknown-linux-musl}
          - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl}
          - {runner: macos-15-intel, target: x86_64-apple-darwin}
          - {runner: macos-15, target: aarch64-apple-darwin}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    env:
      LINT_TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.96.0 --profile minimal --target "$LINT_TARGET" && rustup default 1.96.0
      - name: Install a C compiler for the static build, which TLS needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -q && sudo apt-get install -qy musl-tools
          echo TARGET_CC=musl-gcc >>"$GITHUB_ENV"
      - run: make lint-archive
      - name: Run the programs from their archive
        run: |
          tar -xzf target/dist/*.tar.gz -C "$RUNNER_TEMP"
          "$RUNNER_TEMP/node-autoscaling-lint" examples/default-replicas.yaml
          "$RUNNER_TEMP/kubectl-why" --version
      - uses: actions/upload-artifact@v6
        with:
          name: linter-${{ matrix.target }}
          path: target/dist/
          if-no-files-found: error

  release:
    needs: [test, linter]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write # to make the release
      packages: write # to push, where the registry is GitHub's
      id-token: write # to sign without a key
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # The bytes depend on the compiler, so it is pinned.
      - run: rustup toolchain install 1.96.0 --profile minimal && rustup default 1.96.0
      - uses: mamba-org/setup-micromamba@v2
      - uses: sigstore/cosign-installer@v4.1.2
      - uses: actions/download-artifact@v7
        with:
          pattern: linter-*
          path: ${{ runner.temp }}/dist
          merge-multiple: true

      - name: Check that the tag is the crate's version
        run: |
          package=$(cargo pkgid --package node-autoscaling-policy)
          test "$GITHUB_REF_NAME" = "v${package##*[#@]}"

      - name: Build the module and its SBOM
        run: |
          make
          cargo install --locked cargo-cyclonedx
          cargo cyclonedx --format json --features guest --target wasm32-unknown-unknown --override-filename policy-sbom

      - name: Publish and sign
        env:
          REGISTRY_USER: ${{ secrets.REGISTRY_USER || github.actor }}
          REGISTRY_TOKEN: ${{ secrets.REGISTRY_TOKEN || github.token }}
        run: |
          address=$(scripts/address)
          printf '%s' "$REGISTRY_TOKEN" | docker login --username "$REGISTRY_USER" --password-stdin "${address%%/*}"
          reference=$(scripts/publish)
          cosign sign --yes "$reference"
          # Kubewarden cannot verify the bundle that cosign 3 writes by default, so it gets the older format too.
          cosign sign --yes --new-bundle-format=false --use-signing-config=false "$reference"
          cosign attest --yes --type cyclonedx --predicate policy-sbom.json "$reference"
          chart=$(scripts/publish-chart "$reference")
          cosign sign --yes "$chart"

      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk -v version="${GITHUB_REF_NAME#v}" '/^## / { shown = $2 == version; next } shown' CHANGELOG.md >notes.md
          scripts/krew-manifest "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME" "$RUNNER_TEMP/dist" >why.yaml
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file notes.md \
            policy.wasm policy-sbom.json why.yaml "$RUNNER_TEMP"/dist/*
