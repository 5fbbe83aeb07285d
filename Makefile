PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALLED := $(VENV)/.installed
NODE_MODULES := vscode-client/node_modules/.package-lock.json

export WAYPOST_EDITORS ?= $(abspath .cache/editors)
export WAYPOST_HOSTS ?= $(abspath .cache/hosts)
# Without bytecode, each of the many processes that tests start would compile the source again.
unexport PYTHONDONTWRITEBYTECODE
WITH_VENV := PATH="$(BIN):$$PATH"

.PHONY: demo test lint lint-extension wheel vsix test-install test-editors test-hosts bench

demo: $(INSTALLED)
	@"$(BIN)/waypost" demo

test: $(INSTALLED)
	"$(BIN)/pytest" -q -n auto

lint: $(INSTALLED)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

lint-extension: $(NODE_MODULES)
	cd vscode-client && npm run lint

wheel: $(INSTALLED)
	rm -rf dist
	"$(BIN)/python" -m build --wheel

vsix: wheel $(NODE_MODULES)
	cd vscode-client && npm run package

test-install: wheel
	PYTHON="$(PYTHON)" bash tests/install.sh
	WAYPOST_INSTALL=1 "$(BIN)/pytest" -q tests/impact/test_pipelines.py -k installs

test-editors: vsix
	bash tests/editors/install.sh
	$(WITH_VENV) "$(BIN)/pytest" -q tests/editors/test_*.py
	cd vscode-client && $(WITH_VENV) npm run e2e

test-hosts: $(INSTALLED) $(WAYPOST_HOSTS)/.installed
	"$(BIN)/pytest" -q tests/hosts/test_*.py

bench: $(INSTALLED)
	$(WITH_VENV) "$(BIN)/python" benchmarks/speed $(ARGS)

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv "$(VENV)"
	"$(BIN)/python" -m pip install --quiet --editable ".[dev]"
	@touch $@

$(NODE_MODULES): vscode-client/package-lock.json
	cd vscode-client && npm ci --no-audit --no-fund

$(WAYPOST_HOSTS)/.installed: tests/hosts/package.json
	mkdir -p "$(@D)"
	cp $< "$(@D)"
	npm install --prefix "$(@D)" --ignore-scripts --no-package-lock --no-audit --no-fund
	@touch $@
