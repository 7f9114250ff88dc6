"""Measures one core's limits: arithmetic, and the update of rows at each level of the caches.

    python benchmarks/machine.py

The kernel's own vector code does the measuring, so these are limits that it could reach.
"""

import numba
import numpy as np
from harness import median_seconds, print_row

from keras_w2v.engines.native.compiler import address
from keras_w2v.engines.native.records import aligned_rows
from keras_w2v.engines.native.row_operations import add, prefetch
from keras_w2v.engines.native.simd import Chunk, emitted

DIM, CHAINS, AHEAD = 100, 12, 8


@emitted(numba.int64)
def multiply_add_chains(code, row, count):
    values = [code.load(row, Chunk(chain, code.lanes)) for chain in range(CHAINS + 1)]
    totals = [code.variable(value) for value in values[1:]]
    with code.loop(count):
        for total in totals:
            code.accumulate(total, values[0], values[0])
    for chain, total in enumerate(totals):
        code.store(row, Chunk(chain * code.lanes, code.lanes), code.builder.load(total))
    return code.builder.mul(count, count.type(2 * CHAINS * code.lanes))


@numba.njit
def arithmetic(rows, count):
    return multiply_add_chains(address(rows, 0), count)


@numba.njit
def update_rows(table, source, order):
    for index in range(len(order) - AHEAD):
        prefetch(DIM, address(table, order[index + AHEAD]))
        add(DIM, address(table, order[index]), address(source, 0), 0.5)


def main():
    rows, count = aligned_rows(1, 1024), 10**8
    operations = arithmetic(rows, count)
    (time,) = median_seconds(lambda: arithmetic(rows, count))
    print_row("multiply-add", f"{operations / time / 1e9:.0f} GFLOP/s")
    for megabytes in (0.03, 0.5, 8, 56, 800):
        table = np.ones((int(megabytes * 1e6 / 4 / DIM), DIM), np.float32)
        order = np.random.default_rng(0).integers(0, len(table), 4_000_000)
        update_rows(table, rows, order)
        (time,) = median_seconds(lambda table=table, order=order: update_rows(table, rows, order))
        print_row(f"random rows of {megabytes} MB", f"{time / len(order) * 1e9:.1f} ns a row")


if __name__ == "__main__":
    main()
