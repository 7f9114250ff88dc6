"""A skip-gram in two dimensions, in which fruit and animals part. Writes fruit_and_animals.png."""

import keras_w2v as w2v

fruit, animals = ["apple", "banana", "cherry", "mango"], ["cat", "dog", "horse", "rabbit"]
sentences = [
    "we eat ripe apple and sweet banana",
    "we eat ripe cherry and sweet mango",
    "sweet apple juice, ripe mango juice",
    "sweet cherry juice, ripe banana juice",
    "the hungry cat runs, the young dog sleeps",
    "the young horse runs, the hungry rabbit sleeps",
    "the hungry dog runs, the young cat sleeps",
    "the young rabbit runs, the hungry horse sleeps",
]
corpus = w2v.Corpus(sentences, min_count=1)
model = w2v.SkipGram(corpus.vocabulary, embedding_dim=2, window=2, seed=0)
model.fit(corpus.dataset(), epochs=100, verbose=0)

vectors = model.word_vectors()
for word in ("apple", "cat"):
    others = sorted(fruit + animals, key=lambda other: -vectors.similarity(word, other))
    print(f"Nearest to {word}:", *sorted(others[:4]))
vectors.plot(fruit + animals).figure.savefig("fruit_and_animals.png")
