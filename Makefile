# Both targets set up .venv from the pins in requirements.txt. They need Python 3.11.
PYTHON ?= $(shell command -v python3.11 || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.txt

.PHONY: demo test benchmarks requirements

demo: .venv/.demo
	$(BIN)/python train.py
	$(BIN)/python evaluate.py --systems runs/baseline-sgns-en runs/advanced-sgns-en graph bm25
	$(BIN)/python evaluate.py --systems hybrid graph-weighted graph bm25 --queries data/descriptions/en-test-rare.tsv
	$(BIN)/revdict "place where bees live" -k 5
	$(BIN)/revdict "the little plastic bit at the end of a shoelace" -k 5
	$(BIN)/revdict "when you keep putting things off" -k 3 --explain

test: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHON=$(BIN)/python tests/find_browser.sh --install || echo "The page is not tested without a browser."
	$(BIN)/python -m pytest

benchmarks: .venv/.test .venv-peer/.peer
	$(BIN)/python -m benchmarks

# Rewrites requirements.txt from pyproject.toml. PyTorch's GPU packages are left out.
requirements: .venv/.pip
	$(BIN)/python -m pip install --quiet uv
	echo torch==2.13.0 | $(BIN)/uv pip compile --quiet pyproject.toml --extra train --extra stanza \
		--constraint - --universal --python-version 3.11 --no-header --no-annotate \
		| grep -vE '^(nvidia-|cuda-|triton)' > requirements.new
	mv requirements.new requirements.txt

.venv/.pip .venv-peer/.pip:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet 'pip>=25.1'
	touch $@

.venv/.demo: .venv/.pip pyproject.toml requirements.txt
	$(INSTALL) --editable '.[train]'
	touch $@

.venv/.test: .venv/.pip pyproject.toml requirements.txt
	$(INSTALL) --editable '.[train,stanza,dask,pyglossary]' --group test
	touch $@

.venv-peer/.peer: .venv-peer/.pip pyproject.toml
	.venv-peer/bin/python -m pip install --quiet --group peer
	touch $@
