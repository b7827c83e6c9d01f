# A tag such as v0.2.0 builds a wheel and a program for each platform, tries both, and drafts a release with them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The containers have an old glibc, so that what they build runs on most systems.
          - { name: linux-x86_64, runner: ubuntu-24.04, container: quay.io/pypa/manylinux_2_28_x86_64 }
          - { name: linux-aarch64, runner: ubuntu-24.04-arm, container: quay.io/pypa/manylinux_2_28_aarch64 }
          - { name: macos-x86_64, runner: macos-15-intel }
          - { name: macos-aarch64, runner: macos-15 }
          - { name: windows-x86_64, runner: windows-2025, ending: .exe }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v5
        if: ${{ !matrix.container }}
        with:
          python-version: "3.12"
      - name: Choose the container's Python
        if: ${{ matrix.container }}
        run: echo /opt/python/cp312-cp312/bin >> "$GITHUB_PATH"
      - name: Build
        env:
          # maturin would set this for itself alone, and the crates would be compiled twice.
          MACOSX_DEPLOYMENT_TARGET: "11.0"
        run: |
          python -m pip install 'maturin>=1.9,<2'
          cargo build --locked --release
          maturin build --release --out dist
          tar -czf dist/mexlab-${{ matrix.name }}.tar.gz LICENSE README.md -C target/release mexlab${{ matrix.ending }}
      - name: Try the program and the wheel
        run: |
          target/release/mexlab discover box
          python -m pip install "$(echo dist/*.whl)[test]"
          python -m pytest
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  release:
    needs: build
    if: startsWith(github.ref, 'refs/tags/')
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: pipx run maturin sdist --out dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
