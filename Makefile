PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
