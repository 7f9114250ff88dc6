"""What the exported SavedModel computes."""

import unicodedata

import numpy as np
import tensorflow as tf

from keras_w2v.export.spelling import Speller, Tensor, make_table
from keras_w2v.vectors import WordVectors
from keras_w2v.vectors.search import inverse_norms
from keras_w2v.vocabulary.subwords import LONGEST_WORD, hash_ngrams
from keras_w2v.vocabulary.tokenizer import normalize

FORMAT_VERSION = 1


def _stored(array: np.ndarray) -> tf.Variable:
    """A variable, because constants go into the graph's file, which cannot pass 2 GB."""
    return tf.Variable(array, trainable=False)


class ServingModule(tf.Module):
    """`served` maps each signature's name to its function."""

    def __init__(self, vectors: WordVectors) -> None:
        super().__init__()
        if (
            vectors.holds_integers
            and not -(2**63) <= min(vectors.words) <= max(vectors.words) < 2**63
        ):
            raise ValueError(
                "A SavedModel holds integer words up to 64 bits. Use strings for these."
            )
        kind = tf.int64 if vectors.holds_integers else tf.string
        self.format_version = _stored(np.array(FORMAT_VERSION))
        self.matrix, self.inverse_norms = (
            _stored(vectors.matrix),
            _stored(inverse_norms(vectors.matrix)),
        )
        self._words = _stored(tf.constant(vectors.words, kind))
        self._rows = make_table(self._words.value(), np.arange(len(vectors)), -1)
        self._speller = None if vectors.holds_integers else Speller(vectors.tokenizer)

        self._normal_rows = None
        if vectors.tokenizer == "words" and not vectors.holds_integers:
            normal = {
                unicodedata.normalize("NFD", word): row
                for row, word in enumerate(vectors.words)
                if normalize(word, "words") == word
            }
            if normal:
                self._normal_rows = make_table(list(normal), np.array(list(normal.values())), -1)

        self._sizes = None
        if vectors.ngrams is not None:
            index, rows = vectors.ngrams
            self._sizes, self._ngram_matrix = index.sizes, _stored(rows)
            self._ngram_rows = _stored(index.rows_of_buckets)

        words = tf.TensorSpec([None], kind, "words")
        self.lookup = tf.function(self._lookup, [words], autograph=False)
        self.nearest = tf.function(
            self._nearest, [words, tf.TensorSpec([], tf.int32, "k")], autograph=False
        )
        if self._speller is not None:
            texts = tf.TensorSpec([None], tf.string, "texts")
            self.embed_text = tf.function(self._embed_text, [texts], autograph=False)

    @property
    def served(self) -> dict[str, Tensor]:
        texts = {} if self._speller is None else {"embed_text": self.embed_text}
        return {"serving_default": self.lookup, "nearest": self.nearest, **texts}

    def _from_ngrams(self, spelled: Tensor) -> tuple[Tensor, Tensor]:
        assert self._sizes is not None
        codes = tf.strings.unicode_decode("<" + spelled + ">", "UTF-8")
        codes = tf.cast(codes.to_tensor(shape=[None, LONGEST_WORD]), tf.int64)
        buckets, is_real = (
            tf.concat(part, 1) for part in zip(*hash_ngrams(codes, self._sizes), strict=True)
        )
        rows = tf.gather(self._ngram_rows, buckets)
        is_used = is_real & (rows >= 0)
        vectors = tf.gather(self._ngram_matrix, rows[is_used])
        means = tf.math.unsorted_segment_mean(vectors, tf.where(is_used)[:, 0], tf.size(spelled))
        return means, tf.reduce_any(is_used, axis=1)

    def _find(self, words: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each word's row or -1, its vector or zeros, and whether it has a vector."""
        rows = self._rows.lookup(words)
        unknown = tf.where(rows < 0)  # spelling is slow, and most words are found as they are
        if self._speller is not None:
            spelled = self._speller.normalized(tf.gather_nd(words, unknown))
        if self._normal_rows is not None:
            rows = tf.tensor_scatter_nd_update(rows, unknown, self._normal_rows.lookup(spelled))
        is_known = rows >= 0
        vectors = tf.gather(self.matrix, tf.maximum(rows, 0))
        if self._sizes is None:
            return rows, tf.where(is_known[:, None], vectors, 0.0), is_known
        composed, has_ngrams = self._from_ngrams(spelled)
        composed = tf.tensor_scatter_nd_update(vectors, unknown, composed)
        has_vector = is_known | tf.tensor_scatter_nd_update(is_known, unknown, has_ngrams)
        return rows, tf.where(is_known[:, None], vectors, composed), has_vector

    def _lookup(self, words: Tensor) -> dict[str, Tensor]:
        rows, vectors, _ = self._find(words)
        return {"vectors": vectors, "known": rows >= 0}

    def _embed_text(self, texts: Tensor) -> dict[str, Tensor]:
        assert self._speller is not None
        tokens = self._speller.tokens(texts)
        _, vectors, has_vector = self._find(tokens.values)
        owners, size = tokens.value_rowids()[has_vector], tf.size(texts)
        return {
            "vectors": tf.math.unsorted_segment_mean(vectors[has_vector], owners, size),
            "counts": tf.math.unsorted_segment_sum(tf.ones_like(owners), owners, size),
        }

    def _nearest(self, words: Tensor, k: Tensor) -> dict[str, Tensor]:
        rows, vectors, has_vector = self._find(words)
        directions = tf.math.l2_normalize(vectors, axis=1, epsilon=1e-30)
        cosines = tf.matmul(directions, self.matrix, transpose_b=True) * self.inverse_norms
        is_itself = rows[:, None] == tf.range(self.matrix.shape[0], dtype=tf.int64)
        cosines, best = tf.math.top_k(
            tf.where(is_itself, -2.0, cosines), tf.minimum(k, self.matrix.shape[0] - 1)
        )
        found = tf.gather(self._words, best)
        return {
            "words": tf.where(has_vector[:, None], found, tf.zeros_like(found)),
            "cosines": cosines,
            "known": rows >= 0,
        }
