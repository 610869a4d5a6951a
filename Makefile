PYTHON ?= python3
DATA ?= .data
BIN := .venv/bin

.PHONY: install redis run test lint schema

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Rollkeeper needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	@touch $@

redis: install
	@scripts/install-redis

run: redis
	@exec $(BIN)/rollkeeper serve --data-dir $(DATA)

test: redis
	$(BIN)/pytest --numprocesses auto

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

schema: install
	$(BIN)/python -m rollkeeper.api.contract schema
