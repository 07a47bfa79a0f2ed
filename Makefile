PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: $(BIN)/fieldcase  ## The Telegram bot, or the terminal chat when there is no token
	@$(BIN)/fieldcase $(if $(FIELDCASE_TOKEN),serve,chat)

test: $(BIN)/pytest
	$(BIN)/pytest

lint: $(BIN)/pytest
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(BIN)/fieldcase: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

$(BIN)/pytest: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@
