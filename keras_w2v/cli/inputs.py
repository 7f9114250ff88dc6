"""The arguments that name a corpus, a model's settings, or trained vectors."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import keras_w2v as w2v
from keras_w2v.files import format_suffix

Command = Callable[..., Any]
FORMAT_CHOICE = click.Choice(["keras_w2v", "binary", "text", "glove"])


class Integers(click.ParamType):
    """Whole numbers with commas between them. One alone is not put in a tuple."""

    name = "N[,N...]"

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        numbers = tuple(click.INT(part, param, ctx) for part in str(value).split(","))
        return numbers if len(numbers) > 1 else numbers[0]


def _option_group(name: str, *options: Command) -> Callable[[Command], Command]:
    """Adds options to a command, which gets those that the user gave as one dict, `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gathered(**arguments: Any) -> Any:
            given = {key: arguments.pop(key) for key in keys}
            return command(
                **arguments,
                **{name: {key: value for key, value in given.items() if value is not None}},
            )

        for option in reversed(options):
            option(gathered)
        keys = [parameter.name for parameter in vars(gathered)["__click_params__"][-len(options) :]]
        return gathered

    return decorate


reading_options = _option_group(
    "reading",
    click.option("--min-count", type=int, help="Leave out rarer words.  [default: 5]"),
    click.option("--max-vocabulary", type=int, help="Keep only the most frequent words."),
    click.option(
        "--tokenizer",
        type=click.Choice(["words", "whitespace"]),
        help="Lower-cased Unicode words, or tokens as typed.  [default: words]",
    ),
    click.option("--column", help="The column of a table, or the feature of a tfds set."),
    click.option("--split", help="The split of a tfds set.  [default: train]"),
    click.option("--phrases", type=int, help="Passes that join pairs such as new_york."),
    click.option(
        "--phrase-threshold", type=float, help="Lower gives more phrases.  [default: 100]"
    ),
    click.option("--encoding", help="Of files without a byte-order mark.  [default: utf-8]"),
)

model_options = _option_group(
    "settings",
    click.option(
        "--model",
        type=click.Choice(["skipgram", "cbow", "nnlm", "rnnlm"]),
        help="[default: skipgram]",
    ),
    click.option("--epochs", type=click.IntRange(1), help="Passes over the text.  [default: 5]"),
    click.option(
        "--window", type=Integers(), help="Words on each side, or BEFORE,AFTER.  [default: 5]"
    ),
    click.option(
        "--output-layer",
        type=click.Choice(["hierarchical_softmax", "negative_sampling", "softmax"]),
        help="[default: hierarchical_softmax]",
    ),
    click.option(
        "--negatives", type=int, help="Noise words, under negative sampling.  [default: 5]"
    ),
    click.option(
        "--noise-exponent", type=float, help="Of the noise words' counts.  [default: 0.75]"
    ),
    click.option(
        "--subsample", type=float, help="Thin out words above this share.  [default: tuned]"
    ),
    click.option("--shrink-windows/--fixed-windows", default=None, help="[default: shrink]"),
    click.option(
        "--subwords", type=Integers(), help="The lengths of character n-grams, such as 3,6."
    ),
    click.option("--learning-rate", type=float, help="The starting rate.  [default: tuned]"),
    click.option(
        "--engine", type=click.Choice(["auto", "native", "graph"]), help="[default: auto]"
    ),
    click.option("--threads", type=click.IntRange(1), help="[default: all cores]"),
    click.option("--seed", type=int, help="With --threads 1, makes the run repeatable."),
)

loading_options = _option_group(
    "loading",
    click.option("--format", type=FORMAT_CHOICE, help="Of the vectors.  [default: by extension]"),
    click.option("--encoding", help="Of the words in another program's file.  [default: utf-8]"),
    click.option(
        "--errors", type=click.Choice(["strict", "replace"]), help="For undecodable words."
    ),
)


def read_corpus(sources: tuple[str, ...], reading: dict[str, Any]) -> "w2v.Corpus":
    """Reads the text, and reports on it on standard error."""
    first, *others = sources
    if first.startswith("tfds:") and not others:
        corpus = w2v.Corpus.from_tfds(first.removeprefix("tfds:"), **reading)
    elif "split" in reading:
        raise click.UsageError("--split is only for a corpus named tfds:NAME.")
    elif format_suffix(first) == ".corpus" and not others:
        if reading:
            raise click.UsageError(
                f"{first} is encoded already, so options for reading do not apply."
            )
        corpus = w2v.Corpus.load(first)
    else:
        corpus = w2v.Corpus([*map(Path, sources)] if others else first, **reading)
    click.echo(corpus, err=True)
    return corpus


def load_vectors(path: str, loading: dict[str, Any]) -> "w2v.WordVectors":
    """The vectors of a `.keras` model or of a vector file."""
    if format_suffix(path) == ".keras":
        return w2v.load_model(path).word_vectors()
    return w2v.WordVectors.load(path, **loading)
