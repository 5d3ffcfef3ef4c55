name: CI
on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        # Kubernetes deletes a namespace's content in another order since 1.33.
        include:
          - { node: 20, kubernetes: v1.30.13 }
          - { node: 24, kubernetes: v1.34.0 }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      # The tests install helmfile and OpenTofu with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: helm/kind-action@v1
        with:
          node_image: kindest/node:${{ matrix.kubernetes }}
          kubeconfig: ${{ runner.temp }}/kind.yaml
      - run: .ci/run
        env:
          FINALIZER_GUARD_TEST_KUBECONFIG: ${{ runner.temp }}/kind.yaml
          FINALIZER_GUARD_BOTH_HELMS: "1"

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm run package
      # The archive is named after package.json, so a tag that differs from it fails here.
      - run: |
          archive="finalizer-guard-${GITHUB_REF_NAME#v}.tgz"
          sha256sum "$archive" >"$archive.sha256sum"
          gh release create "$GITHUB_REF_NAME" "$archive" "$archive.sha256sum" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
