"""The kernel checks no bounds, so nothing unsafe may reach it."""

from concurrent.futures import ThreadPoolExecutor

import keras
import numpy as np
import pytest

import keras_w2v as w2v
from keras_w2v.engines.native import memory
from tests.support import make_model, randomize, tables, topic_purity


def test_an_output_layer_of_another_models_width_is_refused(topics):
    layer = w2v.layers.NegativeSampling(topics.vocabulary.counts)
    make_model("CBOW", topics.vocabulary, layer)
    with pytest.raises(ValueError, match="20 dimensions, from another model, and this one has 100"):
        make_model("CBOW", topics.vocabulary, layer, embedding_dim=100)


def test_each_trial_of_a_search_gets_its_own_output_layer(topics):
    layer = w2v.layers.NegativeSampling(topics.vocabulary.counts)
    search = w2v.tuning.search_dimension(
        topics, [20, 100], topic_purity, output_layer=layer, verbose=0
    )
    assert [trial.score for trial in search.trials] == [1, 1] and not layer.built


@pytest.mark.parametrize(
    ("shape", "dtype"), [((39, 8), "float32"), ((9, 20), "float32"), ((39, 20), "float16")]
)
def test_a_table_of_the_wrong_shape_or_type_is_refused(shape, dtype, topics):
    model = make_model("CBOW", topics.vocabulary)
    object.__setattr__(model.output_layer, "kernel", keras.Variable("zeros", shape, dtype))
    with pytest.raises(ValueError, match=r"needs float32 in the shape \(39, 20\)"):
        model.fit(topics, verbose=0)


def test_a_view_that_does_not_reach_its_variable_is_noticed(topics, monkeypatch):
    model = make_model("CBOW", topics.vocabulary)
    before = randomize(model)
    model.evaluate(topics, verbose=0)
    assert all(map(np.array_equal, before, tables(model))), "the check leaves no trace"
    monkeypatch.setattr(memory, "writable_view", lambda variable: variable.numpy().copy())
    with pytest.raises(RuntimeError, match="do not reach it.*engine='graph'"):
        make_model("CBOW", topics.vocabulary).fit(topics, verbose=0)


def test_calls_from_several_python_threads_take_turns(topics):
    model, blocks = make_model("SkipGram", topics.vocabulary), topics.blocks(block_size=9000)
    randomize(model)
    expected = list(map(model.test_on_batch, blocks))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.test_on_batch, list(blocks) * 30)) == expected * 30
