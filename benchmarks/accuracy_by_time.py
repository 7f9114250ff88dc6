"""Plots analogy accuracy against training time for keras_w2v, gensim and fastText.

    python benchmarks/accuracy_by_time.py corpus.txt plot.png

It needs the `fasttext` command, and takes its time from a run's start to its last epoch's end,
less that of a run with no epochs. The three one-epoch runs with subwords have the same settings:
ours should be 5x as fast as the faster peer. The recipe "best" should reach 55%, and 29% on the
semantic questions, in the time of gensim's default run.
"""

import subprocess
import tempfile
from pathlib import Path

import harness
from matplotlib import pyplot

import keras_w2v as w2v
from keras_w2v.models.one_call import RECIPES

SUBWORDS = {"subwords": (3, 6), "subsample": 1e-4, "learning_rate": 0.05}  # fastText's defaults
OURS = {
    "CBOW, 1 epoch": {**harness.mode_options("cbow-ns"), "epochs": 1},
    "CBOW": harness.mode_options("cbow-ns"),
    "skip-gram": harness.mode_options("skipgram-ns"),
    "subwords, 1 epoch": {**harness.mode_options("skipgram-ns"), **SUBWORDS, "epochs": 1},
    "CBOW, subwords": {**harness.mode_options("cbow-ns"), "subwords": (3, 6)},
    "best": {"recipe": "best"},
}
GENSIM = {
    "CBOW (default)": {"mode": "cbow-ns"},
    "skip-gram": {"mode": "skipgram-ns"},
    "subwords, 1 epoch": {
        "mode": "skipgram-ns",
        "kind": "FastText",
        "sample": 1e-4,
        "alpha": 0.05,
        "epochs": 1,
    },
}


def train_fasttext(path):
    with tempfile.TemporaryDirectory() as folder:
        command = ["fasttext", "skipgram", "-input", path, "-output", f"{folder}/model"]
        command += ["-thread", "2", "-verbose", "0", "-epoch"]
        idle, busy = (harness.timed(subprocess.run, [*command, n], check=True)[0] for n in "01")
        return busy - idle, w2v.WordVectors.load(Path(folder, "model.vec"))


def runs(path):
    corpus = harness.read_corpus(path)
    for dim in {100, RECIPES["best"]["embedding_dim"]}:
        harness.compile_kernel(dim)
    for name, options in OURS.items():
        seconds, model = harness.train_ours(corpus, threads=2, **options)
        yield "keras_w2v", name, seconds, model.word_vectors()
    for name, options in GENSIM.items():
        yield "gensim", name, *harness.train_gensim(path, **options)[1:]
    yield "fastText", "subwords, 1 epoch", *train_fasttext(path)


def main():
    options = harness.make_parser(__doc__, "corpus", "plot").parse_args()
    harness.print_row("library", "run", "seconds", *harness.SCORES)
    figure, axes = pyplot.subplots(figsize=(7, 4), layout="constrained")
    points = {}
    for library, name, seconds, vectors in runs(options.corpus):
        scores = harness.scores(vectors)
        harness.print_row(library, name, f"{seconds:.1f}", *harness.score_cells(scores))
        points.setdefault(library, []).append((seconds, scores[0]))
        label = name.replace(", ", ",\n")
        axes.annotate(
            label, points[library][-1], (0, 6), textcoords="offset points", size=8, ha="center"
        )
    for library, each in points.items():
        axes.scatter(*zip(*each, strict=True), label=library)
    axes.set(xscale="log", xlabel="seconds of training", ylabel="analogy accuracy, %")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(0.12)
    axes.legend(loc="lower right")
    figure.savefig(options.plot, dpi=120)


if __name__ == "__main__":
    main()
