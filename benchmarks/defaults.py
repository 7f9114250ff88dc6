"""The scores of the default settings, with only the model and the output layer named.

    python benchmarks/defaults.py corpus.txt

On 17M words of Wikipedia each mode should beat gensim's defaults, which training.py reports, with
41% or more under negative sampling. `--gensim yes` trains gensim here too.
"""

import harness


def main():
    parser = harness.make_parser(__doc__, "corpus", modes=harness.MODES, gensim="no")
    options = parser.parse_args()
    corpus = harness.read_corpus(options.corpus)
    harness.compile_kernel(100)
    harness.print_row("mode", "seconds", *harness.SCORES)
    for mode in options.modes:
        seconds, model = harness.train_ours(corpus, **harness.mode_options(mode))
        runs = {mode: (seconds, model.word_vectors())}
        if options.gensim == "yes":
            runs["  gensim"] = harness.train_gensim(options.corpus, mode)[1:]
        for name, (seconds, vectors) in runs.items():
            harness.print_row(name, f"{seconds:.1f}", *harness.score_cells(harness.scores(vectors)))


if __name__ == "__main__":
    main()
