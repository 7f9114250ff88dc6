"""Reading and training on corpora of unusual size and shape.

    python benchmarks/scale.py corpus.txt

Reading should take linear time, and memory that grows only with the vocabulary. Three-word lines
and a single line should train at half the usual speed or more. Mapped pages are not counted.
"""

import tempfile
import threading
from pathlib import Path

import harness
import psutil


def measure(paths, min_count):
    import keras_w2v as w2v

    peak, done, process = [0], threading.Event(), psutil.Process()

    def watch():
        while not done.wait(0.05):
            memory = process.memory_info()
            peak.append(memory.rss - memory.shared)

    threading.Thread(target=watch).start()
    reading, corpus = harness.timed(w2v.Corpus, paths, min_count=min_count, progress=False)
    done.set()
    harness.compile_kernel(100)
    training, _ = harness.train_ours(corpus, model="cbow", subsample=1e-3, epochs=1)
    return corpus.num_tokens / 1e6, reading, max(peak) / 1e6, corpus.num_tokens / training / 1e6


def main():
    path = Path(harness.make_parser(__doc__, "corpus").parse_args().corpus)
    words = path.read_text(encoding="utf-8").split()
    shapes = {
        "three-word lines": (" ".join(words[at : at + 3]) + "\n" for at in range(0, len(words), 3)),
        "one line": (word + " " for word in words),
        "5M distinct tokens": (f"a{n} b{n}\n" for n in range(2_500_000)),
    }
    harness.print_row("corpus", "M tokens", "read s", "read MB", "CBOW M words/s")
    with tempfile.TemporaryDirectory() as folder:
        cases = {"as it is": [path], "ten times over": [path] * 10}
        for name, parts in shapes.items():
            cases[name] = [Path(folder, name)]
            with cases[name][0].open("w", encoding="utf-8") as file:
                file.writelines(parts)
        for name, paths in cases.items():
            figures = harness.in_new_process(measure, paths, 1 if "distinct" in name else 5)
            harness.print_row(name, *(f"{figure:.1f}" for figure in figures))


if __name__ == "__main__":
    main()
