"""Every default and recipe at its own rate and at twice that, the margin that other texts need.

    python benchmarks/rate_margin.py corpus.txt

No run may diverge, and the loss of each should fall from every epoch to the next.
"""

import harness
import numpy as np

import keras_w2v as w2v


def main():
    defaults = {"modes": [*harness.MODES, "best"], "factors": [1, 2], "tokens": 10**12}
    options = harness.make_parser(__doc__, "corpus", **defaults).parse_args()
    corpus = w2v.Corpus(harness.first_lines(options.corpus, options.tokens), progress=False)
    harness.print_row("mode", "rate", "first loss", "last loss", "always falls", *harness.SCORES)
    for mode in options.modes:
        settings = harness.mode_options(mode)
        usual = float(harness.make_ours(corpus, **settings)[0].optimizer.learning_rate)
        for rate in (usual * factor for factor in options.factors):
            model = harness.train_ours(corpus, **settings, learning_rate=rate, seed=0)[1]
            losses = model.history.history["loss"]
            cells = [f"{each:.3f}" for each in (rate, losses[0], losses[-1])]
            try:
                scores = harness.score_cells(harness.scores(model.word_vectors()))
            except ValueError:  # the test sets are in English
                scores = []
            harness.print_row(mode, *cells, str((np.diff(losses) < 0).all()), *scores)


if __name__ == "__main__":
    main()
