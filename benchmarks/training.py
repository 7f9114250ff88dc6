"""Trains keras_w2v and gensim in turn, with the same settings, and compares them.

    python benchmarks/training.py corpus.txt --questions questions-words.txt

CORPUS is plain text with spaces between its tokens. Each run has a process of its own. The times
are those of `fit` and of gensim's `train` in `corpus_file` mode, without reading the vocabulary.
"""

import argparse
import statistics
import time

from harness import in_new_process, peak_megabytes, print_row

MODES = ["cbow-hs", "cbow-ns", "skipgram-hs", "skipgram-ns"]
TARGETS = {"cbow": 7, "skipgram": 10}  # times gensim's speed, at most 1.5 points less accurate


def train_ours(options, mode):
    import keras_w2v as w2v

    began = time.perf_counter()
    corpus = w2v.Corpus(options.corpus, tokenizer="whitespace", progress=False)
    reading = time.perf_counter() - began
    model = (w2v.CBOW if mode.startswith("cbow") else w2v.SkipGram)(
        corpus.vocabulary,
        embedding_dim=options.dim,
        window=options.window,
        output_layer="hierarchical_softmax" if mode.endswith("hs") else "negative_sampling",
        negatives=options.negatives,
        subsample=1e-3,
    )
    model.compile(learning_rate=0.025, threads=options.threads)
    began = time.perf_counter()
    model.fit(corpus.dataset(), epochs=options.epochs, verbose=0)
    training = time.perf_counter() - began
    return reading, training, model.word_vectors()


def train_gensim(options, mode):
    from gensim.models import Word2Vec

    import keras_w2v as w2v

    model = Word2Vec(
        vector_size=options.dim,
        window=options.window,
        sg=mode.startswith("skipgram"),
        hs=mode.endswith("hs"),
        negative=0 if mode.endswith("hs") else options.negatives,
        sample=1e-3,
        alpha=0.025,
        workers=options.threads,
    )
    began = time.perf_counter()
    model.build_vocab(corpus_file=options.corpus)
    reading = time.perf_counter() - began
    began = time.perf_counter()
    words = model.corpus_total_words
    model.train(corpus_file=options.corpus, total_words=words, epochs=options.epochs)
    training = time.perf_counter() - began
    return reading, training, w2v.WordVectors(model.wv.index_to_key, model.wv.vectors)


def measure(train, options, mode):
    import keras_w2v as w2v

    reading, training, vectors = train(options, mode)
    accuracy = float("nan")
    if options.questions:
        accuracy = 100 * w2v.evaluate_analogies(vectors, options.questions).accuracy
    return reading, training, accuracy, peak_megabytes()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--questions", help="an analogy file, for the accuracy")
    parser.add_argument("--modes", nargs="+", choices=MODES, default=MODES)
    defaults = {"repeats": 3, "epochs": 5, "dim": 100, "window": 5, "negatives": 5, "threads": 2}
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()

    print("Medians: keras_w2v / gensim")
    print_row("mode", "read s", "train s", "ratio (target)", "accuracy %", "peak MB")
    for mode in options.modes:
        runs = {train_ours: [], train_gensim: []}
        for _ in range(options.repeats):
            for train, results in runs.items():
                results.append(in_new_process(measure, train, options, mode))
        ours, theirs = (
            [*map(statistics.median, zip(*each, strict=True))] for each in runs.values()
        )
        both = [f"{mine:.1f} / {other:.1f}" for mine, other in zip(ours, theirs, strict=True)]
        ratio = f"{theirs[1] / ours[1]:.1f}x ({TARGETS[mode.split('-')[0]]}x)"
        print_row(mode, both[0], both[1], ratio, both[2], f"{ours[3]:.0f} / {theirs[3]:.0f}")


if __name__ == "__main__":
    main()
