"""Your own Keras model, with a hierarchical softmax in place of Dense and softmax.

python examples/lstm_language_model.py text.txt
"""

import sys

import keras
import numpy as np

import keras_w2v as w2v

corpus = w2v.Corpus(sys.argv[1])
vocabulary, steps = corpus.vocabulary, 16

# The store has -1 after each sentence. As a target it does not count. As an input it gets row 0.
ids = corpus.ids[: len(corpus.ids) // (steps + 1) * (steps + 1)].reshape(-1, steps + 1)
before, after = ids[:, :-1] + 1, ids[:, 1:]

words, targets = keras.Input((None,), dtype="int32"), keras.Input((None,), dtype="int32")
hidden = keras.layers.Embedding(len(vocabulary) + 1, 64)(words)
hidden = keras.layers.LSTM(64, return_sequences=True)(hidden)
softmax = w2v.layers.HierarchicalSoftmax(vocabulary.counts)

model = keras.Model([words, targets], softmax(hidden, targets))
model.compile(keras.optimizers.Adam(0.01))  # no loss=: the layer adds its own
history = model.fit([before, after], epochs=3, batch_size=64, validation_split=0.1, verbose=2)
print(f"Held-out perplexity: {np.exp(history.history['val_loss'][-1]):.0f}")

prompt = vocabulary.words[:1]
state = keras.Model(words, hidden)(vocabulary.encode(prompt)[None] + 1)[:, -1]
_, best = softmax.top_k(state, k=5)
print("After", *prompt, "comes:", *vocabulary.decode(keras.ops.convert_to_numpy(best)))
