# Each target first sets up .venv and compiles whatever has changed.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: demo test bench sanitize lint build clean

demo: build
	$(BIN)/tripcore demo $(ARGS)

test: build $(VENV)/.dev
	$(BIN)/pytest $(ARGS)

bench: build $(VENV)/.dev
	mkdir -p build/bench
	$(BIN)/pytest bench --benchmark-quiet --benchmark-json=build/bench/results.json $(ARGS); \
	passed=$$?; $(BIN)/python -m bench.summary build/bench && exit $$passed

# Python is not built with the sanitizers, so their runtime is loaded first. The two checks that are
# off would trip on Python and on ezc3d, a peer in the tests.
sanitize: $(VENV)/.dev
	TRIPCORE_SANITIZE=1 $(BIN)/python setup.py --quiet build_ext --inplace
	LD_PRELOAD="$$(cc -print-file-name=libasan.so) $$(cc -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0:alloc_dealloc_mismatch=0 $(BIN)/pytest --capture=sys $(ARGS)

lint: build $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	find tripcore bridge firmware_sim -name '*.pyx' -o -name '*.pxd' | xargs $(BIN)/cython-lint
	$(BIN)/mypy
	$(BIN)/lint-imports

build: $(VENV)/.installed
	$(BIN)/python setup.py --quiet build_ext --inplace

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tripcore needs Python 3.11 or later")'
	@test -f "$$($(PYTHON) -c 'import ensurepip, sysconfig; print(sysconfig.get_path("include"))')/Python.h" \
		|| .ci/apt-install python3-venv python3-dev
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	@echo "Installing and compiling; the first time takes a few minutes."
	$(BIN)/pip install --quiet --upgrade 'setuptools>=77' 'Cython>=3.3'
	$(BIN)/python setup.py --quiet build_ext --inplace
	$(BIN)/pip install --quiet --no-build-isolation --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.installed
	$(BIN)/pip install --quiet --no-build-isolation --editable '.[dev]'
	touch $@

clean:
	rm -rf build dist
	find tripcore bridge firmware_sim -name '*.so' -delete
