"""Fails when Keras changes a private name that the package relies on."""

import ast
import inspect
from pathlib import Path

import keras
import pytest

from tests.support import ROOT


def sources_of_keras():
    jax_trainer = Path(keras.__file__).parent / "src/backend/jax/trainer.py"
    classes = map(inspect.getsource, keras.Model.__mro__[:3])
    return "".join([jax_trainer.read_text(encoding="utf-8"), *classes])


@pytest.mark.parametrize(
    "name",
    [
        "self._maybe_symbolic_build(",
        "self._jax_state",
        "self._loss_tracker",
        "self._initial_epoch",
        "_use_cached_eval_dataset=True",
    ],
)
def test_keras_still_uses(name):
    assert name in sources_of_keras()


def test_no_other_file_touches_a_private_attribute():
    touching = {
        path.name
        for path in (ROOT / "keras_w2v").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and not node.attr.endswith("__")
        and node.attr not in ("_replace", "_asdict")
        and ast.unparse(node.value) != "self"
    }
    assert not touching
