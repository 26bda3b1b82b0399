PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
ASK := --question "I work full time and have been here 11 months. Am I eligible for parental leave?"

LOWEST := $(VENV)/lowest

.PHONY: demo test test-lowest lint

# Exit status 1 is a verdict other than VALID, which two of these answers are meant to get.
demo: $(VENV)/installed
	$(BIN)/guardrail check example:leave $(ASK) --answer "No, you are not eligible yet."
	@echo
	$(BIN)/guardrail check example:leave $(ASK) --answer "Yes, you are eligible." || [ $$? = 1 ]
	@echo
	$(BIN)/guardrail check example:leave $(ASK) --answer "You might be eligible." || [ $$? = 1 ]

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto

# The core tests, with each dependency at the oldest minor release that it may have.
test-lowest: $(LOWEST)/installed
	$(LOWEST)/bin/pytest -q -n auto tests/translation tests/models tests/history tests/chat \
		tests/core/test_verdicts.py tests/release/test_format1.py \
		--ignore tests/chat/test_anthropic.py --ignore tests/chat/test_tracing.py

$(LOWEST)/installed: pyproject.toml
	$(PYTHON) -m venv $(LOWEST)
	sed -n '/^dependencies/,/^]/s/^ *"\([^[>]*\)[^>]*>=\([^,"]*\).*/\1==\2.*/p' $< > $(LOWEST)/pins.txt
	$(LOWEST)/bin/pip install --quiet -c $(LOWEST)/pins.txt --editable . hypothesis pytest-xdist websockets
	@touch $@

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Not `python`: a venv that failed halfway has that, and no pip.
$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	@echo "Installing into $(VENV). This takes a minute or two, once."
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	@echo "Installing into $(VENV). This takes a minute or two, once."
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@ $(VENV)/installed
