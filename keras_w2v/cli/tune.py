"""`keras-w2v tune`."""

from pathlib import Path
from typing import Any

import click

import keras_w2v as w2v
from keras_w2v.cli.evaluate import find_test_set
from keras_w2v.cli.inputs import Integers, model_options, read_corpus, reading_options
from keras_w2v.cli.output import json_option, progress_on_stderr, show
from keras_w2v.cli.train import check_output, save
from keras_w2v.files import check_writable


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@click.option("--dimensions", type=Integers(), default="50,100,200,300", help="Those to try.")
@click.option("--analogies", help="Score on this file of analogies, or on 'questions-words'.")
@click.option("--similarity", help="Score on this file of rated word pairs.")
@click.option("--held-out", help="Score by the loss on this text.")
@click.option("--directory", type=Path, help="Keeps the trials, so that the search can resume.")
@click.option("--output", "-o", type=Path, help="Write the best model or its vectors here.")
@click.option("--plot", type=Path, help="Write a plot here (.png, .svg or .pdf).")
@model_options
@reading_options
@json_option
def tune(
    corpus: tuple[str, ...],
    dimensions: Any,
    analogies: str | None,
    similarity: str | None,
    held_out: str | None,
    directory: Path | None,
    output: Path | None,
    plot: Path | None,
    settings: dict[str, Any],
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Find how many dimensions CORPUS needs. See `train --help` for what CORPUS may be."""
    if [analogies, similarity, held_out].count(None) != 2:
        raise click.UsageError("Give one score: --analogies, --similarity or --held-out.")
    format = output and check_output(output, None, corpus)
    if plot:
        from keras_w2v.vectors.plotting import new_axes

        check_writable(plot)
        axes = new_axes()
        if plot.suffix[1:].lower() not in axes.figure.canvas.get_supported_filetypes():
            raise click.UsageError(
                f"--plot {plot} names no picture format. Use .png, .svg or .pdf."
            )
    with progress_on_stderr() as verbose:
        score: Any = "val_loss"
        if analogies or similarity:
            kind = w2v.callbacks.Analogies if analogies else w2v.callbacks.Similarity
            score = kind(find_test_set(analogies or similarity or ""))
        text = read_corpus(corpus, reading)
        if held_out:
            settings["held_out"] = read_corpus(
                (held_out,), {**reading, "vocabulary": text.vocabulary}
            )
        dimensions = dimensions if isinstance(dimensions, tuple) else [dimensions]
        found = w2v.tuning.search_dimension(
            text, dimensions, score, directory=directory, verbose=verbose, **settings
        )
    show(found, found.to_dict(), as_json)
    if output:
        save(found.best_model, output, format or None)
    if plot:
        plot.parent.mkdir(parents=True, exist_ok=True)
        found.plot(axes).figure.savefig(plot)
