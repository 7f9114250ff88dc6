"""Korean, in which particles and endings give each stem many forms. Subwords tie them together.

python examples/korean.py korean.txt 서울 대학교 축구
"""

import sys

import keras_w2v as w2v

path, *words = sys.argv[1:]
corpus = w2v.Corpus(path)
print(corpus)
model = w2v.SkipGram(corpus.vocabulary, output_layer="negative_sampling", subwords=(3, 6), seed=0)
model.fit(corpus.dataset(), epochs=5, verbose=2)

vectors = model.word_vectors()
for word in words:  # these need not occur in the text
    print(f"{word}:", *(near for near, _ in vectors.most_similar(word, k=8)))
