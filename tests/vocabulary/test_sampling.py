import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from keras_w2v.vocabulary.sampling import NoiseTable, keep_probabilities


@given(
    st.lists(st.integers(0, 10**6) | st.integers(0, 3), min_size=2, max_size=60).filter(any),
    st.sampled_from([0.75, 0, 1, -0.5]),
)
def test_the_alias_table_holds_the_noise_distribution(counts, exponent):
    table = NoiseTable(counts, exponent)
    held = table.accept.astype(float)
    np.add.at(held, table.alias, 1 - table.accept.astype(float))
    expected = np.array([count**exponent if count else 0 for count in counts], float)
    np.testing.assert_allclose(held / len(counts), expected / expected.sum(), atol=1e-6)


def test_subsampling_follows_word2vecs_formula():
    keep = keep_probabilities(np.array([900, 99, 1]), 0.009)
    np.testing.assert_allclose(keep, [0.1 + 0.01, (1 / 11) ** 0.5 + 1 / 11, 1], rtol=1e-6)
    assert keep_probabilities(np.array([900, 1]), 0).tolist() == [1, 1]
