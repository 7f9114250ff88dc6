"""Texts and token lists from `tf.data` and tensorflow-datasets."""

import re
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from keras_w2v.corpus.tables import choose_column

_BATCH = 4096
_WIKI40B_MARKERS = re.compile(rb"_START_(?:ARTICLE|SECTION|PARAGRAPH)_|_NEWLINE_")


def is_dataset(source: Any) -> bool:
    """Whether `source` is a `tf.data.Dataset`. Asking does not import TensorFlow."""
    tf = sys.modules.get("tensorflow")
    return tf is not None and isinstance(source, tf.data.Dataset)


def dataset_items(dataset: Any, column: Any) -> Iterator[Any]:
    """Strings are texts, batched or not. Integers are tokens, with a sentence on the last axis."""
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
    if spec.shape.rank == 0:
        dataset = dataset.batch(_BATCH)  # Python takes 100 microseconds to fetch an element
    for element in dataset:
        values = element.to_list() if isinstance(element, tf.RaggedTensor) else element.numpy()
        if element.shape.rank > (kind != tf.string):
            yield from values
        else:
            yield values


def tfds_items(name: str, split: str, column: Any, **options: Any) -> Iterator[Any]:
    """The texts of a tensorflow-datasets set. `options` go to `tfds.load`."""
    import tensorflow_datasets as tfds

    try:
        dataset = tfds.load(name, split=split, **options)
    except (tfds.core.registered.DatasetNotFoundError, AssertionError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise ValueError(f"tensorflow-datasets could not load {name!r}: {reason}") from error
    for item in dataset_items(dataset, column):
        yield _WIKI40B_MARKERS.sub(b"\n", item) if name.startswith("wiki40b") else item
