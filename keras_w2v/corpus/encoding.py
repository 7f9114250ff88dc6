"""The one pass over the text, and the cheap second pass that gives words their final ids."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from keras_w2v.corpus.chunks import Chunk, Text
from keras_w2v.corpus.splitting import Tokenizer, number_tokens
from keras_w2v.corpus.store import GAP, StoreWriter, slices
from keras_w2v.vocabulary import Vocabulary
from keras_w2v.vocabulary.word_index import check_words

_DROPPED = -2


class Draft(NamedTuple):
    """All the tokens, numbered in order of appearance, before any is dropped."""

    words: list[Any]
    counts: np.ndarray
    ids: np.ndarray
    is_all_text: bool  # no token came in a list, so all are spelled as the tokenizer spells


def _showing_progress(chunks: Iterable[Chunk], shown: bool) -> Iterator[Chunk]:
    with tqdm(desc="Reading", unit="", unit_scale=True, delay=2, disable=not shown) as bar:
        for chunk in chunks:
            bar.unit = " characters" if isinstance(chunk, Text) else " tokens"
            bar.update(len(chunk[0]))
            yield chunk


def read_draft(chunks: Iterable[Chunk], tokenizer: Tokenizer, progress: bool) -> Draft:
    """Splits, numbers and counts the text."""
    ids_of_words: dict[Any, int] = defaultdict(itertools.count().__next__, {None: GAP})
    counts, store, is_all_text = np.zeros(1, np.int64), StoreWriter(), True
    for words, parts, is_text in number_tokens(_showing_progress(chunks, progress), tokenizer):
        is_all_text &= is_text
        ids = np.fromiter(map(ids_of_words.__getitem__, words), np.int32, len(words))
        if len(ids_of_words) > len(counts):  # the last count is the gaps', and is not used
            counts = np.pad(counts[:-1], (0, 2 * len(ids_of_words) - len(counts)))
        for table, indices in parts:
            own_ids, places = ids.take(table), indices.astype(np.intp)
            np.add.at(counts, own_ids, np.bincount(places, minlength=len(table)))
            store.append(own_ids.take(places))
    words = check_words(itertools.islice(ids_of_words, 1, None))
    if not words:
        raise ValueError(
            "The corpus is empty: it holds no words. Check the source, and that an iterator has "
            "not been used up."
        )
    pa.default_memory_pool().release_unused()
    return Draft(words, counts[: len(words)], store.finish(), is_all_text)


def choose_vocabulary(draft: Draft, min_count: int, most: int | None, **options: Any) -> Vocabulary:
    """The words that occur `min_count` times or more, and of those at most `most`."""
    kept = np.flatnonzero(draft.counts >= max(min_count, 1))
    if len(kept) == 0:
        raise ValueError(
            f"min_count={min_count} leaves no words: the most frequent one occurs "
            f"{draft.counts.max()} times. Lower min_count or supply more text."
        )
    words = [draft.words[index] for index in kept.tolist()]
    if len(kept) == 1:
        raise ValueError(
            f"With min_count={min_count} the vocabulary is the one word {words[0]!r:.60}, and "
            "training needs at least two words. Lower min_count or supply more varied text."
        )
    chosen = Vocabulary(words, draft.counts[kept], **options)
    if most is None or most >= len(chosen):
        return chosen
    return Vocabulary(chosen.words[:most], chosen.counts[:most], **options)


def grow_vocabulary(old: Vocabulary, draft: Draft, min_count: int, most: int | None) -> Vocabulary:
    """All the old words, with both texts' counts, and the new words that are frequent enough."""
    rows, counts = old.exact_rows(draft.words), old.counts.copy()
    counts[rows[rows >= 0]] += draft.counts[rows >= 0]
    new = np.flatnonzero((rows < 0) & (draft.counts >= max(min_count, 1)))
    room = None if most is None else max(most - len(old), 0)
    new = new[np.argsort(-draft.counts[new], kind="stable")][:room]
    words = [*old.words, *(draft.words[index] for index in new.tolist())]
    counts = np.concatenate([counts, draft.counts[new]])
    return Vocabulary(words, counts, tokenizer=old.tokenizer, phrases=old.phrases)


def renumber(draft: Draft, vocabulary: Vocabulary) -> np.ndarray:
    """The draft's tokens as the vocabulary's ids. Words outside it are left out."""
    rows = vocabulary.exact_rows(draft.words)
    final_ids = np.append(np.where(rows < 0, _DROPPED, rows), GAP).astype(np.int32)
    store = StoreWriter()
    for _, part in slices(draft.ids):
        ids = final_ids.take(part)
        store.append(ids[ids != _DROPPED])
    return store.finish()
