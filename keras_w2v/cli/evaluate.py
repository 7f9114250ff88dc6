"""`keras-w2v evaluate`."""

from pathlib import Path
from typing import Any

import click

import keras_w2v as w2v
from keras_w2v.cli.inputs import load_vectors, loading_options
from keras_w2v.cli.output import json_option, progress_on_stderr, show


def find_test_set(name: str) -> Path:
    """A path, or the name of the question file that can be fetched."""
    if name != "questions-words" or Path(name).exists():
        return Path(name)
    with progress_on_stderr():
        return w2v.fetch(name)


@click.command()
@click.argument("vectors")
@click.option("--analogies", help="A file of analogies, or 'questions-words' to fetch Mikolov's.")
@click.option("--similarity", help="A file of rated word pairs, such as WordSim-353.")
@click.option(
    "--max-vocabulary",
    type=click.IntRange(1),
    help="Use only the most frequent words.  [default: 30,000 for analogies, 300,000 for pairs]",
)
@loading_options
@json_option
def evaluate(
    vectors: str,
    analogies: str | None,
    similarity: str | None,
    max_vocabulary: int | None,
    loading: dict[str, Any],
    as_json: bool,
) -> None:
    """Score VECTORS, a model or a vector file, on analogies or word pairs."""
    if not (analogies or similarity):
        raise click.UsageError("Give a test set: --analogies FILE or --similarity FILE.")
    loaded, results = load_vectors(vectors, loading), dict[str, Any]()
    limit: dict[str, Any] = {"max_vocabulary": max_vocabulary} if max_vocabulary else {}
    if analogies:
        results["analogies"] = w2v.evaluate_analogies(loaded, find_test_set(analogies), **limit)
    if similarity:
        results["similarity"] = w2v.evaluate_similarity(loaded, similarity, **limit)
    values = {name: result.to_dict() for name, result in results.items()}
    show("\n\n".join(map(str, results.values())), values, as_json)
