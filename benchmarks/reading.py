"""Reading a corpus and finding its phrases, beside gensim.

python benchmarks/reading.py corpus.txt --phrase-questions questions-phrases.txt
"""

import harness
from gensim.models import Phrases, Word2Vec
from gensim.models.word2vec import LineSentence

import keras_w2v as w2v


def gensim_phrases(path):
    phrases = Phrases(LineSentence(path), threshold=100).freeze()
    for _ in phrases[LineSentence(path)]:
        pass


def main():
    options = harness.make_parser(__doc__, "corpus", repeats=3, phrase_questions=None).parse_args()
    path = options.corpus
    reading, counting, joining, theirs = harness.median_seconds(
        lambda: w2v.Corpus(path, progress=False),
        lambda: Word2Vec(vector_size=1).build_vocab(corpus_file=path),
        lambda: w2v.Corpus(path, phrases=1, progress=False),
        lambda: gensim_phrases(path),
        repeats=options.repeats,
    )
    harness.print_row("seconds", "keras_w2v", "gensim", "ratio (target)")
    harness.print_race("Corpus and build_vocab", reading, counting, 3)
    harness.print_race("reading, phrases and joining", joining, theirs, 10)
    if options.phrase_questions:
        corpus = w2v.Corpus(path, phrases=2, phrase_threshold=30, progress=False)
        _, model = harness.train_ours(corpus, epochs=5)
        vectors = model.word_vectors()
        print(w2v.evaluate_analogies(vectors, options.phrase_questions, max_vocabulary=None))


if __name__ == "__main__":
    main()
