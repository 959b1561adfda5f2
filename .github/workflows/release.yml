# Publishes the archive that tools/action fetches.
name: release
on:
  push:
    tags: ['v*']
jobs:
  build:
    runs-on: ubuntu-latest
    # The archive needs the C library that it was built with, or a later one.
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v4
      - run: tools/setup example && cmake --build build --target archive
      - uses: actions/upload-artifact@v4
        with:
          name: archive
          path: build/jitbench-linux-*.tar.gz
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: archive
      - name: Try the archive on a machine that has not built it
        uses: ./tools/action
        with:
          archive: jitbench-linux-x86_64.tar.gz
          snippets: docs/examples/sort.cpp
          against: HEAD
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes jitbench-linux-*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
