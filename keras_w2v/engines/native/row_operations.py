"""The arithmetic of one update, on rows of `dim` floats named by their byte addresses.

`rows` is the address of an int64 array of row addresses; `signs` and `errors` are addresses
of float32 arrays.
"""

from llvmlite import ir
from numba import types
from numba.core import cgutils

from keras_w2v.engines.native.simd import ADDRESS, FLOAT, INT, Chunk, Code, Value, emitted

_CACHE_LINE = 16  # floats
_LONGEST_PREFETCH = 256  # floats; the processor follows a longer row by itself


@emitted()
def prefetch(code: Code, dim: int, row: Value) -> None:
    """Starts to fetch a row that will soon be written."""
    span = min(dim, _LONGEST_PREFETCH)
    for index in sorted({*range(0, span, _CACHE_LINE), span - 1}):
        pointer = code.pointer(row, index, INT)
        code.call("llvm.prefetch.p0", ir.VoidType(), pointer, INT(1), INT(3), INT(1))


@emitted(types.int64)
def claim(code: Code, counter: Value) -> Value:
    """Returns an int64 counter's value and adds one to it, atomically."""
    return code.builder.atomic_rmw(
        "add", code.pointer(counter, 0, ADDRESS), ADDRESS(1), "monotonic"
    )


@emitted()
def clear(code: Code, dim: int, row: Value) -> None:
    """row = 0."""
    for chunks in code.tiles(dim, code.registers):
        for chunk in chunks:
            code.store(row, chunk, code.constant(0))


@emitted(types.float32)
def sum_of_squares(code: Code, dim: int, first: Value, stride: Value, count: Value) -> Value:
    """The sum of dot(row, row) over `count` rows that lie `stride` bytes apart."""
    builder, squares = code.builder, code.variable(code.constant(0))
    with code.loop(count) as k:
        row, own = builder.add(first, builder.mul(k, stride)), code.variable(code.constant(0))
        for chunks in code.tiles(dim, 8):
            for value in (code.load(row, chunk) for chunk in chunks):
                code.accumulate(own, value, value)
        code.accumulate(squares, code.constant(1), builder.load(own))
    return code.total(builder.load(squares))


def _row_after_skip(code: Code, rows: Value, k: Value, skipped: Value) -> Value:
    is_past = code.builder.zext(code.builder.icmp_signed(">=", k, skipped), ADDRESS)
    return code.read(rows, code.builder.add(k, is_past), ADDRESS)


@emitted(types.float32)
def average(
    code: Code, dim: int, target: Value, rows: Value, count: Value, skipped: Value
) -> Value:
    """target = the mean of `count` rows, without `rows[skipped]`. Returns dot(target, target)."""
    builder, squares = code.builder, code.variable(code.constant(0))
    scale = code.splat(builder.fdiv(FLOAT(1), builder.sitofp(count, FLOAT)))
    for chunks in code.tiles(dim, code.registers - 4):
        totals = [code.variable(code.constant(0)) for _ in chunks]
        with code.loop(count) as k:
            row = _row_after_skip(code, rows, k, skipped)
            for chunk, total in zip(chunks, totals, strict=True):
                code.accumulate(total, scale, code.load(row, chunk))
        for chunk, mean in zip(chunks, map(builder.load, totals), strict=True):
            code.accumulate(squares, mean, mean)
            code.store(target, chunk, mean)
    return code.total(builder.load(squares))


@emitted()
def scatter(
    code: Code, dim: int, source: Value, rows: Value, count: Value, skipped: Value, scale: Value
) -> None:
    """row += scale * source, for `count` rows without `rows[skipped]`."""
    for chunks in code.tiles(dim, code.registers - 3):
        values = [code.load(source, chunk) for chunk in chunks]
        with code.loop(count) as k:
            row = _row_after_skip(code, rows, k, skipped)
            for chunk, value in zip(chunks, values, strict=True):
                old = code.load(row, chunk)
                code.store(row, chunk, code.multiply_add(code.splat(scale), value, old))


@emitted(types.UniTuple(types.float32, 2))
def add_change(code: Code, dim: int, row: Value, copy: Value, base: Value, share: Value) -> Value:
    """With own = copy - base and others = row - base: row += share * own.

    Returns dot(own, own) and dot(own, others).
    """
    builder = code.builder
    own, common = (code.variable(code.constant(0)) for _ in range(2))
    for chunks in code.tiles(dim, 8):
        for chunk in chunks:
            start, current = code.load(base, chunk), code.load(row, chunk)
            change = builder.fsub(code.load(copy, chunk), start)
            code.accumulate(own, change, change)
            code.accumulate(common, change, builder.fsub(current, start))
            code.store(row, chunk, code.multiply_add(code.splat(share), change, current))
    return cgutils.pack_array(builder, [code.total(builder.load(each)) for each in (own, common)])


@emitted()
def copy(code: Code, dim: int, targets: list[Value], source: Value) -> None:
    """Each of the targets = source."""
    for chunks in code.tiles(dim, 8):
        for chunk in chunks:
            value = code.load(source, chunk)
            for target in targets:
                code.store(target, chunk, value)


@emitted()
def add(code: Code, dim: int, target: Value, source: Value, scale: Value) -> None:
    """target += scale * source."""
    for chunks in code.tiles(dim, 8):
        for chunk in chunks:
            change, old = code.load(source, chunk), code.load(target, chunk)
            code.store(target, chunk, code.multiply_add(code.splat(scale), change, old))


def _pair(code: Code, output: Value, inputs: list[Value], which: int, first: Value) -> Value:
    """Where an (input, output) pair stands in `products` and `errors`."""
    offset = code.builder.add(code.builder.mul(output, ADDRESS(len(inputs))), ADDRESS(which))
    return code.builder.add(first, offset)


@emitted()
def score(
    code: Code,
    dim: int,
    inputs: list[Value],
    rows: Value,
    signs: Value,
    count: Value,
    products: Value,
    first: Value,
) -> None:
    """For each pair, stores a vector whose lanes add up to signs[k] * dot(input, rows[k]).

    The lanes are added later, for many pairs at once, which costs a fraction of doing it here.
    """
    for tile, chunks in enumerate(code.tiles(dim, (code.registers - 4) // len(inputs))):
        held = [[code.load(row, chunk) for chunk in chunks] for row in inputs]
        with code.loop(count) as k:
            row, sign = code.read(rows, k, ADDRESS), code.splat(code.read(signs, k))
            loaded = [code.load(row, chunk) for chunk in chunks]
            for which, values in enumerate(held):
                total = code.builder.fmul(values[0], loaded[0])
                for value, other in zip(values[1:], loaded[1:], strict=True):
                    total = code.multiply_add(value, other, total)
                place = code.whole(_pair(code, k, inputs, which, first))
                total = code.builder.fmul(total, sign)
                code.store(
                    products, place, _add_earlier(code, total, products, place, chunks, tile)
                )


def _add_earlier(
    code: Code, total: Value, products: Value, place: Chunk, chunks: list[Chunk], tile: int
) -> Value:
    """Adds what a row's earlier tiles left in `products`."""
    start = chunks[0].start
    if isinstance(start, int) and tile == 0:
        return total
    summed = code.builder.fadd(total, code.load(products, place))
    if isinstance(start, int):
        return summed
    return code.builder.select(code.builder.icmp_signed("==", start, ADDRESS(0)), total, summed)


@emitted()
def update(
    code: Code,
    dim: int,
    inputs: list[Value],
    changes: list[Value],
    rows: Value,
    signs: Value,
    count: Value,
    errors: Value,
    first: Value,
    output_scale: Value,
) -> None:
    """With g = signs[k] * error of the pair: change += g * rows[k], then rows[k] += g * input.

    `output_scale` multiplies the second of these.
    The inputs and their changes stay in registers while each output row passes through once.
    """
    for chunks in code.tiles(dim, (code.registers - 4) // (2 * len(inputs))):
        scale = code.splat(output_scale)
        held = [[code.builder.fmul(scale, code.load(row, at)) for at in chunks] for row in inputs]
        totals = [[code.variable(code.load(row, chunk)) for chunk in chunks] for row in changes]
        with code.loop(count) as k:
            row, sign = code.read(rows, k, ADDRESS), code.read(signs, k)
            pairs = [_pair(code, k, inputs, which, first) for which in range(len(inputs))]
            steps = [code.splat(code.builder.fmul(code.read(errors, at), sign)) for at in pairs]
            for index, chunk in enumerate(chunks):
                before = after = code.load(row, chunk)
                for step, sums in zip(steps, totals, strict=True):
                    code.accumulate(sums[index], step, before)
                for step, values in zip(steps, held, strict=True):
                    after = code.multiply_add(step, values[index], after)
                code.store(row, chunk, after)
        for row, sums in zip(changes, totals, strict=True):
            for chunk, total in zip(chunks, sums, strict=True):
                code.store(row, chunk, code.builder.load(total))
