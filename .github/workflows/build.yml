name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: uv run --locked pytest

  versions:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: Lowest direct versions, python: "3.14", resolution: lowest-direct, tests: tests/core }
          - { name: Newest Python and libraries, python: "3.15", resolution: highest, tests: tests }
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    env:
      UV_PYTHON: ${{ matrix.python }}
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: |
          source packaging/common.sh
          source packaging/linux/libraries.sh
      - run: uv run --upgrade --resolution ${{ matrix.resolution }} pytest ${{ matrix.tests }}

  build-linux:
    if: github.event_name != 'pull_request'
    needs: test
    runs-on: ubuntu-24.04
    # A Linux build runs only on systems at least as new as its builder, so it is made in Debian 12. That also has the
    # archive key for the bare root in which the .deb is tried. Entering that root needs the privilege.
    container:
      image: debian:12
      options: --privileged
    timeout-minutes: 40
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: packaging/build-linux.sh
      - uses: actions/upload-artifact@v4
        with: { name: Fourfold-linux, path: dist/, if-no-files-found: error }
      - if: always()
        uses: actions/upload-artifact@v4
        with: { name: screenshots-linux, path: build/linux/exercise/*.png }

  build:
    if: github.event_name != 'pull_request'
    needs: test
    strategy:
      fail-fast: false
      matrix:
        system: [windows, macos]
    runs-on: ${{ matrix.system }}-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - if: runner.os == 'Windows'
        run: choco install nsis --no-progress -y
      - run: packaging/build-${{ matrix.system }}.sh
      - uses: actions/upload-artifact@v4
        with:
          name: Fourfold-${{ matrix.system }}
          path: dist/
          if-no-files-found: error
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: screenshots-${{ matrix.system }}
          path: build/${{ matrix.system }}/exercise/*.png
