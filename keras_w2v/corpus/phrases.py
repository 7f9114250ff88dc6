"""Joining neighbours that belong together, such as new_york, by the score of word2phrase.

    score(a, b) = (count(a b) - min_count) * tokens / (count(a) * count(b))

This works on the draft, in which rare words still stand between their neighbours.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from keras_w2v.corpus.encoding import Draft
from keras_w2v.corpus.store import SLICE, StoreWriter

Pair = tuple[str, str]


def _keys(firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    return firsts.astype(np.int64) << 32 | seconds


def _neighbours(
    ids: np.ndarray, is_first: np.ndarray, is_second: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The places of the wanted pairs, and their keys. The masks end in a False for the gap."""
    places = np.flatnonzero(is_first.take(ids[:-1]) & is_second.take(ids[1:]))
    return places, _keys(ids.take(places), ids[1:].take(places))


def _overlapping_slices(ids: np.ndarray) -> Iterator[np.ndarray]:
    for start in range(0, len(ids), SLICE):
        yield np.asarray(ids[start : start + SLICE + 1])


def _total(counted: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    keys, counts = map(np.concatenate, zip(*counted, strict=True))
    order = np.argsort(keys, kind="stable")  # which merges sorted runs in linear time
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[firsts], np.add.reduceat(counts[order], firsts)


def find_phrases(draft: Draft, min_count: int, threshold: float) -> list[Pair]:
    """The pairs whose score is above `threshold`."""
    tokens = draft.counts.sum()
    # A pair is never more frequent than its rarer word, so a very frequent word cannot score.
    may_score = np.append((draft.counts > min_count) & (draft.counts * threshold < tokens), False)
    counted: list[tuple[np.ndarray, np.ndarray]] = []
    for ids in _overlapping_slices(draft.ids):
        counted.append(np.unique(_neighbours(ids, may_score, may_score)[1], return_counts=True))
        if sum(len(keys) for keys, _ in counted[1:]) > max(len(counted[0][0]), 4 * SLICE):
            counted = [_total(counted)]
    keys, counts = _total(counted)
    keys, counts = keys[counts > min_count], counts[counts > min_count]
    firsts, seconds = keys >> 32, keys & 0xFFFFFFFF
    scores = (counts - min_count) * (tokens / draft.counts[firsts]) / draft.counts[seconds]
    chosen = zip(
        firsts[scores > threshold].tolist(), seconds[scores > threshold].tolist(), strict=True
    )
    return [(draft.words[first], draft.words[second]) for first, second in chosen]


def join_phrases(draft: Draft, phrases: list[Pair]) -> Draft:
    """Replaces the pairs, from left to right, by words of the form first_second."""
    rows = dict(zip(draft.words, range(len(draft.words)), strict=True))
    present = [(a, b) for a, b in phrases if a in rows and b in rows]
    if not present:
        return draft
    firsts, seconds = np.array([(rows[a], rows[b]) for a, b in present]).T
    joined = np.array([rows.setdefault(f"{a}_{b}", len(rows)) for a, b in present], np.int32)
    is_first, is_second = np.zeros((2, len(draft.words) + 1), bool)
    is_first[firsts], is_second[seconds] = True, True
    wanted, store = pa.array(_keys(firsts, seconds)), StoreWriter()
    uses, skipped = np.zeros(len(present), np.int64), 0
    for ids in _overlapping_slices(draft.ids):
        ids, length = ids[skipped:], SLICE - skipped
        places, keys = _neighbours(ids, is_first, is_second)
        which = pc.index_in(keys, wanted).fill_null(-1).to_numpy()
        places, which = places[which >= 0], which[which >= 0]
        # In a run of overlapping pairs, every second one has lost its first word.
        run_starts = np.maximum.accumulate(np.where(np.diff(places, prepend=-2) > 1, places, 0))
        is_taken = (places - run_starts) % 2 == 0
        places, which = places[is_taken], which[is_taken]
        uses += np.bincount(which, minlength=len(uses))
        ids, is_kept = ids.copy(), np.ones(len(ids), bool)
        ids[places], is_kept[places + 1] = joined[which], False
        store.append(ids[:length][is_kept[:length]])
        skipped = int(not is_kept[-1])
    counts = np.pad(draft.counts, (0, len(rows) - len(draft.words)))
    for words, sign in ((firsts, -1), (seconds, -1), (joined, 1)):
        np.add.at(counts, words, sign * uses)
    return Draft(list(rows), counts, store.finish(), draft.is_all_text)
