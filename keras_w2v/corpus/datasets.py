"""Texts and token lists from `tf.data` and tensorflow-datasets."""

import itertools
import re
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from keras_w2v.corpus.splitting import Tokenizer
from keras_w2v.corpus.tables import choose_column
from keras_w2v.vocabulary.tokenizer import split_keeping_line_ends

_BATCH = 4096
_SAMPLED = 32  # elements, and strings of each
_WIKI40B_MARKERS = re.compile(rb"_START_(?:ARTICLE|SECTION|PARAGRAPH)_|_NEWLINE_")


def is_dataset(source: Any) -> bool:
    """Whether `source` is a `tf.data.Dataset`. Asking does not import TensorFlow."""
    tf = sys.modules.get("tensorflow")
    return tf is not None and isinstance(source, tf.data.Dataset)


def _are_token_lists(elements: list[Any], tokenizer: Tokenizer) -> bool:
    """Whether lists of strings are sentences, as after `tf.strings.split`, or batches of texts."""
    texts = [text.decode(errors="replace") for each in elements for text in each[:_SAMPLED].numpy()]
    spaced = sum(len(text.split()) > 1 for text in texts)
    if len({len(element) for element in elements[:-1]}) > 1:  # batches are of one size
        return 2 * spaced < len(texts)
    split = (
        tokenizer if callable(tokenizer) else partial(split_keeping_line_ends, tokenizer=tokenizer)
    )
    return not spaced and 2 * sum(len(list(split(text))) > 1 for text in texts) < len(texts)


def dataset_items(dataset: Any, column: Any, tokenizer: Tokenizer) -> Iterator[Any]:
    """Texts, batched or not, or else tokens with a sentence on the last axis."""
    import tensorflow as tf

    if dataset.cardinality() == tf.data.INFINITE_CARDINALITY:
        raise ValueError("The dataset never ends. Pass it without .repeat(), or use .take(n).")
    spec = dataset.element_spec
    if isinstance(spec, Mapping | tuple):
        parts = dict(spec if isinstance(spec, Mapping) else enumerate(spec))
        texts = [key for key, part in parts.items() if getattr(part, "dtype", None) == tf.string]
        key = choose_column(
            texts if column is None and texts else list(parts), column, "The dataset"
        )
        dataset = dataset.map(
            lambda *element: (element if isinstance(spec, tuple) else element[0])[key]
        )
        spec = dataset.element_spec
    elif column is not None:
        raise ValueError(
            f"column={column!r} is of no use: the dataset has no columns. Leave it out."
        )
    kind = getattr(spec, "dtype", None)
    if kind != tf.string and not (kind is not None and kind.is_integer and spec.shape.rank != 0):
        raise TypeError(f"The dataset's elements are {spec}. Pass strings, or lists of integers.")
    is_text = kind == tf.string
    # Python takes 100 microseconds to fetch an element.
    elements = iter(dataset.batch(_BATCH) if spec.shape.rank == 0 else dataset)
    if is_text and spec.shape.rank != 0:
        first = list(itertools.islice(elements, _SAMPLED))
        elements = itertools.chain(first, elements)
        if all(element.shape.rank == 1 for element in first):
            is_text = not _are_token_lists(first, tokenizer)
    for element in elements:
        values = element.to_list() if isinstance(element, tf.RaggedTensor) else element.numpy()
        if element.shape.rank > (not is_text):
            yield from values
        else:
            yield values


def tfds_items(
    name: str, split: str, column: Any, tokenizer: Tokenizer, **options: Any
) -> Iterator[Any]:
    """The texts of a tensorflow-datasets set. `options` go to `tfds.load`."""
    import tensorflow_datasets as tfds

    try:
        dataset = tfds.load(name, split=split, **options)
    except (tfds.core.registered.DatasetNotFoundError, AssertionError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise ValueError(f"tensorflow-datasets could not load {name!r}: {reason}") from error
    for item in dataset_items(dataset, column, tokenizer):
        yield _WIKI40B_MARKERS.sub(b"\n", item) if name.startswith("wiki40b") else item
