PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
PYTEST := $(BIN)/pytest -n auto --dist loadgroup
# A notebook's cells share a kernel, so each file stays on one worker.
NBVAL := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadfile -q --nbval-lax --nbval-current-env
WINE := .venv-wine
# Wine's own C runtime lacks functions that NumPy calls, and its WMI stalls Python.
WINE_SETTINGS := WINEPREFIX="$(CURDIR)/$(WINE)/prefix" WINEDEBUG=-all PYTHONDONTWRITEBYTECODE= \
	WINEDLLOVERRIDES='ucrtbase=n,b;wbemprox,mscoree,mshtml=d'
FOR_WINDOWS := $(WINE)/tools/bin/pip install --quiet --no-deps --no-compile --only-binary :all: \
	--platform win_amd64 --python-version 3.12 --ignore-requires-python \
	--target $(WINE)/python/Lib/site-packages
UNITS ?= $(notdir $(wildcard source/*))
notebooks_of = $(foreach u,$(1),course/lessons/$(u).ipynb source/$(u)/$(u).ipynb release/$(u)/$(u).ipynb)

.PHONY: install demo test notebooks sweep hub lowest wine lint bench pins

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
	npm install --silent --no-save --prefix .venv axe-core@4.14.1
	$(PYTEST) -m sweep

# A real JupyterHub. It needs root, since it adds three accounts while it runs.
hub: $(INSTALLED)
	$(BIN)/pytest --exitfirst tests/hub

# Every lesson, the pictures of plots and a graded class, on the oldest versions that pyproject.toml allows.
lowest:
	$(PYTHON) -m venv --clear .venv-lowest
	sed -n '/^dependencies/,/^]/s/^ *"\(.*\)>=\([^,;"]*\).*/\1==\2/p' pyproject.toml >.venv-lowest/pins.txt
	.venv-lowest/bin/pip install --quiet --constraint .venv-lowest/pins.txt --editable . nbval pytest-xdist
	$(subst $(BIN),.venv-lowest/bin,$(NBVAL)) course/lessons
	.venv-lowest/bin/pytest -q tests/grading/test_plot_pictures.py
	.venv-lowest/bin/workbook demo .venv-lowest/demo --students 10

# The main commands, with Windows Python under Wine. It needs micromamba, and Wine or root on Debian.
wine: $(INSTALLED) $(WINE)/installed
	$(FOR_WINDOWS) --upgrade .
# Debian's Wine has no preloader, so a random address layout can stop a process from starting.
	$(WINE_SETTINGS) setarch --addr-no-randomize $(BIN)/pytest tests/wine

$(WINE)/installed: pyproject.toml constraints.txt
	command -v wine && command -v ld || { apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
		apt-get install -y -qq --no-install-recommends wine wine64 binutils; }
	rm -rf $(WINE)
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(WINE)/python" --platform win-64 \
		--channel conda-forge python=3.12
	$(PYTHON) -m venv $(WINE)/tools
	$(WINE)/tools/bin/pip install --quiet uv
# pip would choose the dependencies for this machine.
	$(WINE)/tools/bin/uv pip compile pyproject.toml --constraint constraints.txt --quiet \
		--python-platform windows --python-version 3.12 --output-file $(WINE)/pins.txt
	$(FOR_WINDOWS) --requirement $(WINE)/pins.txt
	ld -m i386pep --shared --entry 0 -o $(WINE)/python/bcryptprimitives.dll tests/wine/bcryptprimitives.def
	$(WINE_SETTINGS) wine winecfg -v win10
# nbgrader runs alembic.exe, which only a pip on Windows makes.
	$(WINE)/tools/bin/pip download --quiet --no-deps --constraint constraints.txt --dest $(WINE) alembic
	: | $(WINE_SETTINGS) wine $(WINE)/python/python.exe $(WINE)/python/lib/python3.12/site-packages/pip install \
		--quiet --no-index --no-deps --ignore-installed --no-warn-script-location \
		$(WINE)/alembic-*.whl 2>&1 | cat
	test -f $(WINE)/python/Scripts/alembic.exe
	touch $@

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks.against_stock
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.notebook
	$(BIN)/python -m benchmarks.desk
	$(BIN)/python -m benchmarks.watch

# Pins the newest versions for each Python, since no one NumPy has wheels for them all. It needs uv.
pins:
	uv pip compile pyproject.toml --extra test --extra hub --universal --python-version 3.11 --upgrade \
		--quiet --no-header --no-annotate --output-file constraints.txt
