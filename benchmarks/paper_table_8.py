"""Table 8 of Mikolov et al. (2013): relations completed from one example pair, right or wrong.

python benchmarks/paper_table_8.py corpus.txt
"""

import harness

RELATIONS = {
    ("france", "paris"): ["italy", "japan", "florida"],
    ("big", "bigger"): ["small", "cold", "quick"],
    ("miami", "florida"): ["baltimore", "dallas", "kona"],
    ("einstein", "scientist"): ["messi", "mozart", "picasso"],
    ("sarkozy", "france"): ["berlusconi", "merkel", "koizumi"],
    ("copper", "cu"): ["zinc", "gold", "uranium"],
    ("berlusconi", "silvio"): ["sarkozy", "putin", "obama"],
    ("microsoft", "windows"): ["google", "ibm", "apple"],
    ("microsoft", "ballmer"): ["google", "ibm", "apple"],
    ("japan", "sushi"): ["germany", "france", "usa"],
}


def main():
    options = harness.make_parser(__doc__, "corpus", dim=300, epochs=3).parse_args()
    corpus = harness.read_corpus(options.corpus)
    _, model = harness.train_ours(corpus, embedding_dim=options.dim, epochs=options.epochs)
    vectors = model.word_vectors()
    for (a, b), others in RELATIONS.items():
        answers = [
            vectors.analogy(a, b, c, k=1)[0][0]
            if all(map(vectors.__contains__, (a, b, c)))
            else "?"
            for c in others
        ]
        print(
            f"{a} : {b}", *(f"{c} : {d}" for c, d in zip(others, answers, strict=True)), sep=" | "
        )


if __name__ == "__main__":
    main()
