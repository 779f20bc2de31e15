PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
PYTEST := $(BIN)/pytest -n auto --dist loadgroup
# A notebook's cells share a kernel, so each file stays on one worker.
NBVAL := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadfile -q --nbval-lax --nbval-current-env
UNITS ?= $(notdir $(wildcard source/*))
notebooks_of = $(foreach u,$(1),course/lessons/$(u).ipynb source/$(u)/$(u).ipynb release/$(u)/$(u).ipynb)

.PHONY: install demo test notebooks sweep lowest lint bench pins

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[test]'
	touch $@

demo: $(INSTALLED)
	$(BIN)/workbook demo demo

test: $(INSTALLED)
	$(PYTEST) -m 'not sweep'
	$(NBVAL) $(call notebooks_of,04_least_squares_by_hand)

notebooks: $(INSTALLED)
	$(NBVAL) $(call notebooks_of,$(UNITS))

sweep: $(INSTALLED)
	$(PYTEST) -m sweep

# Every lesson and a graded class, on the oldest versions that pyproject.toml allows.
lowest:
	$(PYTHON) -m venv --clear .venv-lowest
	sed -n '/^dependencies/,/^]/s/^ *"\(.*\)>=\([^,;"]*\).*/\1==\2/p' pyproject.toml >.venv-lowest/pins.txt
	.venv-lowest/bin/pip install --quiet --constraint .venv-lowest/pins.txt --editable . nbval pytest-xdist
	$(subst $(BIN),.venv-lowest/bin,$(NBVAL)) course/lessons
	.venv-lowest/bin/workbook demo .venv-lowest/demo --students 10

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks.against_stock
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.notebook

# Pins the newest versions for each Python, since no one NumPy has wheels for them all. It needs uv.
pins:
	uv pip compile pyproject.toml --extra test --universal --python-version 3.11 --upgrade \
		--quiet --no-header --no-annotate --output-file constraints.txt
