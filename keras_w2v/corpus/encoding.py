"""The one pass over the text, and the cheap second pass that gives words their final ids."""

import itertools
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from keras_w2v.corpus.chunks import Chunk, Text, gather_sentences
from keras_w2v.corpus.splitting import Numbered, Tokenizer, call_tokenizer, number_tokens
from keras_w2v.corpus.store import GAP, StoreWriter
from keras_w2v.vocabulary import Vocabulary
from keras_w2v.vocabulary.word_index import check_words

_THREADS = 2  # Arrow releases the GIL, but the Python share of the work would not feed more
_DROPPED = -2


class Draft(NamedTuple):
    """All the tokens, numbered in order of appearance, before any is dropped."""

    words: list[Any]
    counts: np.ndarray
    ids: StoreWriter
    is_all_text: bool  # no token came in a list, so all are spelled as the tokenizer spells


def _number_all(chunks: Iterable[Chunk], tokenizer: Tokenizer) -> Iterator[Numbered]:
    with ThreadPoolExecutor(_THREADS) as pool:
        running: deque[Future[Numbered]] = deque()
        for chunk in chunks:
            parts: Iterable[Chunk] = [chunk]
            if callable(tokenizer) and isinstance(chunk, Text):
                # The user's function stays on the user's thread.
                parts = gather_sentences(call_tokenizer(chunk, tokenizer))
            for part in parts:
                running.append(pool.submit(number_tokens, part, tokenizer))
                if len(running) > _THREADS:
                    yield running.popleft().result()
        yield from (future.result() for future in running)


def read_draft(chunks: Iterable[Chunk], tokenizer: Tokenizer, progress: bool) -> Draft:
    """Splits, numbers and counts the text."""
    ids_of_words: dict[Any, int] = defaultdict(itertools.count().__next__, {None: GAP})
    counts, store, is_all_text = np.zeros(0, np.int64), StoreWriter(), True
    with tqdm(desc="Reading", unit=" words", unit_scale=True, delay=2, disable=not progress) as bar:
        for words, indices, is_text in _number_all(chunks, tokenizer):
            is_all_text &= is_text
            ids = np.fromiter(map(ids_of_words.__getitem__, words), np.int32, len(words))
            if len(ids_of_words) > len(counts):
                counts = np.pad(counts, (0, 2 * len(ids_of_words) - len(counts)))
            is_word = ids != GAP
            found = np.bincount(indices, minlength=len(words))[is_word]
            np.add.at(counts, ids[is_word], found)
            store.append(ids.take(indices))
            bar.update(int(found.sum()))
    words = check_words(itertools.islice(ids_of_words, 1, None))
    return Draft(words, counts[: len(words)], store, is_all_text)


def choose_vocabulary(
    words: list[Any], counts: np.ndarray, min_count: int, most: int | None, tokenizer: str
) -> Vocabulary:
    """The words that occur `min_count` times or more, and of those at most `most`."""
    kept = np.flatnonzero(counts >= min_count)
    if len(kept) == 0:
        raise ValueError(
            f"min_count={min_count} leaves no words: the most frequent one occurs {counts.max()} "
            "times. Lower min_count or supply more text."
        )
    if len(kept) == 1:
        raise ValueError(
            f"With min_count={min_count} the vocabulary is the one word {words[kept[0]]!r:.60}, and "
            "training needs at least two words. Lower min_count or supply more varied text."
        )
    chosen = Vocabulary(
        [words[index] for index in kept.tolist()], counts[kept], tokenizer=tokenizer
    )
    if most is None or most >= len(chosen):
        return chosen
    return Vocabulary(chosen.words[:most], chosen.counts[:most], tokenizer=tokenizer)


def renumber(parts: Iterable[np.ndarray], words: list[Any], vocabulary: Vocabulary) -> np.ndarray:
    """Turns indices into `words` into the vocabulary's ids. Words outside it are left out."""
    final_ids = np.append(vocabulary.encode(words, unknown=_DROPPED), np.int32(GAP))
    store = StoreWriter()
    for part in parts:
        ids = final_ids.take(part)
        store.append(ids[ids != _DROPPED])
    return store.finish()
