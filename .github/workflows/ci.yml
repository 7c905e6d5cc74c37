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
      # The tests that pass under Wine. Add one once `make test-windows TESTS=PATH` passes.
      - run: >-
          .venv/Scripts/python -m pytest -n auto --dist worksteal -m "not host and not slow"
          --code-page=1252 --basetemp "$env:RUNNER_TEMP/tests"
          tests/systems tests/calls tests/cli tests/compaction tests/detection tests/home tests/hosts tests/install
          tests/language tests/models tests/recall tests/sidebar tests/skills tests/transcripts tests/test_layout.py
          tests/guards/test_own.py tests/guards/test_requests.py tests/guards/test_rules.py
          tests/guards/test_stated.py tests/guards/test_verdict.py tests/hooks/test_reminders.py
          tests/store/test_loss.py tests/store/test_upgrading.py
