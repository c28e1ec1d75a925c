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

env:
  UV_PYTHON: "3.11"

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

  build:
    if: github.event_name != 'pull_request'
    needs: test
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux build runs only on systems at least as new as its builder, and it is tried on Debian 12.
          - { system: linux, runner: ubuntu-22.04 }
          - { system: windows, runner: windows-latest }
          - { system: macos, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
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
