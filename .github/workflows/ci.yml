name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    container: python:${{ matrix.python }}-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2 # code-server comes from conda-forge
      - run: bash .ci/run

  macos:
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: make .venv/.installed
      - run: .venv/bin/pytest -n auto --dist worksteal -m "not host and not slow"

  windows:
    runs-on: windows-latest
    timeout-minutes: 45
    env:
      PYTHONUTF8: "1" # For the tests' own files. What they start does not get it.
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m venv .venv
      - run: .venv/Scripts/python -m pip install --constraint constraints.txt --editable '.[dev]'
      - run: >-
          .venv/Scripts/python -m pytest -n auto --dist worksteal -m "not host and not slow"
          --code-page=1252 --basetemp "$env:RUNNER_TEMP/tests"
