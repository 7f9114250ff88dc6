import json

import numpy as np
import pytest

from tests.support import run_python


@pytest.fixture(scope="module")
def results():
    code = """
        import json, tempfile, tensorflow as tf
        from tests.support import *
        (cpu,) = tf.config.list_physical_devices("CPU")
        halves = [tf.config.LogicalDeviceConfiguration()] * 2
        tf.config.set_logical_device_configuration(cpu, halves)
        strategy = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])
        corpus, results = w2v.Corpus(topic_sentences(), min_count=1), {}
        for name, optimizer in [("sgd", None), ("adam", "adam")]:
            with strategy.scope():
                model = make_model("CBOW", corpus.vocabulary, window=2)
                model.compile(optimizer, learning_rate=0.03)
            model.fit(corpus.dataset(), epochs=2, batch_size=256, verbose=0)
            copies = strategy.experimental_local_results(model.embedding.embeddings.value)
            with tempfile.TemporaryDirectory() as folder:
                model.save(f"{folder}/model.keras")
                loaded = w2v.load_model(f"{folder}/model.keras")
            results[name] = [model.engine, [each.numpy().tolist() for each in copies]]
            results[name].append(topic_purity(loaded.word_vectors()))
        with strategy.scope():
            mirrored = make_model("CBOW", corpus.vocabulary)
        alone = make_model("CBOW", corpus.vocabulary)
        alone.compile(engine="graph")
        for name, model in [("mirrored", mirrored), ("alone", alone)]:
            randomize(model)
            model.fit(*(part[:64] for part in corpus.pairs(2)), batch_size=64, verbose=0)
            results[name] = tables(model)[0].tolist()
        print(json.dumps(results))
    """
    return json.loads(run_python(code))


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
def test_two_replicas_learn_and_stay_equal(results, optimizer):
    engine, (first, second), purity = results[optimizer]
    assert (engine, purity) == ("graph", 1) and first == second


def test_two_replicas_make_the_update_of_one(results):
    np.testing.assert_allclose(results["mirrored"], results["alone"], atol=1e-6)
