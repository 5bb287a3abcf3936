name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  release:
    needs: test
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
          cosign attest --yes --type cyclonedx --predicate policy-sbom.json "$reference"

      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes policy.wasm policy-sbom.json
