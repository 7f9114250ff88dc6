"""The `keras-w2v` command."""

from keras_w2v.cli.application import main

__all__ = ["main"]
