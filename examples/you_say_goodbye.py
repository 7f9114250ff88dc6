"""The textbook CBOW: one sentence, a full softmax and Adam. Writes loss.png."""

import keras
from matplotlib import pyplot

import keras_w2v as w2v

corpus = w2v.Corpus(["You say goodbye and I say hello."], min_count=1)
contexts, targets = corpus.pairs(window=1)
decode = corpus.vocabulary.decode
for context, target in zip(contexts, targets, strict=True):
    print(decode(context[context >= 0]), "->", *decode(target))  # -1 pads the sentence's ends

model = w2v.CBOW(corpus.vocabulary, embedding_dim=5, window=1, output_layer="softmax", seed=0)
model.compile(keras.optimizers.Adam(0.05))
history = model.fit(contexts, targets, epochs=100, verbose=0)

((word, probability),) = model.predict_words(["you", "goodbye"], k=1)
print(f"you _ goodbye: {word} ({probability:.2f})")

pyplot.plot(history.history["loss"])
pyplot.gca().set(xlabel="epoch", ylabel="loss")
pyplot.savefig("loss.png")
