name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: bash .ci/run

  # Each target is compiled on its own kind of machine, where compile also smoke-tests it.
  compile:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: |
          version=$(node -p "require('./package.json').optionalDependencies.deno")
          npx -y "deno@$version" task compile --target ${{ matrix.target }} | tee report.txt
          grep -q "Smoke test: passed" report.txt
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/wikimill-*
          if-no-files-found: error

  image:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: docker build --tag wikimill .
      - run: |
          cat > wikimill <<'END'
          #!/bin/sh
          exec docker run --rm --read-only --network none --user "$(id -u):$(id -g)" --volume "$PWD:/work" wikimill "$@"
          END
          chmod +x wikimill
          npx -y "deno@$(node -p "require('./package.json').optionalDependencies.deno")" task smoke wikimill

  release:
    if: github.ref_type == 'tag'
    needs: [test, compile, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: npm pack --pack-destination dist
      - run: cd dist && sha256sum wikimill-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
