name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux-x86-64, runner: ubuntu-22.04 }
          - { system: linux-arm64, runner: ubuntu-22.04-arm }
          - { system: macos-arm64, runner: macos-latest }
          - { system: windows-x86-64, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build the command, and test it
        env:
          # The command then needs no Visual C++ runtime.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
        run: |
          [[ "$RUNNER_OS" != macOS ]] || ulimit -n 4096
          cargo test --release --locked --no-fail-fast --test cli --test arena --test formats --test train
      - name: Build the wheel, and test it
        run: |
          python -m pip install maturin pytest pettingzoo
          maturin build --release --locked --out dist
          python -m pip install dist/*.whl
          python -m pytest --ignore python/tests/test_docs.py --ignore python/tests/test_ray.py
      - name: Pack the command
        env:
          NAME: plyforge-${{ matrix.system }}
        run: |
          mkdir "$NAME"
          cp README.md LICENSE-* "$NAME"
          if [[ "$RUNNER_OS" == Windows ]]; then
            cp target/release/plyforge.exe "$NAME" && 7z a "dist/$NAME.zip" "$NAME"
          else
            cp target/release/plyforge "$NAME" && tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi
      - name: Build the site and the source archive
        if: matrix.system == 'linux-x86-64'
        run: |
          PLYFORGE_BINARY=target/release/plyforge scripts/site plyforge-site
          zip -qr dist/plyforge-site.zip plyforge-site
          maturin sdist --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/*

  # The release is a draft, which a person reads and publishes.
  draft:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --draft --notes "See CHANGELOG.md."
