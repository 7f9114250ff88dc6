"""item2vec: products that share baskets get near vectors. The baskets here are simulated."""

import numpy as np

import keras_w2v as w2v

# Each basket keeps to one of 20 aisles. Product 712 is product 12 of aisle 7.
generator = np.random.default_rng(0)
baskets = [
    100 * aisle + generator.choice(30, generator.integers(2, 9), replace=False)
    for aisle in generator.integers(0, 20, 20_000)
]

corpus = w2v.Corpus(baskets)
model = w2v.SkipGram(
    corpus.vocabulary,
    embedding_dim=20,
    window=10,
    shrink_windows=False,  # a basket has no order, so all its items weigh the same
    output_layer="negative_sampling",
    noise_exponent=0.0,  # worth tuning on item data, down to negative values
    seed=0,
)
model.fit(corpus.dataset(), epochs=5, verbose=0)

vectors = model.word_vectors()
print("Bought with 712:", *(item for item, _ in vectors.most_similar(712, k=5)))
print("For the basket 0, 5, 9:", *(item for item, _ in vectors.most_similar([0, 5, 9], k=5)))
