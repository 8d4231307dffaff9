PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
INSTALLED_DEV := .venv/installed-dev
INSTALLED_NODE := node_modules/.package-lock.json
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: install demo test lint bench docs system test-system

install: system $(INSTALLED)

demo: install
	$(BIN)/curator demo

test: lint test-system
	$(BIN)/pytest --numprocesses auto --dist worksteal --quiet

lint: $(INSTALLED_DEV) $(INSTALLED_NODE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

bench: system $(INSTALLED_DEV)
	$(PIP) --editable '.[bench]'
	$(BIN)/python -m benchmarks $(ONLY)

docs: $(INSTALLED_DEV)
	$(BIN)/python -m tests.command_reference

system:
	@sh scripts/system_packages.sh

test-system:
	@sh scripts/system_packages.sh test

$(INSTALLED_NODE): package-lock.json | test-system
	npm ci --silent --no-audit --no-fund --ignore-scripts

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo 'Python 3.11 or later is needed. Name one: make PYTHON=python3.12 $(MAKECMDGOALS)'; exit 1; }
	@$(PYTHON) -m venv .venv || \
		{ rm -rf .venv; echo 'Python has no venv module. On Debian or Ubuntu, run: sudo apt-get install python3-venv'; exit 1; }

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/python
	@echo 'Installing asmr-curator into .venv. The first time takes a few minutes.'
	$(PIP) --editable .
	@touch $@

$(INSTALLED_DEV): pyproject.toml constraints.txt | $(BIN)/python
	@echo 'Installing asmr-curator and its test tools into .venv. The first time takes a few minutes.'
	$(PIP) --editable '.[dev]'
	@touch $@ $(INSTALLED)
