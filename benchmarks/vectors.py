"""Loading, querying and scoring vectors, beside gensim.

python benchmarks/vectors.py
"""

import tempfile
from pathlib import Path

import harness
import numpy as np
from gensim.models import KeyedVectors

import keras_w2v as w2v


def main():
    options = harness.make_parser(__doc__, words=10**6, dim=300, repeats=3).parse_args()

    def race(name, ours, theirs, target):
        times = harness.median_seconds(ours, theirs, repeats=options.repeats)
        harness.print_race(name, *times, target)

    questions = harness.gensim_data("questions-words.txt")
    words = sorted(set(questions.read_text().lower().split()))
    words += [f"word{n}" for n in range(options.words - len(words))]
    matrix = np.random.default_rng(0).standard_normal((len(words), options.dim), np.float32)
    ours, theirs = w2v.WordVectors(words, matrix), KeyedVectors(options.dim)
    theirs.add_vectors(words, matrix)
    theirs.fill_norms()

    harness.print_row("seconds", "keras_w2v", "gensim", "ratio (target)")
    race("one query", lambda: ours.most_similar("paris"), lambda: theirs.most_similar("paris"), 1)
    race(
        "1,000 queries",
        lambda: ours.most_similar_batch(words[:1000]),
        lambda: [theirs.most_similar(word) for word in words[:1000]],
        10,
    )
    race(
        "analogies",
        lambda: w2v.evaluate_analogies(ours, questions),
        lambda: theirs.evaluate_word_analogies(str(questions), restrict_vocab=30_000),
        10,
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, target in (("vectors.bin", 2), ("vectors.txt", 3)):
            ours.save(path := Path(folder, name))
            race(
                f"load {name}",
                lambda path=path: w2v.WordVectors.load(path),
                lambda path=path: KeyedVectors.load_word2vec_format(
                    path, binary=path.suffix == ".bin"
                ),
                target,
            )
        alone = {
            "save .w2v": lambda: ours.save(Path(folder, "vectors.w2v")),
            "load .w2v": lambda: w2v.WordVectors.load(Path(folder, "vectors.w2v")),
            "export_projector": lambda: w2v.export_projector(ours, Path(folder, "projector")),
            "export_saved_model": lambda: w2v.export_saved_model(ours, Path(folder, "serving")),
        }
        for name, call in alone.items():
            harness.print_row(name, f"{harness.timed(call)[0]:.3f}")


if __name__ == "__main__":
    main()
