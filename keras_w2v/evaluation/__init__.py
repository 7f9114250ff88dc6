"""Scores of vectors on analogies and word pairs."""

from keras_w2v.evaluation.analogies import AnalogyResult, evaluate_analogies
from keras_w2v.evaluation.similarity import SimilarityResult, evaluate_similarity

__all__ = ["AnalogyResult", "SimilarityResult", "evaluate_analogies", "evaluate_similarity"]
