"""`keras-w2v export`."""

import shlex
from pathlib import Path
from typing import Any

import click

import keras_w2v as w2v
from keras_w2v.cli.inputs import FORMAT_CHOICE, load_vectors, loading_options
from keras_w2v.cli.output import json_option, show


def viewing_command(folder: Path) -> str:
    return f"tensorboard --logdir {shlex.quote(str(folder))}"


@click.command()
@click.argument("vectors")
@click.option("--saved-model", type=Path, help="A folder for a TensorFlow SavedModel.")
@click.option("--projector", type=Path, help="A folder for the TensorBoard Projector.")
@click.option("--output", "-o", type=Path, help="A vector file: .w2v, .bin, .txt, .vec or .glove.")
@click.option("--output-format", type=FORMAT_CHOICE, help="[default: by extension]")
@loading_options
@json_option
def export(
    vectors: str,
    saved_model: Path | None,
    projector: Path | None,
    output: Path | None,
    output_format: str | None,
    loading: dict[str, Any],
    as_json: bool,
) -> None:
    """Write VECTORS, a model or a vector file, in other forms."""
    targets = {"output": output, "projector": projector, "saved_model": saved_model}
    written = {name: str(path) for name, path in targets.items() if path}
    if not written:
        raise click.UsageError("Say what to write: --saved-model, --projector or --output.")
    loaded = load_vectors(vectors, loading)
    lines = [f"Wrote {path}" for path in written.values()]
    if output:
        loaded.save(output, output_format)
    if projector:
        w2v.export_projector(loaded, projector)
        lines.append(f"View it with: {viewing_command(projector)}")
    if saved_model:
        w2v.export_saved_model(loaded, saved_model)
    show("\n".join(lines), written, as_json)
