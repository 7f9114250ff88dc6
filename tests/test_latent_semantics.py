import numpy as np
import pytest

import keras_w2v as w2v
from tests.support import topic_purity


@pytest.mark.parametrize("weighting", ["tfidf", "counts", "ppmi"])
def test_finds_the_topics(weighting, topics):
    assert topic_purity(w2v.lsa(topics, embedding_dim=4, weighting=weighting)) == 1


def test_counts_give_the_svd_of_the_term_document_matrix():
    corpus = w2v.Corpus(["a a b", "a c", "b a"], min_count=1)
    left, sizes, _ = np.linalg.svd([[2, 1, 1], [1, 0, 1], [0, 1, 0]])
    found = w2v.lsa(corpus, embedding_dim=2, weighting="counts").matrix
    np.testing.assert_allclose(np.abs(found), np.abs(left * np.sqrt(sizes))[:, :2], atol=1e-5)


def test_too_many_dimensions_are_refused(topics):
    with pytest.raises(ValueError, match="embedding_dim=100 is more than"):
        w2v.lsa(topics)
