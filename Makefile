PYTHON ?= python3
DATA ?= .data
BIN := .venv/bin

.PHONY: bench mutants check-install check-floors check-released check-client check-deploy check-containers install redis run test test-browser test-engines faults faults-short lint lint-js schema release-schema audit-http

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(call install-package,'.[dev]',Rollkeeper and its test tools)

.venv/serving: pyproject.toml constraints.txt
	$(call install-package,.,Rollkeeper and what it needs to serve)

define install-package
@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Rollkeeper needs Python 3.11 or later: make PYTHON=python3.11")'
@echo "Installing $(2) into .venv. The first time takes a minute or two."
@$(PYTHON) -m venv .venv
@$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable $(1)
@touch $@
endef

redis: install
	@scripts/install-redis

# The full install includes all that serving needs.
run: $(or $(wildcard .venv/installed),.venv/serving)
	@scripts/install-redis
	@echo "Starting the server, with its data in $(DATA)."
	@exec $(BIN)/rollkeeper serve --data-dir $(DATA)

test: redis
	$(BIN)/pytest --numprocesses auto

test-browser: redis
	@scripts/install-chromium
	@scripts/install-web-tools
	$(BIN)/pytest -m browser tests/web

test-engines: redis
	@scripts/install-engines
	xvfb-run --auto-servernum $(BIN)/pytest -m engines tests/web

faults: redis
	FAULTS=full $(BIN)/pytest -m faults --quiet tests/faults

faults-short: redis
	$(BIN)/pytest -m faults --numprocesses 4 tests/faults

check-install: redis
	@scripts/check-install

check-floors: redis
	@scripts/check-floors

check-released: install
	$(BIN)/python -m tests.golden.released_verifiers

check-client: redis
	@scripts/check-client

bench: redis
	$(BIN)/python -m tests.bench

SEED ?= 1
mutants: redis
	@$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[mutants]'
	$(BIN)/python -m tests.mutants --seed $(SEED)

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-js: install
	@scripts/install-web-tools
	scripts/javascript/check

schema: install
	$(BIN)/python -m rollkeeper.api.contract schema

release-schema: install
	$(BIN)/python -m rollkeeper.api.contract schema --release

audit-http: redis
	@scripts/audit-http

check-containers:
	scripts/check-containers

# It needs Docker Compose, and `pip install kubernetes-validate`. Neither needs an engine or a cluster.
COMPOSE ?= docker compose
check-deploy:
	$(COMPOSE) --file deploy/compose.yaml --profile discord config --quiet
	DOMAIN=dice.example.org $(COMPOSE) --file deploy/compose.yaml --file deploy/compose.https.yaml config --quiet
	kubernetes-validate --strict deploy/kubernetes/*.yaml
