PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo check test test-windows lint bench fuzz

demo: $(INSTALLED)
	@$(BIN)/dangbu demo $(if $(SESSION),--session "$(SESSION)")

check: lint
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal -m "not host and not slow"

# Real hosts are fetched into .cache/hosts when a test first needs one.
test: $(INSTALLED)
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

# Wine and a Windows Python are fetched into .cache/hosts. TESTS=tests/hooks runs others there.
TESTS ?= tests/systems
test-windows: $(INSTALLED)
	PYTHONPATH=tests $(BIN)/python -m support.wine -m "not host and not slow" $(TESTS)

lint: $(INSTALLED)
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python tests/support/tools.py npm install --silent
	$(BIN)/python tests/support/tools.py npm run --silent lint

bench: $(INSTALLED)
	PYTHONPATH=tests $(BIN)/python benchmarks/run.py $(ONLY)

fuzz: $(INSTALLED)
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt atheris
	PYTHONPATH=tests $(BIN)/python $(if $(filter hook,$(TARGET)),fuzz/hook.py,fuzz/run.py $(TARGET)) -max_total_time=60

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	@# The scripts that an old pip writes import `re`, which takes more than half as long as Python takes to start.
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	@touch $@
