import keras
import numpy as np
import pytest

import keras_w2v as w2v
from tests.support import make_model


def test_scores_reach_history_early_stopping_and_tensorboard(topics, tmp_path):
    (tmp_path / "questions.txt").write_text("a0 a1 b0 b1\nc0 c1 d0 a1\n")
    (tmp_path / "pairs.txt").write_text("a0 a1 9\nb0 b1 9\na0 b0 1\nc0 d0 1\n")
    callbacks = [
        keras.callbacks.EarlyStopping("analogy_accuracy", mode="max", min_delta=2, patience=1),
        keras.callbacks.TensorBoard(tmp_path / "logs"),
        w2v.callbacks.Analogies(tmp_path / "questions.txt"),
        w2v.callbacks.Similarity(tmp_path / "pairs.txt"),
        w2v.callbacks.Projector(tmp_path / "logs"),
    ]
    model = make_model("SkipGram", topics.vocabulary)
    history = model.fit(topics.dataset(), epochs=9, callbacks=callbacks, verbose=0).history
    assert len(history["analogy_accuracy"]) == 2 and history["spearman"][-1] > 0.8
    events = b"".join(path.read_bytes() for path in (tmp_path / "logs" / "train").iterdir())
    assert b"epoch_analogy_accuracy" in events
    shown = np.loadtxt(tmp_path / "logs" / "vectors.tsv", "float32")
    assert np.array_equal(shown, model.word_vectors().matrix)


def test_a_test_set_of_other_words_fails_before_training(topics, tmp_path):
    (tmp_path / "questions.txt").write_text("man king woman queen\n")
    model, score = (
        make_model("CBOW", topics.vocabulary),
        w2v.callbacks.Analogies(tmp_path / "questions.txt"),
    )
    with pytest.raises(ValueError, match="cannot score this model"):
        model.fit(topics.dataset(), callbacks=[score], verbose=0)
    assert model.steps_taken() == 0
