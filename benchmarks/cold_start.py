"""The commands from a cold start, and the kernel's compilation.

    python benchmarks/cold_start.py corpus.txt

A whole `train` should be 6x as fast as gensim's reading and training, which training.py reports.
`similar` should take under 1 s, the first compilation under 6 s and a cached one under 0.5 s.
"""

import importlib
import os
import subprocess
import sys
import tempfile

import harness


def first_step_seconds():
    import keras_w2v as w2v

    importlib.import_module("keras_w2v.engines.native.engine")  # importing is not compiling
    model = w2v.CBOW(w2v.Vocabulary(["a", "b"], [1, 1]))
    return harness.timed(model.train_on_batch, [0], [1])[0]


def main():
    corpus = harness.make_parser(__doc__, "corpus").parse_args().corpus
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NUMBA_CACHE_DIR"] = folder
        for name in ("first step, compiling", "first step, cached"):
            harness.print_row(name, f"{harness.in_new_process(first_step_seconds):.2f} s")
        vectors, questions = f"{folder}/vectors.w2v", harness.gensim_data("questions-words.txt")
        commands = {
            "train": [corpus, "--subsample", "1e-3", "--output", vectors],
            "similar": [vectors, "france"],
            "analogy": [vectors, "big", "biggest", "small"],
            "evaluate": [vectors, "--analogies", questions],
            "export --projector": [f"{folder}/logs", vectors],
            "export --saved-model": [f"{folder}/serving", vectors],
        }
        for name, arguments in commands.items():
            command = [sys.executable, "-m", "keras_w2v", *name.split(), *arguments]
            seconds, _ = harness.timed(subprocess.run, command, check=True, capture_output=True)
            harness.print_row(name, f"{seconds:.2f} s")


if __name__ == "__main__":
    main()
