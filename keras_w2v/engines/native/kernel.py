"""One update serves CBOW and skip-gram, hierarchical softmax and negative sampling.

An example is some input vectors and some output rows with signs. Skip-gram's inputs are the rows of
the window, and CBOW's one input is their mean. The output rows are the target's path in the tree,
or the target and its noise words. Nothing here checks bounds: the engine has done so.
"""

import functools
import hashlib
from pathlib import Path
from typing import Any

import numba
from numba import float32, uint64

from keras_w2v.engines.native.compiler import OPTIONS, address, at, helper
from keras_w2v.engines.native.input_rows import enter, leave, slot_of
from keras_w2v.engines.native.logistic import logistic
from keras_w2v.engines.native.output_rows import list_of, list_outputs
from keras_w2v.engines.native.overshoot import output_share, width_share, window_share
from keras_w2v.engines.native.planning import draw_noise, plan_windows
from keras_w2v.engines.native.records import (
    GROUP,
    LOOKAHEAD,
    MARGIN,
    NOISE_STRIDE,
    PIECE,
    Job,
    Outputs,
    Spellings,
    Trainable,
    Windows,
    Workspace,
)
from keras_w2v.engines.native.row_operations import (
    average,
    claim,
    clear,
    scatter,
    score,
    sum_of_squares,
    update,
)
from keras_w2v.engines.native.tables import (
    MERGE_INTERVAL,
    Table,
    copy_hot_rows,
    merge_hot_rows,
    rows_due,
)


@helper
def _group_size(averaged: bool) -> int:
    return GROUP if averaged else GROUP // 2


@helper
def _add_input(space: Workspace, index: int, value: int, change: int, p: int) -> None:
    entry = uint64(index)
    space.inputs[entry, 0], space.inputs[entry, 1] = value, change
    space.inputs[entry, 2] = list_of(p)


@helper
def _train_inputs(
    dim: int, space: Workspace, count: int, rate: float, output_scale: float
) -> float:
    """Scores the listed inputs against their outputs and updates both. Returns the summed loss."""
    products, errors = address(space.products, 0), address(space.errors, 0)
    space.inputs[uint64(count), 2] = -1
    loss = float32(0)
    for updating in range(2 if rate else 1):
        index = pairs = 0
        while index < count:
            entry, following = uint64(index), uint64(index + 1)
            value, change, listed = (
                space.inputs[entry, 0],
                space.inputs[entry, 1],
                space.inputs[entry, 2],
            )
            rows, signs = address(space.output_rows, listed), address(space.signs, listed)
            size = at(space.output_counts, listed)
            if space.inputs[following, 2] == listed:  # one pass over the outputs serves two inputs
                values = (value, space.inputs[following, 0])
                changes = (change, space.inputs[following, 1])
                if updating:
                    update(dim, values, changes, rows, signs, size, errors, pairs, output_scale)
                else:
                    score(dim, values, rows, signs, size, products, pairs)
                index, pairs = index + 2, pairs + 2 * size
            else:
                if updating:
                    update(dim, (value,), (change,), rows, signs, size, errors, pairs, output_scale)
                else:
                    score(dim, (value,), rows, signs, size, products, pairs)
                index, pairs = index + 1, pairs + size
        if not updating:
            loss = logistic(products, pairs, rate, errors)
    return loss


@helper
def _train_group(
    dim: int,
    averaged: bool,
    trainable: Trainable,
    space: Workspace,
    begin: int,
    end: int,
    rate: float,
) -> tuple[float, int]:
    """Trains the targets at positions `begin:end`. Returns the summed loss and the examples."""
    inputs, squares, widest = 0, float32(0), 1
    for p in range(begin, end):
        first = at(space.firsts, p)
        context = at(space.lasts, p) - first
        if not context:
            continue
        widest = max(widest, context)
        mean = address(space.means, p - begin)
        window = address(space.value_rows, slot_of(space, first))
        length = average(dim, mean, window, context, p - first)
        if averaged:
            clear(dim, address(space.mean_changes, inputs))
            _add_input(space, inputs, mean, address(space.mean_changes, inputs), p)
            inputs, squares = inputs + 1, squares + length
            continue
        for q in range(first, first + context):
            slot = slot_of(space, q + (q >= p))
            _add_input(space, inputs, at(space.value_rows, slot), at(space.trained_rows, slot), p)
            inputs += 1
        squares += float32(context) * length

    if not averaged:
        rate *= width_share(widest)
    share = output_share(rate, squares, _group_size(averaged)) if trainable.outputs else float32(0)
    loss = _train_inputs(dim, space, inputs, rate, share)
    if averaged:
        changes, stride = address(space.mean_changes, 0), space.mean_changes.strides[0]
        share = window_share(rate, sum_of_squares(dim, changes, stride, inputs), inputs, loss)
        _move_windows(dim, space, begin, end, share * float32(width_share(widest)))
    return loss, inputs


@helper
def _move_windows(dim: int, space: Workspace, begin: int, end: int, share: float) -> None:
    """As in word2vec.c, each context word takes its mean's whole change and not a 1/n share."""
    example = 0
    for p in range(begin, end):
        first = at(space.firsts, p)
        context = at(space.lasts, p) - first
        if context:
            window = address(space.trained_rows, slot_of(space, first))
            scatter(dim, address(space.mean_changes, example), window, context, p - first, share)
            example += 1


@functools.cache
def compile_kernel(dim: int) -> Any:
    """The kernel for rows of `dim` floats, compiled on first use and then cached on disk.

    Any number of threads may run it on one job, each with its own workspace. A call returns the
    summed loss and the number of examples of the pieces that it claimed.
    """

    def train(
        job: Job,
        windows: Windows,
        outputs: Outputs,
        spellings: Spellings,
        tables: tuple[Table, Table, Table],  # inputs, outputs, n-grams
        trainable: Trainable,
        space: Workspace,
    ) -> tuple[float, int]:
        loss, examples, rate, positions = 0.0, 0, job.first_rate, 0
        step = _group_size(windows.averaged)
        for table in tables:
            copy_hot_rows(dim, table)
        while True:
            start = job.start + PIECE * claim(address(job.next_piece, 0))
            if start >= job.stop:
                break
            done = (start - job.start) / (job.stop - job.start)
            rate = job.first_rate + (job.last_rate - job.first_rate) * done
            begin, end, size = plan_windows(
                job, windows, space, start, min(start + PIECE, job.stop)
            )
            if outputs.negatives:
                draw_noise(
                    job, outputs, space, start, end + MARGIN + outputs.negatives * NOISE_STRIDE
                )

            entered, left, listed = 0, 0, begin
            for p in range(begin, end + step, step):
                while left < (entered if p >= end else p - windows.before):
                    leave(dim, tables[0], tables[2], spellings, trainable, space, left, rate)
                    left += 1
                if p >= end:
                    break
                while entered < min(p + step + windows.after, size):
                    enter(dim, tables[0], tables[2], spellings, trainable, space, entered)
                    entered += 1
                while listed < p + step + LOOKAHEAD:
                    list_outputs(dim, outputs, tables[1], space, listed)
                    listed += 1
                group_loss, group_examples = _train_group(
                    dim, windows.averaged, trainable, space, p, min(p + step, end), rate
                )
                loss, examples = loss + group_loss, examples + group_examples
                positions += step
                if positions % MERGE_INTERVAL == 0:
                    due = rows_due(positions // MERGE_INTERVAL, job.threads)
                    for table in tables:
                        merge_hot_rows(dim, table, due, rate)
        for table in tables:
            merge_hot_rows(dim, table, len(table.shared), rate)
        return loss, examples

    # Numba's cache notices changes to this file alone, so the name stands for all the sources.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    train.__qualname__ = f"train_{dim}_{hashlib.sha256(sources).hexdigest()[:12]}"
    try:
        return numba.njit(**OPTIONS, cache=True)(train)
    except RuntimeError:  # no folder is writable, so each process compiles for itself
        return numba.njit(**OPTIONS)(train)
