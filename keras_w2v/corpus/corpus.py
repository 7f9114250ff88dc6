"""A text, read once and kept as token ids."""

import zlib
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from keras_w2v.arguments import check_choice, check_integer, check_number
from keras_w2v.corpus.blocks import Blocks
from keras_w2v.corpus.datasets import tfds_items
from keras_w2v.corpus.encoding import choose_vocabulary, grow_vocabulary, read_draft, renumber
from keras_w2v.corpus.phrases import find_phrases, join_phrases
from keras_w2v.corpus.sources import SourceReader
from keras_w2v.corpus.splitting import Tokenizer
from keras_w2v.corpus.store import GAP, SLICE, slices
from keras_w2v.files import PathLike, check_encoding
from keras_w2v.mapped_files import read_mapped, write_mapped
from keras_w2v.vocabulary import Vocabulary
from keras_w2v.vocabulary.tokenizer import TOKENIZERS

FORMAT_VERSION = 1
_MOST_PAIR_IDS = 1 << 29
_STRAY_PAIRS = 0.1  # the share of words that another follows; split prose has 0.01 to 0.06


class Corpus:
    """Reads, splits, counts and encodes a text in one pass. Each line is a sentence.

    >>> corpus = Corpus(["You say goodbye and I say hello."], min_count=1)
    >>> corpus.num_tokens, corpus.vocabulary.words[0]
    (7, 'say')

    Args:
        source: a path, folder or glob ("-" is standard input), a list of `Path`s, an iterable of
            texts or of token lists, a data frame, or a `tf.data.Dataset`.
        min_count: rarer words are left out.
        max_vocabulary: keep at most this many words, the most frequent.
        tokenizer: `"words"` (Unicode words, lower-cased, NFC), `"whitespace"` (as typed) or a
            function from a line to its tokens. By default `vocabulary`'s, or else `"words"`.
            Token lists are taken as they are.
        vocabulary: use these ids, as for held-out text, and leave out all other words.
        grow: add the new words that reach `min_count` to a copy of `vocabulary`, for `model.grow`.
        column: which column of a table holds the texts or token lists.
        phrases: passes that join frequent pairs such as new_york. Two can make new_york_times.
            A `vocabulary` brings its own phrases.
        phrase_threshold: the word2phrase score that a pair must pass. Lower gives more phrases.
        encoding: of files without a byte-order mark.
        progress: show progress once reading has taken two seconds.

    Attributes:
        vocabulary: the `Vocabulary`.
        num_tokens: the number of tokens read, before any was left out.
        ids: the int32 store, with -1 after each sentence.
    """

    def __init__(
        self,
        source: Any,
        *,
        min_count: int = 5,
        max_vocabulary: int | None = None,
        tokenizer: Tokenizer | None = None,
        vocabulary: Vocabulary | None = None,
        grow: bool = False,
        column: str | int | None = None,
        phrases: int = 0,
        phrase_threshold: float = 100.0,
        encoding: str = "utf-8",
        progress: bool = True,
    ) -> None:
        min_count = check_integer("min_count", min_count, 0)
        if max_vocabulary is not None:
            check_integer("max_vocabulary", max_vocabulary, 2)
        if vocabulary is not None and not isinstance(vocabulary, Vocabulary):
            raise TypeError(f"vocabulary={vocabulary!r:.60} is not a Vocabulary. Pass a corpus's.")
        if tokenizer is None:
            tokenizer = "words" if vocabulary is None else vocabulary.tokenizer
        if not callable(tokenizer):
            check_choice("tokenizer", tokenizer, TOKENIZERS)
        if grow and vocabulary is None:
            raise ValueError(
                "grow=True needs a vocabulary to grow. Pass vocabulary=model.vocabulary."
            )
        passes = check_integer(
            "phrases", int(phrases) if isinstance(phrases, bool) else phrases, 0, 8
        )
        check_number("phrase_threshold", phrase_threshold)

        reader = SourceReader(check_encoding(encoding), column, tokenizer)
        draft = read_draft(reader.read(source), tokenizer, progress)
        if passes and not isinstance(draft.words[0], str):
            raise ValueError(
                f"phrases={phrases} needs words, but the tokens are integers. Leave it out."
            )
        if vocabulary is None:
            found = []
            for _ in range(passes):
                found.append(find_phrases(draft, min_count, phrase_threshold))
                draft = join_phrases(draft, found[-1])
            spelling = (
                tokenizer if draft.is_all_text and isinstance(tokenizer, str) else "whitespace"
            )
            vocabulary = choose_vocabulary(
                draft, min_count, max_vocabulary, tokenizer=spelling, phrases=found
            )
        else:
            for pairs in vocabulary.phrases:
                draft = join_phrases(draft, pairs)
            if grow:
                vocabulary = grow_vocabulary(vocabulary, draft, min_count, max_vocabulary)
        self.vocabulary = vocabulary
        self.num_tokens = int(draft.counts.sum())
        self.ids = renumber(draft, vocabulary)
        if not len(self.ids):
            raise ValueError("No word of the corpus is in vocabulary=. Check the tokenizer.")

    @classmethod
    def from_tfds(
        cls,
        name: str,
        *,
        split: str = "train",
        column: str | None = None,
        data_dir: PathLike | None = None,
        download: bool = True,
        **options: Any,
    ) -> Self:
        """Reads a tensorflow-datasets set. `column` is needed if it has several text features.

        `split`, `data_dir` and `download` go to `tfds.load`, and `options` to `Corpus`.
        """
        tokenizer = options.get("tokenizer") or "words"
        items = tfds_items(name, split, column, tokenizer, data_dir=data_dir, download=download)
        return cls(items, **options)

    def save(self, path: PathLike) -> None:
        """Writes the encoded corpus to one file, by convention named `.corpus`."""
        header = {"num_tokens": self.num_tokens, "vocabulary": self.vocabulary.get_config()}
        write_mapped(path, "corpus", FORMAT_VERSION, header, {"ids": self.ids})

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Maps what `save` wrote into memory."""
        corpus = cls.__new__(cls)
        with read_mapped(path, "corpus", FORMAT_VERSION) as (header, arrays):
            corpus.vocabulary = Vocabulary.from_config(header["vocabulary"])
            corpus.num_tokens, corpus.ids = header["num_tokens"], arrays["ids"]
        return corpus

    @property
    def num_sentences(self) -> int:
        """The number of sentences that hold a word of the vocabulary."""
        return sum(int(np.count_nonzero(part == GAP)) for _, part in slices(self.ids))

    def check_has_neighbours(self) -> None:
        """Refuses to train on sentences of one word, from which nothing can be learnt."""
        # In a list of words the tokenizer still splits a few, such as "well-known".
        allowed = _STRAY_PAIRS if self.vocabulary.tokenizer == "words" else 0
        for start in range(0, len(self.ids), SLICE):
            is_word = np.asarray(self.ids[start : start + SLICE + 1]) != GAP
            if np.count_nonzero(is_word[1:] & is_word[:-1]) > allowed * np.count_nonzero(is_word):
                return
        sentences = self.num_sentences
        cause = (
            "Each line, table row or item of a list is one sentence. Pass whole lines, and not "
            "text.split() or a file with one token a line. For a log with one event a row, make "
            "one list of items for each user or session."
        )
        if self.num_tokens >= 2 * (len(self.ids) - sentences):
            cause = f"Most tokens were dropped as rare or unknown, so lower min_count. {cause}"
        raise ValueError(
            f"There is nothing to learn: all or nearly all of the {sentences:,} sentences hold a "
            f"single word, which has no neighbours. {cause}"
        )

    def checksum(self) -> int:
        """A hash of the ids in their order."""
        return zlib.crc32(self.ids.data)

    def blocks(
        self, *, block_size: int | None = None, shuffle: bool = True, seed: int | None = None
    ) -> Blocks:
        """What `dataset` yields, as a sequence of NumPy blocks. `fit` takes either."""
        self.check_has_neighbours()
        if block_size is not None:
            block_size = check_integer("block_size", block_size, 1, 1 << 28)
        seed = 0 if seed is None else check_integer("seed", seed, 0)
        return Blocks(self.ids, self.vocabulary.fingerprint, block_size, seed if shuffle else None)

    def dataset(
        self, *, block_size: int | None = None, shuffle: bool = True, seed: int | None = None
    ) -> Any:
        """A `tf.data.Dataset` of `{"tokens": int32 block, ...}`, with -1 between sentences.

        Args:
            block_size: tokens in a block, which is one step of `fit`. By default the corpus is cut
                into equal blocks of up to 2 ** 21.
            shuffle: mix the sentences. The order is the same in every epoch.
            seed: picks another order.
        """
        return self.blocks(block_size=block_size, shuffle=shuffle, seed=seed).as_dataset()

    def pairs(self, window: int) -> tuple[np.ndarray, np.ndarray]:
        """`(contexts, targets)` of shapes `(n, 2 * window)` and `(n,)`, padded with -1.

        Every word that has a neighbour in its sentence is a target once, in the order of the text.
        """
        window = check_integer("window", window)
        if len(self.ids) * 2 * window > _MOST_PAIR_IDS:
            raise ValueError(
                f"pairs({window}) would take {len(self.ids) * 8 * window / 2**30:.1f} GiB, and the "
                "limit is 2. Train on corpus.dataset(), which never builds the pairs."
            )
        spans = sliding_window_view(np.pad(self.ids, window, constant_values=GAP), 2 * window + 1)
        contexts = np.delete(spans, window, axis=1)
        for outwards in (contexts[:, window - 1 :: -1], contexts[:, window:]):
            outwards[np.logical_or.accumulate(outwards == GAP, axis=1)] = GAP
        is_example = (self.ids != GAP) & (contexts != GAP).any(axis=1)
        return contexts[is_example], np.asarray(self.ids[is_example])

    def __repr__(self) -> str:
        sentences = self.num_sentences
        dropped = 1 - (len(self.ids) - sentences) / self.num_tokens
        return (
            f"<Corpus: {self.num_tokens:,} tokens, {sentences:,} sentences, vocabulary of "
            f"{len(self.vocabulary):,} words, {dropped:.1%} of tokens dropped as rare or unknown>"
        )


def check_corpus(corpus: Any) -> Corpus:
    """Returns `corpus`, if it is a `Corpus`."""
    if not isinstance(corpus, Corpus):
        raise TypeError(f"corpus={corpus!r:.60} is no Corpus. Pass Corpus(source).")
    return corpus
