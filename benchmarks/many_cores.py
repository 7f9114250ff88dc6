"""Whether many threads, or several workers, learn what one thread learns. For Linux.

    python benchmarks/many_cores.py corpus.txt

The threads share one core and take turns every 50 microseconds, so that all of them overlap. The
workers are processes under `MultiWorkerMirroredStrategy`. Each cell has the last epoch's loss,
against the mean of one thread's, and the analogy accuracy in %, as means over `--repeats` seeds.
The loss should be within 1%, and the accuracy within the range of one thread's `--seeds`.
"""

import itertools

import harness
import numpy as np
from interleaving import interleaved


def results(options, tokens, threads, seeds):
    """For each mode and seed, the last loss and the accuracy."""
    corpus, found = harness.read_corpus(options.corpus, tokens), []
    for mode, seed in itertools.product(options.modes, range(seeds)):
        settings = harness.mode_options(mode)
        model = harness.train_ours(corpus, **settings, threads=threads, seed=seed)[1]
        found.append([model.history.history["loss"][-1], harness.scores(model.word_vectors())[0]])
    return np.reshape(found, (len(options.modes), seeds, 2))


def main():
    defaults = {
        "tokens": [300_000, 1_000_000, 5_000_000],
        "modes": [*harness.MODES, "best"],  # the recipe "plain" is skipgram-hs
        "threads": [4, 16, 64],
        "workers": [2, 4],
        "seeds": 5,
        "repeats": 1,
    }
    options = harness.make_parser(__doc__, "corpus", **defaults).parse_args()
    options.threads, options.workers = (
        [*filter(None, n)] for n in (options.threads, options.workers)
    )
    names = [f"{n} threads" for n in options.threads] + [f"{n} workers" for n in options.workers]
    harness.print_row("", "one thread", *names)
    for tokens in options.tokens:
        alone, columns = results(options, tokens, 1, options.seeds), []
        with interleaved():
            columns += [results(options, tokens, n, options.repeats) for n in options.threads]
        for size in options.workers:
            columns.append(
                harness.on_workers(size, results, options, tokens, 1, options.repeats)[0]
            )
        for row, mode in enumerate(options.modes):
            losses, accuracies = alone[row].T
            means = [column[row].mean(axis=0) for column in columns]
            cells = [f"{loss / losses.mean() - 1:+.1%}, {accuracy:.1f}" for loss, accuracy in means]
            spread = f"{accuracies.min():.1f} to {accuracies.max():.1f}"
            harness.print_row(f"{tokens:,} {mode}", spread, *cells)


if __name__ == "__main__":
    main()
