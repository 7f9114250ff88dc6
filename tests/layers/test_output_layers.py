"""Every output layer gets the same tests, on TensorFlow and again on JAX."""

import keras
import numpy as np
import pytest
from keras import ops

from keras_w2v import layers
from tests.support import on_tensorflow, run_python

COUNTS = [3, 40, 1, 7, 7, 20, 2, 11]
MAKERS = {
    "tree": lambda **options: layers.HierarchicalSoftmax(COUNTS, **options),
    "noise": lambda **options: layers.NegativeSampling(COUNTS, 3, seed=0, **options),
    "full": lambda **options: layers.FullSoftmax(len(COUNTS), **options),
}
every_layer = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
exact_layers = pytest.mark.parametrize("make", [MAKERS["tree"], MAKERS["full"]])
to_numpy = ops.convert_to_numpy


def randomized(layer, shape=(2, 3, 4)):
    generator = np.random.default_rng(0)
    hidden = generator.normal(size=shape).astype("float32")
    layer(hidden, np.zeros(shape[:-1], "int32"))
    layer.kernel.assign(generator.normal(size=layer.kernel.shape).astype("float32"))
    return hidden


def next_word_model(output, **options):
    ids, targets = keras.Input((None, 2), dtype="int32"), keras.Input((None,), dtype="int32")
    hidden = layers.ContextEmbedding(len(COUNTS), 8, name="context", **options)(ids)
    return keras.Model([ids, targets], output(hidden, targets))


def next_word_data():
    words = np.random.default_rng(0).integers(0, len(COUNTS), (64, 5))
    return [np.stack([words, -np.ones_like(words)], -1), (words + 1) % len(COUNTS)]


@every_layer
def test_probabilities_sum_to_one_and_top_k_agrees(make):
    layer = make()
    hidden = randomized(layer)
    scores = to_numpy(layer.log_probabilities(hidden))
    np.testing.assert_allclose(np.exp(scores).sum(axis=-1), np.ones((2, 3)), rtol=1e-5)
    values, ids = map(to_numpy, layer.top_k(hidden, 3))
    assert np.array_equal(ids, np.argsort(-scores)[..., :3])
    np.testing.assert_allclose(values, -np.sort(-scores)[..., :3])


@exact_layers
def test_the_loss_is_the_targets_negative_log_probability(make):
    layer, targets = make(), np.array([[0, 1, 2], [7, 6, 5]])
    hidden = randomized(layer)
    scores = to_numpy(layer.log_probabilities(hidden))
    expected = -np.take_along_axis(scores, targets[..., None], -1)[..., 0]
    np.testing.assert_allclose(to_numpy(layer(hidden, targets)), expected, rtol=1e-5)


@every_layer
def test_padding_and_masks_do_not_count(make):
    layer = make()
    hidden, mask = randomized(layer), np.array([[True, True, False], [True, True, True]])
    losses = to_numpy(layer(hidden, np.array([[1, -1, 2], [3, 4, 5]]), hidden_mask=mask))
    assert (losses > 0).tolist() == [[True, False, False], [True, True, True]]
    assert float(layer.losses[0]) == pytest.approx(losses.sum() / 4)


@every_layer
@pytest.mark.parametrize("dtype", ["float32", "mixed_bfloat16"])
def test_trains_compiled_in_a_functional_model(make, dtype):
    keras.utils.set_random_seed(0)
    output = make(dtype=dtype)
    model = next_word_model(output, dtype=dtype)
    model.compile(keras.optimizers.Adam(0.1), jit_compile=True)
    model.fit(next_word_data(), epochs=12, batch_size=16, verbose=0)
    hidden = model.get_layer("context")(np.arange(8)[:, None])
    assert to_numpy(output.top_k(hidden, 1)[1]).ravel().tolist() == [1, 2, 3, 4, 5, 6, 7, 0]


def test_a_keras_mask_reaches_it_in_a_subclassed_model():
    class Tagger(keras.Model):
        def __init__(self):
            super().__init__()
            self.embedding = keras.layers.Embedding(8, 4, mask_zero=True)
            self.tree = layers.HierarchicalSoftmax([4, 2, 1, 1])

        def call(self, inputs):
            return self.tree(self.embedding(inputs[0]), inputs[1])

    model = Tagger()
    model.compile("sgd")
    loss = model.evaluate([np.array([[5, 0, 0]]), np.array([[0, 3, 3]])], verbose=0)
    assert loss == pytest.approx(np.log(2))


@on_tensorflow
def test_a_users_model_reloads_in_a_new_process(tmp_path):
    model = next_word_model(MAKERS["tree"]())
    hidden, targets = model.get_layer("context").output, model.inputs[1]
    others = [make()(hidden, targets) for make in (MAKERS["noise"], MAKERS["full"])]
    model = keras.Model(model.inputs, [model.output, *others])
    model.compile(keras.optimizers.Adam(0.1))
    model.fit(next_word_data(), verbose=0)
    model.save(tmp_path / "own.keras")
    code = """
        import sys, keras, keras_w2v, numpy as np
        losses = keras.saving.load_model(sys.argv[1])([np.array([[[1, 2]]]), np.array([[3]])])
        print(float(losses[0][0, 0]), float(losses[2][0, 0]))
    """
    expected = model([np.array([[[1, 2]]]), np.array([[3]])])
    found = [*map(float, run_python(code, tmp_path / "own.keras").split())]
    assert found == pytest.approx([float(expected[0][0, 0]), float(expected[2][0, 0])])


@every_layer
def test_bad_targets_are_refused(make):
    with pytest.raises(ValueError, match="targets holds the id 8"):
        make()(np.zeros((1, 4), "float32"), np.array([8]))
    with pytest.raises(ValueError, match="one target id for each hidden vector"):
        make()(np.zeros((1, 4), "float32"), np.array([[1, 2]]))


def test_noise_words_follow_the_powers_of_the_counts():
    rows = to_numpy(MAKERS["noise"]().candidates(ops.zeros((20_000,), "int32"))[0])
    expected = np.power(COUNTS, 0.75) / np.power(COUNTS, 0.75).sum()
    np.testing.assert_allclose(np.bincount(rows[:, 1:].ravel()) / 60_000, expected, atol=0.006)


def test_an_order_makes_siblings_in_the_tree_and_is_saved():
    layer = layers.HierarchicalSoftmax([1, 1, 1, 1], order=[3, 0, 2, 1])
    tree = type(layer).from_config(layer.get_config()).tree
    assert [tree.path(word)[1] for word in (3, 0, 2, 1)] == [[0, 0], [0, 1], [1, 0], [1, 1]]
    with pytest.raises(ValueError, match="each id from 0 to 1 exactly once"):
        layers.HierarchicalSoftmax([1, 1], order=[1, 1])
