"""The `.w2v` format, which keeps any word, the tokenizer and subwords, and is memory-mapped."""

import numpy as np

from keras_w2v.files import PathLike
from keras_w2v.mapped_files import read_mapped, write_mapped
from keras_w2v.vectors.formats.contents import Contents
from keras_w2v.vectors.ngram_vectors import NgramVectors
from keras_w2v.vocabulary.subwords import SubwordIndex

VERSION = 1


def write(path: PathLike, contents: Contents) -> None:
    header = {"tokenizer": contents.tokenizer, "subwords": None, "words": contents.words}
    arrays = {"matrix": contents.matrix}
    if contents.ngrams is not None:
        index, rows = contents.ngrams
        header["subwords"] = list(index.sizes)
        arrays.update(ngram_matrix=rows, ngram_buckets=index.buckets.astype(np.int32))
    write_mapped(path, "vectors", VERSION, header, arrays)


def read(path: PathLike) -> Contents:
    with read_mapped(path, "vectors", VERSION) as (header, arrays):
        ngrams = None
        if header["subwords"] is not None:
            index = SubwordIndex(header["subwords"], arrays["ngram_buckets"])
            ngrams = NgramVectors(index, arrays["ngram_matrix"])
        return Contents(header["words"], arrays["matrix"], header["tokenizer"], ngrams)
