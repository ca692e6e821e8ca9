PYTHON ?= python3.14
BIN := .venv/bin
UV := $(BIN)/uv
MAMBA ?= $(shell command -v micromamba || command -v mamba || command -v conda)
SERVERS ?= .servers
# The command that follows has no network but a loopback of its own.
WITH_SERVERS := PATH="$(abspath $(SERVERS))/bin:$$PATH" bwrap --dev-bind / / --unshare-net

.PHONY: setup demo test test-cluster test-faults test-outages fuzz lint lock

setup: .venv/.ready  ## Build .venv from the lock file

.venv/.ready: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info[:2] != (3, 14) and "ned-ops needs Python 3.14. Try: make PYTHON=/path/to/python3.14")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check "$$(grep -o '^uv==[0-9.]*' requirements.lock)"
	$(UV) pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.lock
	$(UV) pip install --quiet --python $(BIN)/python --no-deps --editable .
	$(BIN)/python -m compileall -q ned_ops
	@touch $@

demo: setup  ## Run the DAGs on the sample crawls, and print the entities
	$(BIN)/ned-ops demo --home .demo

test: setup  ## Run the tests
	$(BIN)/pytest -q -n 2 --dist loadgroup

test-cluster: setup $(SERVERS)/.ready  ## Run the DAGs on Celery, PostgreSQL, Redis and S3, with faults
	$(WITH_SERVERS) $(BIN)/pytest -q -m cluster tests/cluster

test-faults: setup  ## Kill runs at 50 seeded moments
	KILLS=50 $(BIN)/pytest -q tests/stages/test_faults.py

test-outages: setup $(SERVERS)/.ready  ## Fail S3 once on every path by which a run calls it
	EVERY_PATH=1 $(WITH_SERVERS) $(BIN)/pytest -q -m cluster tests/cluster/test_outages.py

$(SERVERS)/.ready:
	@test -n "$(MAMBA)" || { echo "The servers come from conda-forge. Install micromamba first."; exit 1; }
	$(MAMBA) create --quiet --yes --prefix $(abspath $(SERVERS)) --override-channels --channel conda-forge \
		bubblewrap docker-compose postgresql=18 redis-server=8 seaweedfs=4.18
	@touch $@

fuzz: setup  ## Fuzz each parser; FUZZ_SECONDS=30 each
	$(UV) pip install --quiet --python $(BIN)/python 'atheris>=3'
	$(BIN)/python -m tests.fuzz

lint: setup  ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lock: setup  ## Pin the latest release of each dependency
	$(UV) pip compile --quiet --upgrade --universal --python-version 3.14 --extra dev --extra celery --no-header --no-annotate pyproject.toml -o requirements.lock
