import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from keras_w2v import Corpus


@given(st.lists(st.integers(2, 900), min_size=1, max_size=12), st.integers(40, 2000), st.booleans())
def test_each_token_is_in_one_block_beside_its_neighbours(lengths, block_size, shuffle):
    sentences = np.split(np.arange(sum(lengths)), np.cumsum(lengths)[:-1])
    starts = {int(sentence[0]) for sentence in sentences}
    seen = []
    for block in Corpus(sentences, min_count=1).blocks(block_size=block_size, shuffle=shuffle):
        assert block["tokens"].shape == (block_size,)
        around = np.concatenate(
            [block["before"][-1:], block["tokens"], block["after"][:1]]
        ).tolist()
        for left, token, right in zip(around, around[1:], around[2:], strict=False):
            if token >= 0:
                seen.append(token)
                assert left == (-1 if token in starts else token - 1)
                assert right == (-1 if token + 1 in {*starts, sum(lengths)} else token + 1)
    assert (sorted(seen) if shuffle else seen) == list(range(sum(lengths)))


def test_the_dataset_has_a_known_length_and_a_seeded_order(topics):
    def tokens(**options):
        dataset = topics.dataset(block_size=5000, **options)
        assert dataset.cardinality() == 6
        assert dataset.element_spec["tokens"].shape == (5000,)
        return np.concatenate([block["tokens"] for block in dataset])

    assert tokens().dtype == np.int32
    assert np.array_equal(tokens(shuffle=False)[:27_000], topics.ids)
    assert np.array_equal(tokens(seed=3), tokens(seed=3))
    assert not np.array_equal(tokens(seed=3), tokens(seed=4))
