"""Runs on the TensorFlow backend, and again on JAX from tests/test_jax_backend.py."""

import keras
import numpy as np
import pytest
from keras import ops

import keras_w2v as w2v
from tests.support import (
    every_mode,
    make_model,
    on_tensorflow,
    randomize,
    tables,
    topic_purity,
    zipf_vocabulary,
)


class BiasedSoftmax(w2v.layers.OutputLayer):
    """A user's own layer: a softmax with a bias."""

    def build(self, hidden_shape):
        self.kernel = self.add_rows(self.vocabulary_size, hidden_shape)
        self.bias = self.add_weight(shape=(self.vocabulary_size,), initializer="zeros")

    def log_probabilities(self, hidden):
        return ops.log_softmax(self.scores(hidden, self.kernel) + self.bias)


def graph(kind, vocabulary, output="hierarchical_softmax", **options):
    model = make_model(kind, vocabulary, output, **options)
    model.compile(engine="graph")
    return model


@every_mode
def test_learns_the_topics(kind, output, topics):
    model = graph(kind, topics.vocabulary, output, window=2)
    history = model.fit(topics.dataset(), epochs=3, batch_size=256, verbose=0).history
    assert history["loss"][-1] < history["loss"][0]
    assert topic_purity(model.word_vectors()) == 1


@on_tensorflow
@every_mode
@pytest.mark.parametrize("subwords", [None, (2, 3)])
def test_both_engines_give_the_same_loss_and_update(kind, output, subwords):
    vocabulary, rate, results = zipf_vocabulary(30), 1e-4, []
    contexts = np.array([[1, 4, 9], [2, -1, 4], [29, 29, 0], [-1, -1, -1], [3, 3, 3]])
    for engine in ("native", "graph"):
        one_noise_word = w2v.layers.NegativeSampling(np.eye(30)[7], 3)
        layer = one_noise_word if output == "negative_sampling" else output
        model = make_model(kind, vocabulary, layer, subwords=subwords)
        model.compile(engine=engine, learning_rate=rate)
        randomize(model)
        before = model.get_weights()
        loss = model.train_on_batch(contexts, np.array([5, 0, 12, 3, -1]))
        changes = [(new - old) / rate for new, old in zip(model.get_weights(), before, strict=True)]
        results.append((loss, np.concatenate(changes)))
    assert results[0][0] == pytest.approx(results[1][0], rel=2e-3)
    assert np.abs(results[0][1]).max() > 0.3
    np.testing.assert_allclose(results[0][1], results[1][1], atol=0.01, rtol=0.02)


@pytest.mark.parametrize("kind", ["CBOW", "SkipGram"])
def test_windows_cross_frames_and_blocks_but_not_sentence_ends(kind):
    generator = np.random.default_rng(0)
    corpus = w2v.Corpus([generator.integers(0, 50, n) for n in (1, 2, 900, 3, 1, 70)], min_count=1)
    model = graph(kind, corpus.vocabulary, window=3, shrink_windows=False)
    randomize(model, 1.0)
    contexts, targets = corpus.pairs(3)
    if kind == "SkipGram":
        contexts, targets = contexts[contexts >= 0], np.repeat(targets, (contexts >= 0).sum(axis=1))
    expected = np.mean(ops.convert_to_numpy(model.output_layer(model(contexts), targets)))
    found = model.evaluate(corpus.dataset(block_size=450), batch_size=64, verbose=0)
    assert found == pytest.approx(expected, rel=1e-5)


def test_a_step_changes_only_the_rows_of_its_batch():
    model = graph("CBOW", zipf_vocabulary(500))
    before = randomize(model)
    model.train_on_batch([[7, 300]], [400])
    changed = [
        np.flatnonzero((a != b).any(axis=1)) for a, b in zip(before, tables(model), strict=True)
    ]
    assert changed[0].tolist() == [7, 300]
    assert changed[1].tolist() == model.output_layer.tree.path(400)[0]


def test_a_huge_batch_on_few_words_stays_stable(topics):
    model = graph("SkipGram", topics.vocabulary, window=2)
    losses = model.fit(topics.dataset(), epochs=15, batch_size=16384, verbose=0).history["loss"]
    assert losses[-1] < 0.8 * losses[0]


def test_each_program_is_traced_once(topics):
    model, traces = graph("CBOW", topics.vocabulary), []
    candidates = model.output_layer.candidates
    model.output_layer.candidates = lambda *args: traces.append(1) or candidates(*args)
    model.fit(topics.dataset(block_size=10_000), epochs=2, batch_size=999, verbose=0)
    assert len(traces) == 2, "one program trains, and the other measures"


@pytest.mark.parametrize(
    ("output", "optimizer", "obstacle"),
    [
        ("softmax", None, "FullSoftmax"),
        (BiasedSoftmax(40), None, "BiasedSoftmax"),
        ("negative_sampling", "adam", "Keras optimizer"),
    ],
)
def test_auto_picks_it_where_the_kernel_cannot_serve(output, optimizer, obstacle, topics):
    model = make_model("CBOW", topics.vocabulary, output)
    with pytest.raises(ValueError, match=f"engine='native' cannot.*{obstacle}"):
        model.compile(optimizer, engine="native")
    model.compile(optimizer, learning_rate=0.02 if optimizer else 0.1)
    assert model.engine == "graph"
    model.fit(topics.dataset(), epochs=3, verbose=0)
    assert topic_purity(model.word_vectors()) == 1


@pytest.mark.parametrize("engine", [pytest.param("native", marks=on_tensorflow), "graph"])
def test_explicit_ids_train_and_give_a_held_out_loss(engine, topics):
    model = make_model("CBOW", topics.vocabulary)
    model.compile(engine=engine)
    contexts, targets = topics.pairs(2)
    history = model.fit(contexts, targets, epochs=3, validation_split=0.25, verbose=0).history
    cut = len(targets) * 3 // 4
    expected = np.mean(
        ops.convert_to_numpy(model.output_layer(model(contexts[cut:]), targets[cut:]))
    )
    assert history["val_loss"][-1] == pytest.approx(expected, rel=1e-4)
    assert np.log(10) < expected < np.log(12)


def test_a_keras_optimizer_follows_the_true_gradient_and_its_schedule():
    model = make_model("CBOW", w2v.Vocabulary(["a", "b"], [1, 1]), embedding_dim=2)
    model.compile(keras.optimizers.SGD(keras.optimizers.schedules.CosineDecay(0.1, 10)))
    model.embedding.embeddings.assign(np.array([[2, 4], [0, 0]], "float32"))
    model.output_layer.kernel.assign(np.array([[0.5, -0.25]], "float32"))
    model.train_on_batch([[0, 1]], [1])  # the score is 0, so the error is 1/2, shared by two words
    np.testing.assert_allclose(tables(model)[0], [[2.0125, 3.99375], [0.0125, -0.00625]], atol=1e-6)


def test_on_a_gpu_auto_picks_it_and_it_learns(topics):
    if not any("gpu" in name.lower() for name in keras.distribution.list_devices()):
        pytest.skip("needs a GPU")
    model = make_model("SkipGram", topics.vocabulary, "negative_sampling")
    assert model.engine == "graph"
    model.fit(topics.dataset(), epochs=4, verbose=0)
    assert topic_purity(model.word_vectors()) == 1
