PYTHON ?= python3

.PHONY: demo test lint clean

demo: .venv-demo/installed
	.venv-demo/bin/keras-w2v demo

test: .venv-test/installed
	.venv-test/bin/pytest -n 2 --dist loadfile

lint: .venv-test/installed
	.venv-test/bin/ruff check .
	.venv-test/bin/ruff format --check .
	.venv-test/bin/mypy

.venv-%/installed: setup.py
	$(PYTHON) -m venv .venv-$*
	.venv-$*/bin/pip install --quiet --editable ".[$*]"
	touch $@

clean:
	rm -rf .venv-demo .venv-test
