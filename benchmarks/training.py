"""Trains keras_w2v and gensim in turn, with the same settings, and compares them.

    python benchmarks/training.py corpus.txt

The corpus is plain text with spaces between its tokens. Each run has a process of its own. The
times are those of `fit` and of gensim's `train` in `corpus_file` mode, without the reading.
"""

import statistics

import harness
from harness import in_new_process, print_row

TARGETS = {"cbow": 7, "skipgram": 10}  # times gensim's speed, at most 1.5 points less accurate


def ours(options, mode):
    reading, corpus = harness.timed(harness.read_corpus, options.corpus)
    training, model = harness.train_ours(
        corpus,
        **harness.mode_options(mode),
        embedding_dim=options.dim,
        window=options.window,
        negatives=options.negatives,
        epochs=options.epochs,
        threads=options.threads,
        subsample=1e-3,
        learning_rate=0.025,
        add_output_vectors=False,
    )
    return reading, training, model.word_vectors()


def gensim(options, mode):
    return harness.train_gensim(
        options.corpus,
        mode,
        vector_size=options.dim,
        window=options.window,
        negative=options.negatives,
        epochs=options.epochs,
        workers=options.threads,
        sample=1e-3,
        alpha=0.025,
    )


def measure(train, options, mode):
    reading, training, vectors = train(options, mode)
    return reading, training, harness.peak_megabytes(), *harness.scores(vectors)


def main():
    settings = {"epochs": 5, "dim": 100, "window": 5, "negatives": 5, "threads": 2}
    parser = harness.make_parser(__doc__, "corpus", modes=harness.MODES, repeats=3, **settings)
    options = parser.parse_args()
    in_new_process(harness.compile_kernel, options.dim)

    print("Medians: keras_w2v / gensim")
    print_row("mode", "ratio (target)", "read s", "train s", "peak MB", *harness.SCORES)
    for mode in options.modes:
        runs = {ours: [], gensim: []}
        for _ in range(options.repeats):
            for train, results in runs.items():
                results.append(in_new_process(measure, train, options, mode))
        medians = [[*map(statistics.median, zip(*each, strict=True))] for each in runs.values()]
        cells = [
            [f"{reading:.1f}", f"{training:.1f}", f"{peak:.0f}", *harness.score_cells(scores)]
            for reading, training, peak, *scores in medians
        ]
        ratio = f"{medians[1][1] / medians[0][1]:.1f}x ({TARGETS[mode.split('-')[0]]}x)"
        print_row(mode, ratio, *map(" / ".join, zip(*cells, strict=True)))


if __name__ == "__main__":
    main()
