# Builds and tests on the systems that .ci/run does not cover. Tests that need
# Jupyter, Slurm or the reference data skip, since CI is cleared for them.
name: macOS and Windows

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep the fixtures' line endings
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: go vet ./...
      - name: Run the quickstart
        run: go run ./cmd/cadxlab run notebooks/_papers/0-quickstart.go -o quickstart.html
      - run: CI='' go test -timeout 30m ./...
