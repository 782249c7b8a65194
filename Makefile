PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test train pictures

run: .venv/run.stamp
	@$(BIN)/oddsmith fetch-model --quiet </dev/null || true
	@$(BIN)/oddsmith start

test: .venv/test.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/oddsmith fetch-model
	$(BIN)/pytest -q -n auto

train: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[training]'
	$(BIN)/python -m training

pictures: .venv/test.stamp
	$(BIN)/oddsmith fetch-model
	$(BIN)/python -m tests.support.pictures

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Oddsmith needs Python 3.11 or newer: make PYTHON=python3.11")'
	@$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml | $(BIN)/python
	@echo "Installing into .venv (once)…" >&2
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check -e . </dev/null >&2
	@$(BIN)/python -m compileall -q bot core
	@touch $@

.venv/test.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[test]'
	$(BIN)/python -m compileall -q bot core
	@touch $@ .venv/run.stamp
