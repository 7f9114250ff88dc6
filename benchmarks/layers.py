"""The time of one training step as the vocabulary grows.

    python benchmarks/layers.py

The first two rows are a user's own model under stock `compile` with SGD and XLA. The tree should be
at least 20x as fast as `Dense` at 100,000 words. The last is the graph engine, whose step at a
million words should take at most twice as long as at 10,000.
"""

import time

import harness
import numpy as np


def zipf(size, shape):
    return np.exp(np.random.default_rng(0).uniform(0, np.log(size), shape)).astype("int32") - 1


def counts(size):
    return 10 * size // np.arange(1, size + 1)


def step_seconds(model, x, y=None, *, steps):
    """The median time of a step of `fit`, on one batch again and again."""
    import keras

    moments = []
    clock = keras.callbacks.LambdaCallback(
        on_train_batch_end=lambda *_, **__: moments.append(time.time())
    )
    size = len(keras.tree.flatten(x)[0])
    x, y = keras.tree.map_structure(
        lambda a: a if a is None else np.concatenate([a] * steps), (x, y)
    )
    model.fit(x, y, batch_size=size, shuffle=False, verbose=0, callbacks=[clock])
    return np.median(np.diff(moments))


def own_model_step(size, options, is_tree):
    import keras

    import keras_w2v as w2v

    contexts, targets = keras.Input((10,), dtype="int32"), keras.Input((), dtype="int32")
    hidden = w2v.layers.ContextEmbedding(size, options.dim)(contexts)
    x, y = zipf(size, (options.batch, 10)), zipf(size, options.batch)
    if is_tree:
        tree = w2v.layers.HierarchicalSoftmax(counts(size))
        model, loss, data = keras.Model([contexts, targets], tree(hidden, targets)), None, [[x, y]]
    else:
        model, data = keras.Model(contexts, keras.layers.Dense(size)(hidden)), [x, y]
        loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile("sgd", loss, jit_compile=True)
    return step_seconds(model, *data, steps=200 if is_tree else 4)


def engine_step(size, options):
    import keras_w2v as w2v

    model = w2v.CBOW(w2v.Vocabulary(range(size), counts(size)), embedding_dim=options.dim)
    model.compile(engine="graph")
    return step_seconds(model, zipf(size, (16384, 10)), zipf(size, 16384), steps=10)


def main():
    parser = harness.make_parser(__doc__, sizes=[10**4, 10**5, 10**6], dim=100, batch=256)
    options = parser.parse_args()
    harness.print_row("ms a step", *(f"{size:,} words" for size in options.sizes))
    rows = {
        "Dense and softmax": lambda size: own_model_step(size, options, is_tree=False),
        "HierarchicalSoftmax": lambda size: own_model_step(size, options, is_tree=True),
        "graph engine, 16,384 a batch": lambda size: engine_step(size, options),
    }
    for name, step in rows.items():
        harness.print_row(name, *(f"{1000 * step(size):.1f}" for size in options.sizes))


if __name__ == "__main__":
    main()
