# Every target sets up .venv first, and needs only Python 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
SPEC := $(BIN)/yahtzee-spec
PYTEST := $(BIN)/pytest --numprocesses auto --dist worksteal
BENCHMARKS := $(basename $(notdir $(wildcard tests/benchmarks/bench_*.py)))

.PHONY: verify setup play test slow lint exhaustive mutants installed versions windows bench docs

# Proves the rules, checks the reference, and finds pyhtzee's faults: exit status 1 is success there.
verify: $(READY)
	$(SPEC) prove
	$(SPEC) check
	$(SPEC) check --rules free-joker docs/examples/pyhtzee_adapter.py:Adapter; test $$? -eq 1
	@echo "Verified: the rules are proved, the reference conforms, and pyhtzee's faults were found."

setup: $(READY)

play: $(READY)
	$(SPEC) play

test: lint
	$(PYTEST) -m "not slow"

slow: $(READY)
	$(PYTEST) -m slow

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

exhaustive: $(READY)
	for rules in handheld official free-joker; do $(SPEC) check --exhaustive --rules $$rules || exit; done

mutants: $(READY)
	$(BIN)/python -m tests.mutants --diagnose
	for rules in crag generala maxi-yatzy; do $(BIN)/python -m tests.mutants --rules $$rules --beyond handheld || exit; done

installed: $(READY)
	bash .ci/installed

versions: $(READY)
	bash .ci/versions

windows: $(READY)
	bash .ci/windows

bench: $(READY)
	for name in $(BENCHMARKS); do $(BIN)/python -m tests.benchmarks.$$name || exit; done

# The files in docs/ that are generated.
docs: $(READY)
	$(SPEC) rules handheld > docs/rulebook.md
	$(BIN)/python -m tests.docs.screenshot
	$(BIN)/python -m tests.docs.distributions

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
