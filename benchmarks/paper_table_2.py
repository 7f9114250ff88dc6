"""Table 2 of Mikolov et al. (2013): CBOW's accuracy by dimension and by the amount of text.

    python benchmarks/paper_table_2.py corpus.txt plot.png

The corpus needs 49M words. The settings are the paper's: hierarchical softmax, four words on each
side, three epochs from a rate of 0.025, and questions within the 30,000 most frequent words.
"""

import harness
from matplotlib import pyplot

DIMENSIONS = [50, 100, 300, 600]
PAPER = {24: [13.4, 19.4, 23.2, 24.0], 49: [15.7, 23.1, 29.2, 30.1]}  # by millions of words
SETTINGS = {"model": "cbow", "window": 4, "epochs": 3, "learning_rate": 0.025, "subsample": 0}


def main():
    options = harness.make_parser(__doc__, "corpus", "plot").parse_args()
    figure, axes = pyplot.subplots(figsize=(6, 3.6), layout="constrained")
    harness.print_row("words, dimension", "accuracy %", "paper %", "seconds")
    for millions, published in PAPER.items():
        corpus, found = harness.read_corpus(options.corpus, millions * 10**6), []
        for dim, theirs in zip(DIMENSIONS, published, strict=True):
            seconds, model = harness.train_ours(corpus, embedding_dim=dim, **SETTINGS)
            found.append(harness.scores(model.word_vectors())[0])
            harness.print_row(f"{millions}M, {dim}", f"{found[-1]:.1f}", theirs, f"{seconds:.0f}")
        (line,) = axes.plot(DIMENSIONS, found, "o-", label=f"{millions}M words, keras_w2v")
        axes.plot(DIMENSIONS, published, "x:", color=line.get_color(), label=f"{millions}M, paper")
    axes.set(xlabel="dimensions", ylabel="analogy accuracy, %", xticks=DIMENSIONS)
    axes.legend()
    figure.savefig(options.plot, dpi=120)


if __name__ == "__main__":
    main()
