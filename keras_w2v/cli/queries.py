"""`keras-w2v similar` and `keras-w2v analogy`."""

from collections.abc import Iterable
from typing import Any

import click

import keras_w2v as w2v
from keras_w2v.cli.inputs import load_vectors, loading_options
from keras_w2v.cli.output import json_option, show

count_option = click.option(
    "-k", type=click.IntRange(1), default=10, help="How many words to list."
)


def _as_words(vectors: "w2v.WordVectors", typed: Iterable[str]) -> list[Any]:
    return [
        int(word) if vectors.holds_integers and word.removeprefix("-").isdecimal() else word
        for word in typed
    ]


def _show_words(found: list[tuple[Any, float]], as_json: bool) -> None:
    table = "\n".join(f"{score:6.3f}  {word}" for word, score in found)
    show(table, [{"word": word, "score": score} for word, score in found], as_json)


@click.command()
@click.argument("vectors")
@click.argument("words", nargs=-1, required=True)
@click.option("--negative", "-n", multiple=True, help="A word to subtract. May be repeated.")
@count_option
@loading_options
@json_option
def similar(
    vectors: str,
    words: tuple[str, ...],
    negative: tuple[str, ...],
    k: int,
    loading: dict[str, Any],
    as_json: bool,
) -> None:
    """List the words nearest to the sum of WORDS. VECTORS is a model or a vector file."""
    loaded = load_vectors(vectors, loading)
    found = loaded.most_similar(_as_words(loaded, words), k, negative=_as_words(loaded, negative))
    _show_words(found, as_json)


@click.command()
@click.argument("vectors")
@click.argument("words", nargs=3, metavar="A B C")
@click.option("--method", type=click.Choice(["3cosadd", "3cosmul"]), default="3cosadd")
@count_option
@loading_options
@json_option
def analogy(
    vectors: str,
    words: tuple[str, ...],
    method: str,
    k: int,
    loading: dict[str, Any],
    as_json: bool,
) -> None:
    """A is to B as C is to what? VECTORS is a model or a vector file."""
    loaded = load_vectors(vectors, loading)
    a, b, c = _as_words(loaded, words)
    _show_words(loaded.analogy(a, b, c, k, method=method), as_json)
