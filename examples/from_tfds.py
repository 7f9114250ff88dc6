"""Vectors from a tensorflow-datasets set, which is downloaded on first use.

python examples/from_tfds.py imdb_reviews wonderful
"""

import sys

import keras_w2v as w2v

name, word = sys.argv[1:]
corpus = w2v.Corpus.from_tfds(name, split="train")
print(corpus)
model = w2v.SkipGram(corpus.vocabulary, seed=0)
model.fit(corpus.dataset(), epochs=5, verbose=2)
print(f"Nearest to {word}:", *(near for near, _ in model.word_vectors().most_similar(word, k=5)))
