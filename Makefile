PYTHON ?= python3
BIN := .venv/bin
# Editable, so that a change to the source needs no reinstall.
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.txt --editable
# The packages whose tests are short, and need no server, browser or other program.
QUICK := domains encodings engine explain figures planning settings

.PHONY: run test test-quick test-browser test-windows lint benchmarks requirements check-wheels

run: .venv/has-app
	$(BIN)/cigar serve $(ARGS)

test: .venv/has-test
	$(BIN)/python -m pytest --numprocesses 2 --dist loadgroup $(ARGS)

test-quick: .venv/has-test
	$(BIN)/python -m pytest --numprocesses 2 $(addprefix tests/,$(QUICK)) $(ARGS)

test-browser: .venv/has-test
	$(BIN)/python -m pytest tests/browser $(ARGS)

test-windows: .venv/has-lint .venv/has-test
	PATH="$(CURDIR)/$(BIN):$$PATH" scripts/wine.sh $(ARGS)

lint: .venv/has-lint .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/has-benchmarks
	$(BIN)/python -m benchmarks.$(or $(NAME),engine) $(ARGS)

requirements: .venv/has-lint
	$(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.txt
	$(MAKE) check-wheels

check-wheels: .venv/has-lint
	PATH="$(CURDIR)/$(BIN):$$PATH" scripts/check-wheels.sh

.venv/has-app: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "CIGAR needs Python 3.11 or later.")'
	@echo "Installing into .venv. The first time, this takes a minute or two."
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	@touch $@

# OR-Tools needs an older protobuf than the pinned one.
.venv/has-benchmarks: .venv/has-test
	$(BIN)/python -m pip install --quiet --editable ".[benchmarks]"
	@touch $@

.venv/has-%: .venv/has-app
	$(INSTALL) ".[$*]"
	@touch $@
