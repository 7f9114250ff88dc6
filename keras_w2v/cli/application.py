"""The group of commands, and what they share: quiet start-up and one-line errors."""

import os
from typing import Any

import click

import keras_w2v
from keras_w2v.cli.demo import demo
from keras_w2v.cli.evaluate import evaluate
from keras_w2v.cli.export import export
from keras_w2v.cli.queries import analogy, similar
from keras_w2v.cli.train import train
from keras_w2v.cli.tune import tune

_USER_ERRORS = (
    ValueError,
    TypeError,
    OSError,
    KeyError,
    ImportError,
    FloatingPointError,
    MemoryError,
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # its notice ignores the log level
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except _USER_ERRORS as error:
            if ctx.params["traceback"]:
                raise
            raise click.ClickException(" ".join(str(error).split())) from error


@click.group(
    cls=_Commands,
    commands=[demo, train, similar, analogy, evaluate, export, tune],
    context_settings={"show_default": True, "help_option_names": ["-h", "--help"]},
)
@click.version_option(keras_w2v.__version__)
@click.option("--traceback", is_flag=True, help="Show where an error arose.")
def main(traceback: bool) -> None:
    """Train, query, evaluate and export word vectors."""
