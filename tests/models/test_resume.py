import signal
import time

import keras
import numpy as np
import pytest

import keras_w2v as w2v
from tests.support import finish, make_model, run_python, start_python, tables, topic_sentences

ENGINES = ["native", "graph"]


def fresh(corpus, engine):
    model = make_model("CBOW", corpus.vocabulary, "negative_sampling", window=2, subsample=0.01)
    model.compile(engine=engine, threads=1)
    return model


def fit(model, corpus, **options):
    model.fit(corpus.dataset(block_size=9000), batch_size=512, verbose=0, **options)
    return np.concatenate(tables(model))


class Crash(keras.callbacks.Callback):
    def on_epoch_begin(self, epoch, logs=None):
        if epoch == 2:
            raise InterruptedError


def test_two_epochs_a_new_process_and_two_more_equal_four(topics, tmp_path):
    for engine in ENGINES:
        model = fresh(topics, engine)
        fit(model, topics, epochs=2, total_epochs=4)
        model.save(tmp_path / f"{engine}.keras")
        backup = keras.callbacks.BackupAndRestore(tmp_path / engine)
        with pytest.raises(InterruptedError):
            fit(fresh(topics, engine), topics, epochs=4, callbacks=[backup, Crash()])
    code = """
        from tests.models.test_resume import *
        corpus = w2v.Corpus(topic_sentences(), min_count=1)
        for engine in ENGINES:
            loaded = w2v.load_model(f"{engine}.keras")
            loaded.compile(engine=engine, threads=1)
            backup = keras.callbacks.BackupAndRestore(engine)
            restored = fit(fresh(corpus, engine), corpus, epochs=4, callbacks=[backup])
            np.save(engine, [fit(loaded, corpus, epochs=4, initial_epoch=2), restored])
    """
    run_python(code, cwd=tmp_path)
    for engine in ENGINES:
        unbroken = fit(fresh(topics, engine), topics, epochs=4).tobytes()
        assert [each.tobytes() for each in np.load(tmp_path / f"{engine}.npy")] == [unbroken] * 2


def test_the_command_carries_on_after_kill_9(topics, tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(topic_sentences()))
    command = "from keras_w2v.cli import main; main()"
    arguments = "train text.txt -o out.w2v --epochs 20 --dim 20 --threads 1 --seed 3"
    arguments = [*arguments.split(), "--checkpoint", "run"]
    process = start_python(command, *arguments, cwd=tmp_path)
    while not (tmp_path / "run" / "20-epochs.keras").exists() and process.poll() is None:
        time.sleep(0.01)
    process.kill()
    assert process.wait() == -signal.SIGKILL and not (tmp_path / "out.w2v").exists()
    finish(start_python(command, *arguments, cwd=tmp_path))
    unbroken = w2v.train(topics, epochs=20, embedding_dim=20, threads=1, seed=3, verbose=0)
    resumed = w2v.WordVectors.load(tmp_path / "out.w2v")
    assert resumed.matrix.tobytes() == unbroken.word_vectors().matrix.tobytes()


@pytest.mark.parametrize("change", [{"epochs": 2}, {"window": 3}, {"learning_rate": 0.01}])
def test_another_runs_checkpoint_is_refused(change, topics, tmp_path):
    options = {"epochs": 1, "embedding_dim": 20, "checkpoint": tmp_path, "verbose": 0}
    w2v.train(topics, **options)
    with pytest.raises(ValueError, match=f"another run, which differs in: {next(iter(change))}"):
        w2v.train(topics, **{**options, **change})


def test_a_failed_save_leaves_the_earlier_file(topics, tmp_path, monkeypatch):
    model = fresh(topics, "native")
    model.save(tmp_path / "model.keras")

    def fill_the_disk(_, path, **options):
        path.write_bytes(b"PK")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(keras.Model, "save", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        model.save(tmp_path / "model.keras")
    assert [path.name for path in tmp_path.iterdir()] == ["model.keras"]
    assert np.array_equal(tables(w2v.load_model(tmp_path / "model.keras"))[0], tables(model)[0])


def test_weights_of_another_vocabulary_of_the_same_size_are_refused(tmp_path):
    first = make_model("CBOW", w2v.Vocabulary(["a", "b"], [2, 1]))
    second = make_model("CBOW", w2v.Vocabulary(["a", "c"], [2, 1]), seed=2)
    first.save_weights(tmp_path / "first.weights.h5")
    before = tables(second)[0]
    with pytest.raises(ValueError, match="different vocabulary"):
        second.load_weights(tmp_path / "first.weights.h5")
    assert np.array_equal(tables(second)[0], before)
