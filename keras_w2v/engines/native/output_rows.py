"""Which output rows a target trains. They are listed, and fetched, a few positions early."""

from numba import int64, uint64

from keras_w2v.engines.native.compiler import address, at, helper
from keras_w2v.engines.native.records import LISTS, LOOKAHEAD, NOISE_STRIDE, Outputs, Workspace
from keras_w2v.engines.native.row_operations import prefetch
from keras_w2v.engines.native.simd import ADDRESS, INT, Code, Value, emitted
from keras_w2v.engines.native.tables import Table, row_address

_CACHED_LEVELS = 10  # the top of the tree is in the cache anyway


@emitted()
def _list_path(
    code: Code,
    depth: Value,
    place: Value,
    level_starts: Value,
    levels: Value,
    hot: list[Value],
    shared: list[Value],
    rows: Value,
    signs: Value,
) -> None:
    """`HuffmanTree.path` and `row_address` for a register of levels at a time.

    `hot` is (address, stride, rows) and `shared` is (address, stride). Levels past `depth` get
    entries that nothing reads.
    """
    builder = code.builder

    def each(value: Value) -> Value:
        return code.splat(INT(value) if isinstance(value, int) else builder.trunc(value, INT))

    with code.loop(code.vectors_for(levels)) as index:
        chunk = code.whole(index)
        level = builder.add(each(chunk.start), code.integers(list(range(code.lanes))))
        below = builder.sub(builder.sub(each(depth), level), each(1))
        below = builder.select(builder.icmp_unsigned("<", below, each(31)), below, each(31))
        turns = builder.lshr(each(place), below)
        starts = builder.bitcast(code.load(level_starts, chunk), code.integers)
        node = builder.add(starts, builder.lshr(turns, each(1)))
        is_right = builder.icmp_unsigned("!=", builder.and_(turns, each(1)), each(0))
        code.store(signs, chunk, builder.select(is_right, code.constant(1), code.constant(-1)))

        is_hot = builder.icmp_unsigned("<", node, each(hot[2]))
        base = builder.select(is_hot, code.splat(hot[0]), code.splat(shared[0]))
        stride = builder.select(is_hot, each(hot[1]), each(shared[1]))
        offset = builder.mul(builder.zext(node, base.type), builder.zext(stride, base.type))
        target = builder.bitcast(code.pointer(rows, chunk.start, ADDRESS), base.type.as_pointer())
        builder.store(builder.add(base, offset), target, align=8)


@helper
def list_of(p: int) -> int:
    """Which of the workspace's lists holds the output rows of position p."""
    return uint64(p & (LISTS - 1))


@helper
def list_outputs(dim: int, outputs: Outputs, table: Table, space: Workspace, p: int) -> None:
    """Lists the rows and signs of the target at position p, and starts to fetch the rare ones."""
    word, entry = max(at(space.words, p), 0), list_of(p)
    if outputs.negatives:
        space.output_rows[entry, 0] = row_address(table, word)
        # A noise word serves several positions, further apart than a window. Each position still
        # sees independent draws, but only one of its rows has to come from memory.
        for k in range(outputs.negatives):
            noise = at(space.noise, p + k * NOISE_STRIDE)
            space.output_rows[entry, uint64(k + 1)] = row_address(table, noise)
        prefetch(dim, space.output_rows[entry, 0])
        prefetch(dim, space.output_rows[entry, uint64(outputs.negatives)])
        return
    prefetch(1, address(outputs.leaves, max(at(space.words, p + LOOKAHEAD), 0)))
    depth, place = outputs.leaves[uint64(word), 0], outputs.leaves[uint64(word), 1]
    hot = (address(table.hot.rows, 0), table.hot.rows.strides[0], len(table.hot.rows))
    shared = (address(table.shared, 0), table.shared.strides[0])
    rows, signs = address(space.output_rows, int64(entry)), address(space.signs, int64(entry))
    _list_path(
        depth, place, address(outputs.level_starts, 0), outputs.most, hot, shared, rows, signs
    )
    space.output_counts[entry] = depth
    for level in range(_CACHED_LEVELS, depth):
        prefetch(dim, space.output_rows[entry, uint64(level)])
