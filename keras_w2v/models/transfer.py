"""Carrying trained weights into a model with another vocabulary."""

import keras
import numpy as np
from keras import ops

from keras_w2v.evaluation.lookup import CaselessRows
from keras_w2v.layers import ContextEmbedding, HierarchicalSoftmax, OutputLayer, SubwordEmbedding
from keras_w2v.vectors import WordVectors
from keras_w2v.vectors.word_vectors import check_vectors
from keras_w2v.vocabulary import Vocabulary


def _values(variable: keras.Variable) -> np.ndarray:
    return np.array(ops.convert_to_numpy(variable))


def _set_rows(variable: keras.Variable, ids: np.ndarray, rows: np.ndarray) -> None:
    table = _values(variable)
    table[ids] = rows
    variable.assign(table)


def matching_rows(
    vectors: WordVectors, vocabulary: Vocabulary, dim: int
) -> tuple[np.ndarray, np.ndarray]:
    """The ids of the words that `vectors` knows, and their vectors."""
    if check_vectors(vectors).embedding_dim != dim:
        raise ValueError(
            f"The vectors have {vectors.embedding_dim} dimensions and the model has {dim}. Make "
            f"the model with embedding_dim={vectors.embedding_dim}."
        )
    rows = np.fromiter(map(vectors.find, vocabulary.words), np.int64)
    if vocabulary.tokenizer == "words":  # cased vectors may know "Paris" and not "paris"
        caseless = CaselessRows(vectors, None)
        rows[rows < 0] = [
            caseless.find(str(vocabulary.words[at])) for at in np.flatnonzero(rows < 0)
        ]
    ids = np.flatnonzero(rows >= 0)
    if not len(ids):
        raise ValueError("The vectors share no word with the vocabulary. Check the tokenizer.")
    return ids, vectors.matrix[rows[ids]] + np.float32(0)  # adding a zero change would flip -0.0


def set_word_vectors(embedding: ContextEmbedding, ids: np.ndarray, vectors: np.ndarray) -> None:
    """Sets the words' own rows so that the words have these vectors."""
    if isinstance(embedding, SubwordEmbedding):
        missing = (vectors - embedding.word_matrix()[ids]) * (1 + embedding.ngram_counts[ids, None])
        vectors = _values(embedding.embeddings)[ids] + missing
    _set_rows(embedding.embeddings, ids, vectors)


def new_ids(old: Vocabulary, new: Vocabulary) -> np.ndarray:
    """Each old word's id in a vocabulary that must hold them all."""
    remedy = "Pass the vocabulary of Corpus(text, vocabulary=model.vocabulary, grow=True)."
    if not isinstance(new, Vocabulary):
        raise TypeError(f"vocabulary={new!r:.60} is no Vocabulary. {remedy}")
    ids = new.exact_rows(old.words)
    if (ids < 0).any():
        lost = old.words[ids.argmin()]
        raise ValueError(
            f"The vocabulary lacks some of the model's words, such as {lost!r}. {remedy}"
        )
    return ids


def copy_layer(old: keras.layers.Layer, new: keras.layers.Layer, ids: np.ndarray) -> None:
    """Gives `new` what `old` has learnt. `ids` are the old words' new ids."""
    if isinstance(old, ContextEmbedding):
        _set_rows(new.embeddings, ids, _values(old.embeddings))
        if isinstance(old, SubwordEmbedding):
            rows = new.index.rows_of_buckets[old.index.buckets]
            _set_rows(new.ngram_embeddings, rows, _values(old.ngram_embeddings))
    elif isinstance(old, HierarchicalSoftmax):
        new.kernel.assign(_tree_weights(old, new, ids))
    elif isinstance(old, OutputLayer):
        _set_rows(new.kernel, ids, _values(old.kernel))
    else:
        new.set_weights(old.get_weights())
    new.trainable = old.trainable


def _tree_weights(
    old: HierarchicalSoftmax, new: HierarchicalSoftmax, ids: np.ndarray
) -> np.ndarray:
    """Weights for a new tree that rank the old words as the old tree did, to first order.

    New counts give another tree, whose nodes ask other questions, so rows cannot be copied. But a
    word's log-probability has a slope in the hidden vector, the sum along its path. A new node
    takes the difference between the mean slopes of the old words on its two sides. For an unchanged
    tree this gives back the old weights exactly.
    """
    masses = old.tree.branch_sums(old.counts + 1)
    others = masses[:, ::-1] / masses.sum(axis=1, keepdims=True)
    factors = (others * [-1, 1]).astype(np.float32)
    slopes = old.tree.path_sums(factors[..., None] * _values(old.kernel)[:, None])

    counts = np.zeros(new.vocabulary_size, np.float32)
    weighted = np.zeros((new.vocabulary_size, slopes.shape[1]), np.float32)
    counts[ids] = old.counts + 1
    weighted[ids] = slopes * counts[ids, None]
    masses = new.tree.branch_sums(counts)[..., None]
    means = new.tree.branch_sums(weighted) / np.maximum(masses, 1)
    return (means[:, 1] - means[:, 0]) * masses.all(axis=1)
