"""Words, their counts, and the tables that follow from the counts."""

from keras_w2v.vocabulary.vocabulary import Vocabulary
from keras_w2v.vocabulary.word_index import UnknownWordError, Word

__all__ = ["UnknownWordError", "Vocabulary", "Word"]
