"""Trains on the first half of a corpus, grows the model, and trains on the second half.

    python benchmarks/growing.py corpus.txt

Both scores use the first half's 30,000 most frequent words, so they answer the same questions.
"""

from pathlib import Path

import harness

import keras_w2v as w2v


def main():
    options = harness.make_parser(__doc__, "corpus", modes=harness.MODES).parse_args()
    lines = Path(options.corpus).read_text(encoding="utf-8").splitlines()
    first = w2v.Corpus(lines[: len(lines) // 2])
    second = w2v.Corpus(lines[len(lines) // 2 :], vocabulary=first.vocabulary, grow=True)
    words = first.vocabulary.words[:30_000]
    harness.print_row("analogies %", "first half", "both")
    for mode in options.modes:
        _, model = harness.train_ours(first, **harness.mode_options(mode))
        grown = model.grow(second.vocabulary)
        grown.fit(second.dataset(), epochs=5, verbose=0)
        both = [w2v.WordVectors(words, each.word_vectors()[words]) for each in (model, grown)]
        harness.print_row(mode, *(f"{harness.scores(vectors)[0]:.1f}" for vectors in both))


if __name__ == "__main__":
    main()
