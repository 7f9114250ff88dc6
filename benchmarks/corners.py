"""One epoch beside gensim at settings that nobody tuned for. No case should be under 4x.

    python benchmarks/corners.py corpus.txt

The cases use the corpus's first `--tokens` tokens, and a made-up text of a million distinct words.
"""

import tempfile
from pathlib import Path

import harness
import numpy as np

CASES = {
    "usual": {},
    **{f"dim-{dim}": {"dim": dim} for dim in (25, 50, 128, 300, 1000)},
    **{f"window-{window}": {"window": window} for window in (2, 15)},
    "negatives-15": {"negatives": 15},
    "million-words": {},
}


def write_million_words(path):
    generator, size = np.random.default_rng(0), 10**6
    zipf = np.exp(generator.uniform(0, np.log(size), 5 * size)).astype(int)
    ids = generator.permutation(np.concatenate([np.repeat(np.arange(size), 5), zipf]))
    np.savetxt(path, ids.reshape(-1, 100), "w%d")


def ratio(path, corpus, mode, repeats, dim=100, window=5, negatives=5):
    """gensim's median time over ours."""
    settings = {"embedding_dim": dim, "negatives": negatives, "subsample": 1e-3, "threads": 2}
    shared = {"epochs": 1, "window": window}
    times = [
        (
            harness.train_ours(corpus, **harness.mode_options(mode), **settings, **shared)[0],
            harness.train_gensim(path, mode, vector_size=dim, negative=negatives, **shared)[1],
        )
        for _ in range(repeats)
    ]
    ours, theirs = np.median(times, axis=0)
    return theirs / ours


def main():
    defaults = {"cases": list(CASES), "modes": harness.MODES, "tokens": 5_000_000, "repeats": 3}
    options = harness.make_parser(__doc__, "corpus", **defaults).parse_args()
    harness.print_row("times gensim's speed", *options.modes)
    with tempfile.TemporaryDirectory() as folder:
        usual, large = Path(folder, "usual.txt"), Path(folder, "large.txt")
        usual.write_text("".join(harness.first_lines(options.corpus, options.tokens)), "utf-8")
        for case in options.cases:
            path = large if case == "million-words" else usual
            if path == large:
                write_million_words(path)
            corpus = harness.read_corpus(path)
            harness.compile_kernel(CASES[case].get("dim", 100))
            cells = [
                "-"
                if "negatives" in CASES[case] and mode.endswith("hs")
                else f"{ratio(path, corpus, mode, options.repeats, **CASES[case]):.1f}x"
                for mode in options.modes
            ]
            harness.print_row(case, *cells)


if __name__ == "__main__":
    main()
