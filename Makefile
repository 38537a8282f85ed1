PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run test reports benchmarks

run: .venv/.installed
	$(BIN)/unosim run

test: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

reports: .venv/.installed
	$(BIN)/python -m analysis

benchmarks: .venv/.installed-dev
	$(INSTALL) rlcard==1.2.0
	for name in speed start report sweep batch expert; do $(BIN)/python -m benchmarks.$$name || exit; done

.venv/.installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(INSTALL) --editable '.[dev]'
	touch $@
