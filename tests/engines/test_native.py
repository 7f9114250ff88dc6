import signal
import time

import numpy as np
import pytest
import tensorflow as tf

import keras_w2v as w2v
from keras_w2v.vocabulary.huffman import HuffmanTree
from tests.support import (
    every_mode,
    finish,
    make_model,
    randomize,
    start_python,
    tables,
    topic_purity,
    zipf_vocabulary,
)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def native(kind, vocabulary, output="hierarchical_softmax", rate=0.1, threads=1, **options):
    model = make_model(kind, vocabulary, output, **options)
    model.compile(learning_rate=rate, engine="native", threads=threads)
    return model


def one_noise_word(size, word, negatives):
    return w2v.layers.NegativeSampling(np.eye(size)[word], negatives)


def test_an_update_worked_by_hand():
    model = native("SkipGram", w2v.Vocabulary(["a", "b"], [1, 1]), embedding_dim=2)
    model.embedding.embeddings.assign([[1, 2], [0, 0]])
    model.output_layer.kernel.assign([[0.5, -0.25]])
    # The score is 0 and "b" is the right turn, so the error is 1/2 and the step 0.05.
    assert model.train_on_batch([0], [1]) == pytest.approx(np.log(2), abs=1e-6)
    inputs, outputs = tables(model)
    np.testing.assert_allclose(inputs, [[1.025, 1.9875], [0, 0]], atol=1e-6)
    np.testing.assert_allclose(outputs, [[0.55, -0.15]], atol=1e-6)


@pytest.mark.parametrize("dim", [1, 20, 100, 333])
def test_any_dimension_and_any_row_follows_the_formula(dim):
    vocabulary = zipf_vocabulary(3000)
    nodes, turns = HuffmanTree(vocabulary.counts).path(2999)
    signs = 2 * np.array(turns) - 1
    for kind, context in [("CBOW", [3, 2500, 2998]), ("SkipGram", [2999])]:
        model = native(kind, vocabulary, embedding_dim=dim)
        inputs, outputs = randomize(model, 0.2)  # short enough that no step overshoots
        hidden = inputs[context].mean(axis=0)
        z = signs * (outputs[nodes] @ hidden)
        steps = 0.1 * signs * sigmoid(-z)
        inputs[context] += steps @ outputs[nodes]
        outputs[nodes] += np.outer(steps, hidden)
        loss = model.train_on_batch([context], [2999])
        assert loss == pytest.approx(-np.log(sigmoid(z)).sum(), rel=1e-5)
        for found, expected in zip(tables(model), (inputs, outputs), strict=True):
            np.testing.assert_allclose(found, expected, atol=2e-6)


@every_mode
def test_the_update_is_the_layers_gradient_and_the_finite_difference(kind, output):
    vocabulary, rate = zipf_vocabulary(12), 1e-3
    layer = one_noise_word(12, 7, 3) if output == "negative_sampling" else output
    model = native(kind, vocabulary, layer, rate)
    before = randomize(model)
    contexts, targets = np.array([[1, 4, 9]]), np.array([5])
    variables = [model.embedding.embeddings, model.output_layer.kernel]
    with tf.GradientTape() as tape:
        hidden = model(contexts if kind == "CBOW" else contexts[0])
        loss = tf.reduce_sum(model.output_layer(hidden, np.resize(targets, len(hidden))))
    gradients = [tf.convert_to_tensor(each).numpy() for each in tape.gradient(loss, variables)]

    for variable, start, gradient in zip(variables, before, gradients, strict=True):
        direction, losses = np.random.default_rng(0).normal(size=start.shape), []
        for sign in (1, -1, 0):
            variable.assign(start + sign * 0.01 * direction)
            losses.append(model.test_on_batch(contexts, targets) * len(hidden))
        assert (losses[0] - losses[1]) / 0.02 == pytest.approx(
            np.vdot(gradient, direction), abs=5e-3
        )

    model.train_on_batch(contexts, targets)
    whole_error = 3 if kind == "CBOW" else 1
    for start, end, gradient, factor in zip(
        before, tables(model), gradients, (whole_error, 1), strict=True
    ):
        np.testing.assert_allclose((start - end) / rate, factor * gradient, atol=5e-3)


@every_mode
def test_the_loss_at_zero_weights(kind, output):
    corpus = w2v.Corpus([["a", "b"]] * 4 + [["a", "c"]] * 3 + [["a", "d"]], min_count=1)
    model = native(kind, corpus.vocabulary, output, rate=0, negatives=70)
    mean_code_length = (8 * 1 + 4 * 2 + 3 * 3 + 1 * 3) / 16
    expected = (71 if output == "negative_sampling" else mean_code_length) * np.log(2)
    history = model.fit(corpus.dataset(), verbose=0)
    assert history.history["loss"] == pytest.approx([expected], rel=1e-5)


@pytest.mark.parametrize("kind", ["CBOW", "SkipGram"])
@pytest.mark.parametrize("threads", [1, 3])
def test_windows_cross_pieces_and_blocks_but_not_sentence_ends(kind, threads):
    generator = np.random.default_rng(0)
    sentences = [generator.integers(0, 50, length) for length in (1, 2, 9000, 3, 1, 700, 5)]
    corpus = w2v.Corpus(sentences, min_count=1)
    model = native(kind, corpus.vocabulary, threads=threads, window=1)
    randomize(model, 1.0)
    contexts, targets = corpus.pairs(1)
    if kind == "SkipGram":
        contexts, targets = contexts[contexts >= 0], np.repeat(targets, (contexts >= 0).sum(axis=1))
    expected = np.mean(model.output_layer(model(contexts), targets), dtype=float)
    found = model.evaluate(corpus.dataset(block_size=4500), verbose=0)
    assert found == pytest.approx(expected, rel=2e-6)


def test_noise_words_are_drawn_in_proportion_to_count_to_the_three_quarters():
    vocabulary, examples, rate = (
        w2v.Vocabulary(["a", "b", "c", "d", "e"], [625, 256, 81, 16, 1]),
        60_000,
        1e-8,
    )
    model = native("SkipGram", vocabulary, "negative_sampling", rate)
    model.embedding.embeddings.assign(np.ones((5, 20)))
    model.train_on_batch(np.zeros(examples, int), np.zeros(examples, int))
    draws = -tables(model)[1][:, 0] / (rate / 2) + [examples, 0, 0, 0, 0]
    np.testing.assert_allclose(
        draws / (5 * examples), np.array([125, 64, 27, 8, 1]) / 225, atol=5e-3
    )


def examples_per_pass(corpus, **options):
    """Counts skip-gram examples by what each adds to the output table."""
    rate, layer = 1e-8, one_noise_word(len(corpus.vocabulary), 0, 1)
    model = native("SkipGram", corpus.vocabulary, layer, rate, **options)
    model.embedding.embeddings.assign(np.ones(model.embedding.embeddings.shape))
    model.train_on_batch(corpus.blocks()[0])
    return tables(model)[1][:, 0] / (rate / 2)


def test_windows_shrink_uniformly():
    corpus = w2v.Corpus([np.arange(40_000) % 4], min_count=1)
    np.testing.assert_allclose(examples_per_pass(corpus, window=5)[1:], 6 * 10_000, rtol=0.02)


def test_frequent_words_are_kept_at_the_formulas_rate():
    corpus = w2v.Corpus([np.arange(80_000) % 4], min_count=1)
    kept = (0.01 / 0.25) ** 0.5 + 0.01 / 0.25
    found = examples_per_pass(corpus, window=1, subsample=0.01)[1:]
    np.testing.assert_allclose(found, 2 * kept * 20_000, rtol=0.05)


@every_mode
def test_the_last_words_of_a_long_line_are_trained(kind, output):
    corpus = w2v.Corpus([" ".join(["a", "b", "c"] * 9999 + ["x", "y", "z"])], min_count=1)
    model = native(kind, corpus.vocabulary, output, threads=2)
    before = model.word_vectors()
    model.fit(corpus.dataset(), verbose=0)
    for word in "xyz":
        assert np.abs(model.word_vectors()[word] - before[word]).max() > 1e-5


def test_training_changes_no_earlier_snapshot(topics):
    model, twin = native("CBOW", topics.vocabulary), native("CBOW", topics.vocabulary)
    variable = model.embedding.embeddings
    for _ in range(2):
        twin.embedding.embeddings.assign(variable.value)
        snapshots = [variable.numpy(), tf.identity(variable.value), twin.embedding.embeddings]
        snapshots.append(model.word_vectors().matrix)
        expected = variable.numpy().copy()
        model.fit(topics.dataset(), verbose=0)
        assert not np.array_equal(variable.numpy(), expected)
        for snapshot in snapshots:
            assert np.array_equal(np.asarray(snapshot), expected)
        np.testing.assert_array_equal(model(np.arange(40)), variable.numpy())  # a gather, too


def test_a_layer_that_is_not_trainable_stays_as_it_is(topics):
    for frozen, name in enumerate(["embedding", "output_layer"]):
        model = native("SkipGram", topics.vocabulary)
        before = randomize(model)
        getattr(model, name).trainable = False
        model.fit(topics.dataset(), verbose=0)
        assert np.array_equal(tables(model)[frozen], before[frozen])
        assert not np.array_equal(tables(model)[1 - frozen], before[1 - frozen])


SEEDED_RUN = """
    import hashlib
    from tests.support import *
    from keras_w2v.engines.native.kernel import compile_kernel

    corpus = w2v.Corpus(topic_sentences(), min_count=1)
    for kind, output in MODES:
        model = make_model(kind, corpus.vocabulary, output, subsample=0.01)
        model.compile(threads=1)
        model.fit(corpus.dataset(block_size=9000), epochs=2, verbose=0)
        print(hashlib.sha256(b"".join(table.tobytes() for table in tables(model))).hexdigest())
    print(len(compile_kernel(20).stats.cache_hits))
"""


def test_one_thread_and_a_seed_give_the_same_bytes_in_two_processes(tmp_path):
    first, second = (
        finish(start_python(SEEDED_RUN, NUMBA_CACHE_DIR=str(tmp_path), PYTHONHASHSEED=seed)).split()
        for seed in "12"
    )
    assert first[:4] == second[:4] and len(set(first[:4])) == 4
    assert (first[4], second[4]) == ("0", "1"), "the second process loads the compiled kernel"


def test_ctrl_c_stops_a_long_step():
    process = start_python("""
        import signal
        from tests.support import *
        signal.signal(signal.SIGINT, signal.default_int_handler)
        corpus = w2v.Corpus([np.arange(1_000_000) % 999], min_count=1)
        slow = {"window": 300, "negatives": 200}
        model = make_model("SkipGram", corpus.vocabulary, "negative_sampling", **slow)
        model.train_on_batch([0], [1])
        try:
            print("training", flush=True)
            model.fit(corpus.dataset(), verbose=0)
        except KeyboardInterrupt:
            print("stopped", np.isfinite(tables(model)[0]).all(), flush=True)
    """)
    assert process.stdout.readline() == "training\n"
    time.sleep(1)
    process.send_signal(signal.SIGINT)
    assert finish(process, timeout=30) == "stopped True\n"  # the step would take minutes


@every_mode
def test_several_threads_learn_the_topics(kind, output, topics):
    model = native(kind, topics.vocabulary, output, rate=0.025, threads=4)
    model.fit(topics.dataset(), epochs=5, verbose=0)
    assert topic_purity(model.word_vectors()) == 1
