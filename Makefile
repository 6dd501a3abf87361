PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint wheel bench

demo: $(VENV)/.installed
	$(BIN)/basket demo demo.duckdb
	$(BIN)/basket report demo.duckdb --out report.html

test: $(VENV)/.installed-test
	$(BIN)/pytest -n auto

lint: $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Builds the sdist, the wheel from that, and runs the wheel in a fresh environment outside the checkout.
wheel: $(VENV)/.installed-lint
	rm -rf dist
	$(BIN)/python -m build --quiet
	set -e; fresh=$$(mktemp -d); trap 'rm -rf "$$fresh"' EXIT; \
	$(PYTHON) -m venv "$$fresh/venv"; \
	"$$fresh/venv/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile dist/*.whl; \
	cd "$$fresh"; venv/bin/basket demo > demo.txt; venv/bin/basket report demo.duckdb --out report.html

bench: $(VENV)/.installed-bench
	$(BIN)/python -m benchmarks.mining

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e ".[$*]"
	touch $@
