import keras
import numpy as np
import pytest

import keras_w2v as w2v
from tests.support import every_mode, make_model, randomize, tables, topic_purity, topic_sentences


@every_mode
def test_learns_the_topics(kind, output, topics):
    model = make_model(kind, topics.vocabulary, output)
    history = model.fit(topics.dataset(), epochs=4, verbose=0).history
    assert model.engine == "native"
    assert history["loss"][-1] < history["loss"][0]
    assert topic_purity(model.word_vectors()) == 1
    assert all(word[0] == "a" for word, _ in model.predict_words(["a1", "a2"], k=5))


def test_calling_gives_the_hidden_vector(topics):
    model = make_model("CBOW", topics.vocabulary)
    rows, _ = randomize(model)
    np.testing.assert_allclose(model(np.array([[1, 2, -1]]))[0], rows[1:3].mean(axis=0), atol=1e-6)
    np.testing.assert_allclose(model.predict(np.array([4, 0]), verbose=0), rows[[4, 0]])
    with pytest.raises(ValueError, match="id 40, which is outside"):
        model(np.array([40]))


def test_history_holds_the_mean_over_examples_and_not_over_blocks():
    corpus = w2v.Corpus([["a", "b"]] * 4 + [["a", "c"]] * 3 + [["a", "d"]], min_count=1)
    model = make_model("CBOW", corpus.vocabulary)
    model.compile(learning_rate=0)
    history = model.fit(corpus.dataset(block_size=21, shuffle=False), epochs=2, verbose=0)
    assert history.history["loss"] == pytest.approx([28 / 16 * np.log(2)] * 2, rel=1e-5)


def recorded_rates(model, *arguments, **options):
    engine, rates = model._current_engine(), []
    run = engine.run
    engine.run = lambda batch, step: (
        rates.extend([step.first_rate, step.last_rate] * step.training) or run(batch, step)
    )
    model.fit(*arguments, verbose=0, **options)
    engine.run = run
    return pytest.approx(rates, abs=2e-5)


def test_the_rate_falls_linearly_over_each_fit(topics):
    model, blocks = make_model("CBOW", topics.vocabulary), topics.blocks(block_size=14_000)
    model.compile(learning_rate=0.08)
    whole = [0.08, 0.06, 0.06, 0.04, 0.04, 0.02, 0.02, 0]
    assert recorded_rates(model, blocks, epochs=2) == whole
    assert recorded_rates(model, blocks, epochs=1, total_epochs=2) == whole[:4]
    assert recorded_rates(model, blocks, epochs=2, initial_epoch=1) == whole[4:]
    halve = keras.callbacks.LearningRateScheduler(lambda epoch, rate: rate / 2)
    assert recorded_rates(model, blocks, callbacks=[halve]) == [0.04, 0.02, 0.02, 0]
    assert int(model.optimizer.iterations.numpy()) == 10
    model.compile(learning_rate=0.08, linear_decay=False)
    assert recorded_rates(model, blocks) == [0.08] * 4


def test_keras_callbacks_and_the_progress_bar(topics, tmp_path, capsys):
    model = make_model("SkipGram", topics.vocabulary)
    held_out = w2v.Corpus(topic_sentences(200, seed=1), vocabulary=topics.vocabulary)
    callbacks = [
        keras.callbacks.EarlyStopping(min_delta=10, patience=1, restore_best_weights=True),
        keras.callbacks.ModelCheckpoint(tmp_path / "{epoch}.keras"),
        keras.callbacks.CSVLogger(tmp_path / "log.csv"),
        keras.callbacks.TensorBoard(tmp_path / "logs"),
    ]
    history = model.fit(
        topics.dataset(), epochs=9, callbacks=callbacks, validation_data=held_out.dataset()
    )
    assert history.epoch == [0, 1]
    assert "loss: " in (shown := capsys.readouterr().out) and "words_per_second: " in shown
    assert np.array_equal(tables(w2v.load_model(tmp_path / "1.keras"))[0], tables(model)[0])
    assert model.evaluate(held_out.dataset(), verbose=0) == pytest.approx(
        history.history["val_loss"][0]
    )
    assert (tmp_path / "log.csv").read_text().startswith("epoch,loss,val_loss,words_per_second")


def test_datasets_of_unknown_or_endless_length(topics):
    model, dataset = make_model("CBOW", topics.vocabulary), topics.dataset(block_size=9000)
    model.fit(dataset.filter(lambda _: True), epochs=2, verbose=0)
    assert int(model.optimizer.iterations.numpy()) == 6
    model.fit(dataset.repeat(), epochs=2, steps_per_epoch=5, verbose=0)
    assert int(model.optimizer.iterations.numpy()) == 16
    with pytest.raises(ValueError, match="steps_per_epoch"):
        model.fit(dataset.repeat())


@pytest.mark.parametrize(
    "options",
    [
        {"embedding_dim": 0},
        {"embedding_dim": 2.5},
        {"window": 0},
        {"window": 10**9},
        {"negatives": 0},
        {"subsample": -1},
        {"subsample": float("nan")},
        {"output_layer": "hs"},
        {"seed": "x"},
    ],
    ids=str,
)
def test_senseless_arguments_are_named(options, topics):
    with pytest.raises((ValueError, TypeError), match=f"{next(iter(options))}=.*Pass"):
        w2v.SkipGram(topics.vocabulary, **options)


@pytest.mark.parametrize(
    "options", [{"threads": 0}, {"learning_rate": -1}, {"engine": "gpu"}, {"loss": "mse"}], ids=str
)
def test_senseless_compile_arguments_are_named(options, topics):
    with pytest.raises(ValueError, match=f"{next(iter(options))}="):
        make_model("CBOW", topics.vocabulary).compile(**options)


def test_bad_data_never_reaches_the_kernel(topics):
    model = make_model("CBOW", topics.vocabulary)
    model._current_engine().run = lambda *_: pytest.fail("the engine was reached")
    other = w2v.Corpus([text.replace("a", "e") for text in topic_sentences()], min_count=1)
    for data, message in [
        (([0], [40]), "targets holds the id 40"),
        (([[0, -2]], [1]), "inputs holds the id -2"),
        (([2**32], [1]), "inputs holds the id 4294967296"),
        (([0.5], [1]), "integer ids"),
        (([0, 1], [1]), "shape"),
        (([{"tokens": np.array([0, 99])}],), "tokens holds the id 99"),
        ((topics.dataset().batch(1),), "do not call .batch"),
        ((other.dataset(),), "different vocabulary"),
        ((topics.dataset().take(0),), "empty"),
        (("text.txt",), "corpus.dataset"),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            model.fit(*data, verbose=0)
