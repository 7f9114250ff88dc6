"""Latent semantic analysis: word vectors from a truncated SVD of sparse counts."""

import numpy as np
from scipy.sparse import coo_array, csr_array
from sklearn.utils.extmath import randomized_svd

from keras_w2v.arguments import check_choice, check_integer
from keras_w2v.corpus.corpus import Corpus, check_corpus
from keras_w2v.corpus.store import GAP, slices
from keras_w2v.vectors import WordVectors

WEIGHTINGS = ("tfidf", "counts", "ppmi")
_LONGEST_DOCUMENT = 2000  # tokens, so that a corpus of one line still has many documents
_CONTEXT_EXPONENT = 0.75  # Levy, Goldberg and Dagan (2015) smooth the contexts' counts so
_SLICE = 1 << 22


def _count(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return coo_array((np.ones(len(rows), np.float32), (rows, columns)), shape).tocsr()


def _term_document(corpus: Corpus) -> csr_array:
    edges = np.concatenate(
        [[0], *(np.flatnonzero(part == GAP) + at + 1 for at, part in slices(corpus.ids))]
    )
    long = np.flatnonzero(np.diff(edges) > _LONGEST_DOCUMENT)
    cuts = [np.arange(edges[at], edges[at + 1] - 1, _LONGEST_DOCUMENT) for at in long]
    edges = np.unique(np.concatenate([edges, *cuts]))
    size = len(corpus.vocabulary)
    ones, columns = np.ones(len(corpus.ids), np.float32), np.where(corpus.ids < 0, size, corpus.ids)
    documents = csr_array((ones, columns, edges), (len(edges) - 1, size + 1))
    documents.sum_duplicates()
    return documents.T.tocsr()[:size]


def _tfidf(counts: csr_array) -> csr_array:
    """(1 + ln count) * ln((1 + documents) / documents with the word), each document at length 1."""
    having = np.diff(counts.indptr)
    rarity = np.log((1 + counts.shape[1]) / np.maximum(having, 1)).astype(np.float32)
    counts.data = (1 + np.log(counts.data)) * np.repeat(rarity, having)
    counts.data /= np.sqrt(np.bincount(counts.indices, counts.data**2))[counts.indices]
    return counts


def _cooccurrence(corpus: Corpus, window: int) -> csr_array:
    shape = (len(corpus.vocabulary),) * 2
    counts = csr_array(shape, dtype=np.float32)
    for start in range(0, len(corpus.ids), _SLICE):
        length = min(_SLICE, len(corpus.ids) - start)
        ids = np.pad(corpus.ids[start : start + length + window], (0, window), constant_values=GAP)
        is_inside = ids[:length] != GAP
        for offset in range(1, window + 1):
            later = ids[offset : offset + length]
            is_inside &= later != GAP
            counts += _count(ids[:length][is_inside], later[is_inside], shape)
    return counts + counts.T


def _ppmi(counts: csr_array) -> csr_array:
    """max(0, ln(p(word, context) / (p(word) p(context))))."""
    totals = counts.sum(axis=1)
    contexts = totals**_CONTEXT_EXPONENT / np.sum(totals**_CONTEXT_EXPONENT)
    counts.data /= np.repeat(totals, np.diff(counts.indptr)) * contexts[counts.indices]
    counts.data = np.log(np.maximum(counts.data, 1))
    counts.eliminate_zeros()
    return counts


def lsa(
    corpus: Corpus,
    *,
    embedding_dim: int = 100,
    weighting: str = "tfidf",
    window: int = 5,
    seed: int = 0,
) -> WordVectors:
    """The vectors U sqrt(S) of the truncated SVD U S V' of a matrix with a row for each word.

    Args:
        weighting: `"tfidf"` and `"counts"` take each line as a document. `"ppmi"` takes the words
            within `window` of one another, and is much better at analogies.
    """
    check_corpus(corpus).check_has_neighbours()
    check_integer("embedding_dim", embedding_dim)
    if check_choice("weighting", weighting, WEIGHTINGS) == "ppmi":
        matrix = _ppmi(_cooccurrence(corpus, check_integer("window", window, 1, 1000)))
    else:
        matrix = _tfidf(_term_document(corpus)) if weighting == "tfidf" else _term_document(corpus)
    if embedding_dim > min(matrix.shape):
        raise ValueError(
            f"embedding_dim={embedding_dim} is more than a matrix of {matrix.shape[0]:,} words by "
            f"{matrix.shape[1]:,} documents or contexts has. Lower it, or supply more text."
        )
    left, sizes, _ = randomized_svd(
        matrix, embedding_dim, n_oversamples=20, n_iter=5, random_state=seed
    )
    return WordVectors(
        corpus.vocabulary.words, left * np.sqrt(sizes), tokenizer=corpus.vocabulary.tokenizer
    )
