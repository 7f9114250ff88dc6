"""Scores of vectors on analogies and word pairs."""

from keras_w2v.evaluation.analogies import AnalogyResult, evaluate_analogies

__all__ = ["AnalogyResult", "evaluate_analogies"]
