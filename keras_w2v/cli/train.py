"""`keras-w2v train`."""

from pathlib import Path
from typing import Any

import click

import keras_w2v as w2v
from keras_w2v.files import check_writable


@click.command()
@click.argument("corpus")
@click.option("--output", "-o", required=True, type=Path, help="The .keras file to write.")
@click.option("--model", type=click.Choice(["skipgram", "cbow"]), default="skipgram")
@click.option("--epochs", type=click.IntRange(1), default=5)
def train(corpus: str, output: Path, model: str, epochs: int, **options: Any) -> None:
    """Train word vectors on CORPUS, a text file with one sentence or paragraph a line."""
    check_writable(output)
    text = w2v.Corpus(corpus)
    trained = {"skipgram": w2v.SkipGram, "cbow": w2v.CBOW}[model](text.vocabulary)
    trained.fit(text.dataset(), epochs=epochs)
    trained.save(output)
