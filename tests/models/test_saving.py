import numpy as np
import pytest

import keras_w2v as w2v
from tests.support import every_mode, make_model, run_python, tables


@every_mode
def test_a_loaded_model_is_the_saved_one_and_trains_alike(kind, output, topics, tmp_path):
    model = make_model(kind, topics.vocabulary, output, window=3, negatives=2, subsample=0.02)
    model.compile(learning_rate=0.07, threads=1)
    model.fit(topics.dataset(), verbose=0)
    model.save(tmp_path / "new" / "model.keras")
    loaded = w2v.load_model(tmp_path / "new" / "model.keras")
    assert type(loaded) is type(model) and loaded.vocabulary == topics.vocabulary
    for each in (model, loaded):
        each.fit(topics.dataset(), verbose=0)
    assert all(map(np.array_equal, tables(model), tables(loaded)))


@pytest.mark.parametrize("imports", ["keras_w2v, keras", "keras, keras_w2v"])
def test_keras_loads_it_in_either_import_order(imports, topics, tmp_path):
    make_model("CBOW", topics.vocabulary).save(tmp_path / "model.keras")
    code = f"import sys, {imports}; print(type(keras.saving.load_model(sys.argv[1])).__name__)"
    assert run_python(code, tmp_path / "model.keras") == "CBOW\n"


def test_wrong_files_are_named(topics, tmp_path):
    (tmp_path / "cut.keras").write_bytes(b"PK\3\4")
    with pytest.raises(ValueError, match="cut.keras is not a whole"):
        w2v.load_model(tmp_path / "cut.keras")
    with pytest.raises(FileNotFoundError, match="none.keras"):
        w2v.load_model(tmp_path / "none.keras")
    config = make_model("CBOW", topics.vocabulary).get_config()
    with pytest.raises(ValueError, match="version 99.*Upgrade"):
        w2v.CBOW.from_config({**config, "format_version": 99})
