"""Worker processes of one thread each on this machine, under `MultiWorkerMirroredStrategy`.

    python benchmarks/workers.py corpus.txt

Two workers should be 1.6x as fast as one, within 1.5 points of its accuracy, with equal weights.
"""

import zlib

import harness


def work(options, size):
    from keras_w2v.engines.cluster import Cluster

    sizes, summed = [], Cluster.sum

    def counting(cluster, values, roughly=False):
        sizes.append(values.nbytes // (1 + roughly))
        return summed(cluster, values, roughly)

    Cluster.sum = counting
    corpus = harness.read_corpus(options.corpus)
    harness.compile_kernel(100)  # which also lets the workers start together
    sizes.clear()
    settings = {"threads": 1, "epochs": options.epochs, **harness.mode_options(options.mode)}
    seconds, model = harness.train_ours(corpus, **settings)
    digest = zlib.crc32(b"".join(table.tobytes() for table in model.get_weights()))
    megabytes = (size > 1) * sum(sizes) / corpus.num_tokens / options.epochs
    return seconds, harness.scores(model.word_vectors())[0], megabytes, digest


def main():
    defaults = {"workers": [1, 2, 4], "mode": "skipgram-hs", "epochs": 5}
    options = harness.make_parser(__doc__, "corpus", **defaults).parse_args()
    harness.print_row("workers", "seconds", "analogies %", "MB per M words", "equal weights")
    for size in options.workers:
        results = harness.on_workers(size, work, options, size)
        are_equal = len({digest for *_, digest in results}) == 1
        harness.print_row(str(size), *(f"{each:.1f}" for each in results[0][:3]), str(are_equal))


if __name__ == "__main__":
    main()
