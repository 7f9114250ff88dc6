"""Table 3 of Mikolov et al. (2013): five methods on the same words, at the same dimension.

    python benchmarks/paper_table_3.py corpus.txt held_out.txt plot.png

The cost is the paper's count of operations for one example. On the held-out text the two language
models should have a perplexity at least 40% below that of the words' frequencies alone.
"""

import harness
import numpy as np
from matplotlib import pyplot

import keras_w2v as w2v

WINDOW = 5


def runs(corpus, dim, epochs):
    """Each method's name, cost, seconds, and vectors or model."""
    depth = np.log2(len(corpus.vocabulary))
    for weighting in ("tfidf", "ppmi"):
        yield (
            f"LSA, {weighting}",
            None,
            *harness.timed(w2v.lsa, corpus, embedding_dim=dim, weighting=weighting),
        )
    costs = {
        "rnnlm": dim * dim + dim * depth,
        "nnlm": WINDOW * dim + WINDOW * dim * dim + dim * depth,
        "cbow": 2 * WINDOW * dim + dim * depth,
        "skipgram": WINDOW * (dim + dim * depth),
    }
    for name, cost in costs.items():
        yield name, cost, *harness.train_ours(corpus, model=name, embedding_dim=dim, epochs=epochs)


def main():
    parser = harness.make_parser(__doc__, "corpus", "held_out", "plot", dim=100, epochs=3)
    options = parser.parse_args()
    corpus = harness.read_corpus(options.corpus)
    held_out = harness.read_corpus(options.held_out, 500_000, vocabulary=corpus.vocabulary)
    shares = corpus.vocabulary.counts / corpus.vocabulary.counts.sum()
    unigram = np.exp(-np.log(shares[held_out.ids[held_out.ids >= 0]]).mean())
    print(f"{corpus}\nUnigram perplexity: {unigram:.0f}")

    harness.print_row("method", "semantic %", "syntactic %", "seconds", "cost", "perplexity")
    found = {}
    for name, cost, seconds, made in runs(corpus, options.dim, options.epochs):
        vectors = made.word_vectors() if cost else made
        result = w2v.evaluate_analogies(vectors, harness.gensim_data("questions-words.txt"))
        found[name] = 100 * result.semantic, 100 * result.syntactic
        perplexity = f"{made.perplexity(held_out):.0f}" if hasattr(made, "perplexity") else "-"
        cells = [f"{figure:.1f}" for figure in (*found[name], seconds)]
        harness.print_row(name, *cells, f"{cost:,.0f}" if cost else "-", perplexity)

    figure, axes = pyplot.subplots(figsize=(6, 3.2), layout="constrained")
    columns = zip(("semantic", "syntactic"), zip(*found.values(), strict=True), strict=True)
    for width, (label, heights) in zip((-0.4, 0.4), columns, strict=True):
        axes.bar(list(found), heights, width, align="edge", label=label)
    axes.set(ylabel="analogy accuracy, %")
    axes.legend()
    figure.savefig(options.plot, dpi=120)


if __name__ == "__main__":
    main()
