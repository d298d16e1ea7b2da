name: Release binaries
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, name: linux-x86_64, file: tfcause }
          - { runner: ubuntu-22.04-arm, name: linux-arm64, file: tfcause }
          - { runner: macos-latest, name: macos-arm64, file: tfcause }
          - { runner: windows-latest, name: windows-x86_64, file: tfcause.exe }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable
      - run: cargo build --release --locked -p tfcause
      - run: tar -czf tfcause-${{ matrix.name }}.tar.gz LICENSE -C target/release ${{ matrix.file }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: tfcause-${{ matrix.name }}.tar.gz
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: |
          sha256sum tfcause-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes tfcause-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
