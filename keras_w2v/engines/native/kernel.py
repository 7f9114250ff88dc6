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

from keras_w2v.engines.native import records
from keras_w2v.engines.native.compiler import OPTIONS, address, at, helper
from keras_w2v.engines.native.input_rows import enter, leave, slot_of
from keras_w2v.engines.native.logistic import logistic
from keras_w2v.engines.native.output_rows import (
    MERGE_HITS,
    MERGE_INTERVAL,
    copy_hot_rows,
    list_outputs,
    merge_hot_rows,
    prefetch_outputs,
)
from keras_w2v.engines.native.planning import draw_noise, plan_windows
from keras_w2v.engines.native.records import GROUP, PIECE, Job, Outputs, Weights, Windows, Workspace
from keras_w2v.engines.native.row_operations import claim, clear, gather, scatter, score, update




@helper
def _add_input(space: Workspace, index: int, value: int, change: int, first: int, count: int) -> None:
    entry = uint64(index)
    space.inputs[entry, 0], space.inputs[entry, 1] = value, change
    space.inputs[entry, 2], space.inputs[entry, 3] = first, count


@helper
def _window_weights(space: Workspace, p: int) -> int:
    return address(space.window_weights, len(space.window_weights) // 2 + at(space.firsts, p) - p)


@helper
def _train_inputs(
    dim: int, space: Workspace, count: int, in_twos: bool, rate: float, output_scale: float
) -> float:
    """Scores the listed inputs against their outputs and updates both. Returns the summed loss.

    `in_twos` says that all inputs share their outputs, so that one pass over those serves two.
    """
    products, errors = address(space.products, 0), address(space.errors, 0)
    loss = float32(0)
    for updating in (False, True):
        index = pairs = 0
        while index < count:
            entry, following = uint64(index), uint64(index + 1)
            value, change = space.inputs[entry, 0], space.inputs[entry, 1]
            first, size = space.inputs[entry, 2], space.inputs[entry, 3]
            rows, signs = address(space.output_rows, first), address(space.signs, first)
            if in_twos and index + 1 < count:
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
            if rate == 0:
                break
    return loss


@helper
def _train_group(
    dim: int,
    windows: Windows,
    outputs: Outputs,
    weights: Weights,
    space: Workspace,
    begin: int,
    end: int,
    rate: float,
) -> tuple[float, int]:
    """Trains the targets at positions `begin:end`. Returns the summed loss and the examples."""
    inputs = listed = 0
    for p in range(begin, end):
        prefetch_outputs(dim, outputs, weights, space, p)
        first = at(space.firsts, p)
        context = at(space.lasts, p) - first
        if context == 0:
            continue
        size = list_outputs(outputs, weights, space, p, listed, 1 if windows.averaged else context)
        if windows.averaged:
            mean, change = address(space.means, p - begin), address(space.means, GROUP + p - begin)
            window = address(space.value_rows, slot_of(space, first))
            gather(dim, mean, window, _window_weights(space, p), context + 1, 1 / context)
            clear(dim, change)
            _add_input(space, inputs, mean, change, listed, size)
            inputs += 1
        else:
            for q in range(first, first + context):
                slot = slot_of(space, q + (q >= p))
                value, change = at(space.value_rows, slot), at(space.change_rows, slot)
                _add_input(space, inputs, value, change, listed, size)
                inputs += 1
        listed += size

    loss = _train_inputs(dim, space, inputs, not windows.averaged, rate, weights.output_scale)

    if windows.averaged:
        # As in word2vec.c, each context word takes the whole error and not its 1/n share.
        for p in range(begin, end):
            first = at(space.firsts, p)
            context = at(space.lasts, p) - first
            if context:
                change = address(space.means, GROUP + p - begin)
                window = address(space.change_rows, slot_of(space, first))
                scatter(dim, change, window, _window_weights(space, p), context + 1, 1.0)
    return loss, inputs


@functools.cache
def compile_kernel(dim: int) -> Any:
    """The kernel for rows of `dim` floats, compiled on first use and then cached on disk.

    Any number of threads may run it on one job, each with its own workspace. A call returns the
    summed loss and the number of examples of the pieces that it claimed.
    """

    def train(
        job: Job, windows: Windows, outputs: Outputs, weights: Weights, space: Workspace
    ) -> tuple[float, int]:
        loss, examples, rate = 0.0, 0, job.first_rate
        step = GROUP if windows.averaged else 1
        copy_hot_rows(dim, weights, space)
        while True:
            start = job.start + PIECE * claim(address(job.next_piece, 0))
            if start >= job.stop:
                break
            done = (start - job.start) / (job.stop - job.start)
            rate = job.first_rate + (job.last_rate - job.first_rate) * done
            begin, end, size = plan_windows(job, windows, space, start, min(start + PIECE, job.stop))
            if outputs.negatives:
                extra = records.LOOKAHEAD + outputs.negatives * records.NOISE_STRIDE
                draw_noise(job, outputs, space, start, end + extra)

            entered = left = 0
            for p in range(begin, end + step, step):
                is_over = p >= end
                while left < (entered if is_over else p - windows.before):
                    leave(dim, weights, space, left)
                    left += 1
                if is_over:
                    break
                while entered < min(p + step + windows.after, size):
                    enter(dim, weights, space, entered)
                    entered += 1
                group_loss, group_examples = _train_group(
                    dim, windows, outputs, weights, space, p, min(p + step, end), rate
                )
                loss, examples = loss + group_loss, examples + group_examples
                if (p - begin) % MERGE_INTERVAL == 0:
                    merge_hot_rows(dim, weights, space, MERGE_HITS, rate, job.threads)
        merge_hot_rows(dim, weights, space, 1, rate, job.threads)
        return loss, examples

    # Numba's cache notices changes to this file alone, so the name stands for all the sources.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    train.__qualname__ = f"train_{dim}_{hashlib.sha256(sources).hexdigest()[:12]}"
    try:
        return numba.njit(**OPTIONS, cache=True)(train)
    except RuntimeError:  # no folder is writable, so each process compiles for itself
        return numba.njit(**OPTIONS)(train)
