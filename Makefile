# `make PYTHON=python3.12 ...` picks the Python. Otherwise it is that of .venv, or else python3.
PYTHON ?=
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# The tests keep every core busy, and OpenBLAS's idle threads would spin on them.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder
VENV := GOAL="$(MAKECMDGOALS)" sh tools/venv.sh
FLOORS := .venv-floors
SINCE ?= HEAD

.PHONY: run lint compiled quick test floors reports benchmarks always

run: .venv/.installed
	$(BIN)/unosim run

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests near what differs from the commit SINCE.
quick: lint compiled
	paths=$$($(BIN)/python -m tools.nearby_tests $(SINCE)) && $(PYTEST) -m "not slow" $$paths

# Otherwise each of the tests' processes would compile the same things for itself.
compiled: .venv/.installed-dev
	$(BIN)/python -m compileall -q unosim
	$(BIN)/python -m tools.compile_builds

test: .venv/.installed-dev
	$(MAKE) --jobs 2 lint compiled
	$(PYTEST)

# Every command, on the oldest libraries that pyproject.toml admits. With a cache of its own, it evicts no other.
floors: export NUMBA_CACHE_DIR = $(CURDIR)/$(FLOORS)/cache
floors: $(FLOORS)/.installed
	for rules in tang flip no-mercy; do $(FLOORS)/bin/unosim replay $$rules > /dev/null & done; wait
	$(FLOORS)/bin/pytest tests/test_every_command.py tests/test_frames.py tests/test_signature.py tests/learning/test_learned.py::test_practice_is_the_same_on_any_threads_and_any_machine

reports: .venv/.installed
	$(BIN)/python -m analysis

benchmarks: .venv/.installed-dev
	$(INSTALL) rlcard==1.2.0
	for name in speed events release start report sweep batch expert learned players advise balance; do $(BIN)/python -m benchmarks.$$name || exit; done

.venv/pyvenv.cfg: always
	@$(VENV) .venv 3.11 "" "$(PYTHON)"

.venv/.installed: .venv/pyvenv.cfg pyproject.toml constraints.txt
	$(INSTALL) --editable .
	touch $@

.venv/.installed-dev: .venv/pyvenv.cfg pyproject.toml constraints.txt
	$(INSTALL) --editable '.[dev]'
	touch .venv/.installed $@

# The oldest libraries have no wheels for a later Python.
$(FLOORS)/pyvenv.cfg: always
	@$(VENV) $(FLOORS) 3.11 3.12 "$(PYTHON)"

$(FLOORS)/.installed: $(FLOORS)/pyvenv.cfg pyproject.toml
	$(FLOORS)/bin/python -m tools.floors > $(FLOORS)/floors.txt
	$(FLOORS)/bin/python -m pip install --quiet --requirement $(FLOORS)/floors.txt --editable . pytest
	touch $@
