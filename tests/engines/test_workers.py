"""Several workers, most of them real processes on 127.0.0.1."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import keras_w2v as w2v
from tests.support import (
    cluster_configs,
    every_mode,
    finish,
    make_model,
    start_python,
    topic_purity,
    topic_sentences,
)

COMMAND = "from keras_w2v.cli import main; main()"


def test_workers_share_the_text_and_end_with_identical_weights():
    code = """
        import json, zlib, tensorflow as tf
        strategy = tf.distribute.MultiWorkerMirroredStrategy()
        from tests.support import *
        from keras_w2v.engines.native import workers
        workers.HEAD_ROWS = 8
        corpus, results = w2v.Corpus(topic_sentences(), min_count=1), []
        for output in ("hierarchical_softmax", "negative_sampling"):
            with strategy.scope():
                model = make_model("CBOW", corpus.vocabulary, output, seed=None)
            # An odd block size and a nearly empty last block give shares of unequal length.
            model.fit(corpus.dataset(block_size=2999), epochs=3, verbose=0)
            digest = zlib.crc32(b"".join(table.tobytes() for table in tables(model)))
            results.append([model.engine, topic_purity(model.word_vectors()), digest])
        print(json.dumps(results))
    """
    workers = [start_python(code, TF_CONFIG=config) for config in cluster_configs(2)]
    first, second = (json.loads(finish(worker)) for worker in workers)
    assert first == second
    assert [result[:2] for result in first] == [["native", 1]] * 2


class ThreadCluster:
    """One of several workers that are threads of this process."""

    def __init__(self, rank, barrier, parts):
        self.rank, self.size, self._barrier, self._parts = rank, len(parts), barrier, parts

    def sum(self, values, roughly=False):
        self._parts[self.rank] = values
        self._barrier.wait()
        total = sum(self._parts)
        self._barrier.wait()
        return total

    def all_agree(self, *numbers):
        return True


@every_mode
def test_four_workers_end_at_the_loss_of_one(kind, output, speeches):
    def last_loss(model):
        return model.fit(speeches, epochs=3, verbose=0).history["loss"][-1]

    alone, *workers = (
        make_model(kind, speeches.vocabulary, output, subsample=None) for _ in range(5)
    )
    barrier, parts = threading.Barrier(4, timeout=100), [None] * 4
    for rank, model in enumerate(workers):
        model.devices.cluster = ThreadCluster(rank, barrier, parts)
    with ThreadPoolExecutor(4) as pool:
        losses = list(pool.map(last_loss, workers))
    assert losses == pytest.approx([last_loss(alone)] * 4, rel=0.01)


def test_a_killed_worker_ends_the_others_and_a_restart_carries_on(tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(topic_sentences()))

    def start_workers():
        options = ["--epochs", 20, "--dim", 20, "--checkpoint", tmp_path / "run", "--json"]
        return [
            start_python(
                COMMAND,
                *["train", tmp_path / "text.txt", "-o", tmp_path / f"{rank}.w2v", *options],
                TF_CONFIG=config,
            )
            for rank, config in enumerate(cluster_configs(2))
        ]

    chief, other = start_workers()
    while not (tmp_path / "run" / "20-epochs.keras").exists() and chief.poll() is None:
        time.sleep(0.01)
    other.kill()
    with pytest.raises(AssertionError, match="lost contact with another worker"):
        finish(chief, timeout=120)

    report, nothing = map(finish, start_workers())
    assert 0 < len(json.loads(report)["loss"]) < 20 and not nothing
    assert not (tmp_path / "1.w2v").exists()
    vectors = w2v.WordVectors.load(tmp_path / "0.w2v")
    assert topic_purity(vectors) == 1 and np.isfinite(vectors.matrix).all()
