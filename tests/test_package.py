import ast
import doctest
import importlib
import pkgutil

import keras_w2v as w2v
from tests.support import ROOT, run_python


def test_reading_and_querying_import_no_framework():
    code = """
        import sys, keras_w2v as w2v
        w2v.Corpus(["a b"], min_count=1), w2v.evaluate_analogies
        w2v.WordVectors(["a", "b"], [[1], [2]]).most_similar("a")
        print([name for name in ("tensorflow", "keras", "numba") if name in sys.modules])
    """
    assert run_python(code) == "[]\n"


def test_every_public_name_exists():
    assert all(getattr(w2v, name) is not None for name in w2v.__all__)


ROWS = [
    {"arguments", "files", "mapped_files", "downloads", "registration"},
    {"vocabulary"},
    {"corpus", "vectors"},
    {"layers", "export", "evaluation", "latent_semantics"},
    {"engines"},
    {"callbacks"},
    {"models"},
    {"tuning"},
    {"cli"},
    {"__init__", "__main__"},
]


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("keras_w2v."):
            yield node.module.split(".")[1]


def test_imports_run_only_down_the_rows():
    height = {part: index for index, row in enumerate(ROWS) for part in row}
    upwards = []
    for path in (ROOT / "keras_w2v").rglob("*.py"):
        own = path.relative_to(ROOT).with_suffix("").parts[1]
        for part in set(imported_parts(path)) - {own}:
            if height[part] >= max(height[own], 1):
                upwards.append((str(path), part))
    assert not upwards


def test_the_docstrings_examples_hold():
    modules = pkgutil.walk_packages(w2v.__path__, "keras_w2v.")
    results = [doctest.testmod(importlib.import_module(module.name)) for module in modules]
    assert sum(result.attempted for result in results) > 10
    assert not any(result.failed for result in results)
