"""The graph engine's speed and accuracy on whatever device Keras finds.

    python benchmarks/accelerator.py corpus.txt
    KERAS_BACKEND=jax python benchmarks/accelerator.py corpus.txt

The goal on one H100 is 100M words/s for skip-gram with negative sampling. Where the native engine
can run, it trains too, and the graph engine should be within 1.5 points of it.
"""

import harness


def main():
    defaults = {"modes": harness.MODES, "batch_sizes": [16384], "epochs": 1, "questions": None}
    options = harness.make_parser(__doc__, "corpus", **defaults).parse_args()
    import keras

    import keras_w2v as w2v
    from keras_w2v.models.one_call import make_model

    corpus = harness.read_corpus(options.corpus)
    print(keras.backend.backend(), *keras.distribution.list_devices(), corpus)
    harness.print_row("mode", "engine", "batch", "M words/s", "loss", "analogies %")
    for mode in options.modes:
        for engine, size in [("auto", None), *(("graph", size) for size in options.batch_sizes)]:
            model = make_model(corpus.vocabulary, engine=engine, **harness.mode_options(mode))
            if engine == "auto" and model.engine == "graph":
                continue
            first = model.get_weights()
            model.fit(corpus.blocks()[:1], batch_size=size, verbose=0)  # compiles the step
            model.set_weights(first)
            seconds, history = harness.timed(
                model.fit, corpus.dataset(), batch_size=size, epochs=options.epochs, verbose=0
            )
            speed, accuracy = options.epochs * corpus.num_tokens / seconds / 1e6, "-"
            if options.questions:
                result = w2v.evaluate_analogies(model.word_vectors(), options.questions)
                accuracy = f"{100 * result.accuracy:.1f}"
            loss = f"{history.history['loss'][-1]:.3f}"
            harness.print_row(mode, model.engine, size or "-", f"{speed:.2f}", loss, accuracy)


if __name__ == "__main__":
    main()
