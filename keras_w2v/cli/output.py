"""Results on standard output, as a table or as JSON."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def show(text: Any, values: Any, as_json: bool) -> None:
    click.echo(json.dumps(values, ensure_ascii=False) if as_json else str(text))


@contextmanager
def progress_on_stderr() -> Iterator[int]:
    """Keras prints progress on standard output. Gives the `verbose` that suits standard error."""
    with redirect_stdout(sys.stderr):
        yield 1 if sys.stderr.isatty() else 2
