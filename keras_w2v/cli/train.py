"""`keras-w2v train`."""

import json
import os
import time
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import click

import keras_w2v as w2v
from keras_w2v.cli.inputs import FORMAT_CHOICE, model_options, read_corpus, reading_options
from keras_w2v.cli.output import json_option, progress_on_stderr, show
from keras_w2v.files import check_writable


def _cluster_scope() -> AbstractContextManager[Any]:
    if not json.loads(os.environ.get("TF_CONFIG") or "{}").get("cluster"):
        return nullcontext()
    import tensorflow as tf

    return tf.distribute.MultiWorkerMirroredStrategy().scope()


def check_output(output: Path, format: str | None, sources: tuple[str, ...]) -> str | None:
    """The vector format of `output`, or None for a model. Fails if it should not be written."""
    from keras_w2v.vectors.formats import choose_format

    check_writable(output)
    if output.exists() and any(Path(each).exists() and output.samefile(each) for each in sources):
        raise click.UsageError(f"{output} is an input too, and would be lost. Name another output.")
    return None if output.suffix == ".keras" and not format else choose_format(output, format)


def save(model: Any, output: Path, format: str | None) -> None:
    """Writes the model, or its vectors if `format` names a vector format."""
    if format is None:
        model.save(output)
    elif model.devices.is_chief:
        model.word_vectors().save(output, format)


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option(
    "--output",
    "-o",
    required=True,
    type=Path,
    help="A model (.keras) or vectors (.w2v, .bin, .txt, .vec or .glove, with .gz if wanted).",
)
@click.option("--format", type=FORMAT_CHOICE, help="Of the vectors.  [default: by extension]")
@click.option(
    "--recipe",
    type=click.Choice(["plain", "best"]),
    default="plain",
    help="A set of settings, which the other options override. 'best' is slower and much better.",
)
@click.option("--embedding-dim", "--dim", type=click.IntRange(1), help="[default: 100]")
@model_options
@reading_options
@click.option(
    "--checkpoint", type=Path, help="A folder to save to after each epoch and resume from."
)
@json_option
def train(
    corpus: tuple[str, ...],
    output: Path,
    format: str | None,
    recipe: str,
    embedding_dim: int | None,
    settings: dict[str, Any],
    reading: dict[str, Any],
    checkpoint: Path | None,
    as_json: bool,
) -> None:
    """Train word vectors on CORPUS.

    CORPUS is text with a sentence or paragraph on each line: files (plain, compressed or zipped),
    folders, globs, tables (.csv, .tsv, .jsonl, .parquet), - for standard input, tfds:NAME, or a
    saved .corpus file. If TF_CONFIG describes a cluster, this process is one of its workers.
    """
    format = check_output(output, format, corpus)
    if format and format != "keras_w2v" and "subwords" in settings:
        click.echo(f"{output.name} cannot hold subwords. For unseen words, write .w2v.", err=True)
    if embedding_dim is not None:
        settings["embedding_dim"] = embedding_dim
    began = time.perf_counter()
    with progress_on_stderr() as verbose, _cluster_scope():
        text = read_corpus(corpus, reading)
        model = w2v.train(text, recipe, checkpoint=checkpoint, verbose=verbose, **settings)
    save(model, output, format)
    if model.devices.is_chief:
        words, seconds = len(text.vocabulary), time.perf_counter() - began
        result = {
            "output": str(output),
            "words": words,
            "tokens": text.num_tokens,
            "seconds": seconds,
        }
        show(
            f"Wrote {output}: {words:,} words, {seconds:.1f} s.",
            {**result, **model.history.history},
            as_json,
        )
