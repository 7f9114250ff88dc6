import heapq

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from keras_w2v.vocabulary.huffman import HuffmanTree

counts = st.lists(st.integers(0, 10**6) | st.integers(0, 3), min_size=2, max_size=80).filter(any)


def textbook_cost(weights):
    heap, cost = sorted(weights), 0
    while len(heap) > 1:
        merged = heapq.heappop(heap) + heapq.heappop(heap)
        heapq.heappush(heap, merged)
        cost += merged
    return cost


def test_a_tree_worked_by_hand():
    tree = HuffmanTree([4, 2, 1, 1])
    assert [tree.path(word) for word in range(4)] == [
        ([0], [1]),
        ([0, 1], [0, 1]),
        ([0, 1, 2], [0, 0, 0]),
        ([0, 1, 2], [0, 0, 1]),
    ]


@given(counts)
def test_codes_are_as_short_as_huffmans(counts):
    assert np.dot(HuffmanTree(counts).depths, counts) == textbook_cost(counts)


@given(counts)
def test_paths_form_one_full_binary_tree(counts):
    tree = HuffmanTree(counts)
    children = {}
    for word in range(len(counts)):
        nodes, turns = tree.path(word)
        assert nodes[0] == 0
        for node, turn, child in zip(nodes, turns, [*nodes[1:], f"word {word}"], strict=True):
            assert children.setdefault((node, turn), child) == child
    assert set(children) == {(node, turn) for node in range(len(counts) - 1) for turn in (0, 1)}
    assert len(set(children.values())) == len(children)


@given(counts)
def test_a_nodes_share_is_that_of_the_words_below_it(counts):
    tree, expected = HuffmanTree(counts), np.zeros(len(counts) - 1)
    for word, count in enumerate(counts):
        expected[tree.path(word)[0]] += count
    np.testing.assert_allclose(tree.branch_sums(np.array(counts)).sum(axis=1), expected)
