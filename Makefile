PYTHON ?= python3
ifeq ($(OS),Windows_NT)
BIN := .venv/Scripts
else
BIN := .venv/bin
endif

.PHONY: run test lint wheel

run: .venv/.installed
	$(BIN)/python manage.py start --demo $(ARGS)

test: .venv/.installed-dev
	$(BIN)/python -m pytest -n 2 --dist loadgroup --no-loadscope-reorder $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: .venv/.installed-dev
	$(BIN)/python -m build --wheel

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit("Rubricate needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/.installed: .venv/pyvenv.cfg pyproject.toml requirements.txt
	$(BIN)/python -m pip install $(PIP_ARGS) --editable .
	@touch $@

.venv/.installed-dev: .venv/.installed requirements-dev.txt
	$(BIN)/python -m pip install $(PIP_ARGS) --quiet --requirement requirements-dev.txt
	@touch $@
