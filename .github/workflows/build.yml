name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Allow the network namespace that Ray is tested in
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build the command and the wheel
        run: |
          cargo install --locked --path crates/plyforge --root built
          python -m pip wheel --no-deps --wheel-dir built .
      - name: Try them
        run: |
          built/bin/plyforge bench
          python -m pip install built/*.whl pytest pettingzoo
          python -m pytest
      - uses: actions/upload-artifact@v4
        with:
          name: plyforge-${{ matrix.os }}
          path: |
            built/bin/*
            built/*.whl
