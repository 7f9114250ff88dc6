"""A small way to write vector code in Python, which Numba places inside the kernel.

A function under `@emitted` runs once, at compile time. Its Python loops unroll into instructions
on the widest vector registers that the processor has.
"""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

MOST_LANES = 16
FLOAT, INT, ADDRESS = ir.FloatType(), ir.IntType(32), ir.IntType(64)
Value = Any  # an LLVM value


class Chunk(NamedTuple):
    """The floats of a row that one register holds."""

    start: Value
    width: int


class Code:
    """Emits vector instructions. Memory is named by a byte address and an index of elements."""

    def __init__(self, builder: ir.IRBuilder, features: str) -> None:
        self.builder = builder
        if "+avx512f" in features:
            self.lanes, self.registers = 16, 32
        elif "+avx" in features:
            self.lanes, self.registers = 8, 16
        else:
            self.lanes, self.registers = 4, 32 if "+neon" in features else 16
        self.vector = ir.VectorType(FLOAT, self.lanes)
        self.integers = ir.VectorType(INT, self.lanes)

    def pointer(self, address: Value, index: Value, element: ir.Type) -> Value:
        base = self.builder.inttoptr(address, element.as_pointer())
        return self.builder.gep(base, [ADDRESS(index) if isinstance(index, int) else index])

    def read(self, address: Value, index: Value, element: ir.Type = FLOAT) -> Value:
        return self.builder.load(self.pointer(address, index, element))

    def _chunk_pointer(self, address: Value, chunk: Chunk) -> Value:
        kind = ir.VectorType(FLOAT, chunk.width).as_pointer()
        return self.builder.bitcast(self.pointer(address, chunk.start, FLOAT), kind)

    def load(self, address: Value, chunk: Chunk) -> Value:
        """A chunk of a row, filled up with zeros."""
        value = self.builder.load(self._chunk_pointer(address, chunk), align=4)
        picks = [min(lane, chunk.width) for lane in range(self.lanes)]
        return self.shuffle(value, value.type(None), picks)

    def store(self, address: Value, chunk: Chunk, value: Value) -> None:
        value = self.shuffle(value, value, list(range(chunk.width)))
        self.builder.store(value, self._chunk_pointer(address, chunk), align=4)

    def whole(self, index: Value) -> Chunk:
        """The `index`-th full vector of an array."""
        return Chunk(self.builder.mul(index, ADDRESS(self.lanes)), self.lanes)

    def vectors_for(self, count: Value) -> Value:
        """How many vectors hold `count` elements."""
        return self.builder.udiv(
            self.builder.add(count, ADDRESS(self.lanes - 1)), ADDRESS(self.lanes)
        )

    def shuffle(self, first: Value, second: Value, picks: list[int]) -> Value:
        return self.builder.shuffle_vector(first, second, ir.VectorType(INT, len(picks))(picks))

    def constant(self, number: float) -> Value:
        return self.vector([float(number)] * self.lanes)

    def splat(self, scalar: Value) -> Value:
        kind = ir.VectorType(scalar.type, self.lanes)
        single = self.builder.insert_element(kind(ir.Undefined), scalar, INT(0))
        return self.shuffle(single, single, [0] * self.lanes)

    def call(self, name: str, result: ir.Type, *arguments: Value, **options: Any) -> Value:
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self.builder.call(function, arguments, **options)

    def lanewise(self, name: str, *arguments: Value) -> Value:
        return self.call(f"llvm.{name}.v{self.lanes}f32", self.vector, *arguments)

    def multiply_add(self, left: Value, right: Value, addend: Value) -> Value:
        return self.lanewise("fmuladd", left, right, addend)

    def total(self, vector: Value) -> Value:
        """The sum of a vector's lanes."""
        name = f"llvm.vector.reduce.fadd.v{self.lanes}f32"
        return self.call(name, FLOAT, FLOAT(-0.0), vector, fastmath=("reassoc",))

    def variable(self, initial: Value) -> Value:
        """A value that a loop may change. LLVM keeps it in a register."""
        return cgutils.alloca_once_value(self.builder, initial)

    def accumulate(self, variable: Value, left: Value, right: Value) -> None:
        self.builder.store(self.multiply_add(left, right, self.builder.load(variable)), variable)

    @contextmanager
    def loop(self, count: Value) -> Iterator[Value]:
        """A loop at run time that LLVM leaves rolled: these are short, with wide bodies."""
        with cgutils.for_range(self.builder, count) as loop:
            yield loop.index
            last_block = self.builder.block
        module = self.builder.module
        hint = module.add_metadata([ir.MetaDataString(module, "llvm.loop.unroll.disable")])
        # A loop's metadata must name itself first, so it is made unique and then patched.
        node = module.add_metadata([ir.MetaDataString(module, str(len(module.metadata))), hint])
        node.operands = (node, hint)
        last_block.terminator.set_metadata("llvm.loop", node)

    def tiles(self, dim: int, registers: int) -> Iterator[list[Chunk]]:
        """Cuts a row into runs of at most `registers` chunks. Full runs share one emitted loop."""
        chunks = -(-dim // self.lanes)
        per_tile = -(-chunks // -(-chunks // registers))
        span = per_tile * self.lanes
        looped = dim // span * span if dim >= 2 * span else 0
        if looped:
            with self.loop(ADDRESS(dim // span)) as index:
                first = self.builder.mul(index, ADDRESS(span))
                starts = [self.builder.add(first, ADDRESS(at)) for at in range(0, span, self.lanes)]
                yield [Chunk(start, self.lanes) for start in starts]
        for first in range(looped, dim, span):
            rest = range(first, min(first + span, dim), self.lanes)
            yield [Chunk(start, min(self.lanes, dim - start)) for start in rest]


def emitted(result: types.Type = types.void) -> Callable[[Callable[..., Any]], Any]:
    """Makes `function(code, ...)` callable from Numba, without its first argument.

    An argument named `dim` arrives as a Python int. Other integers arrive as int64 values, floats
    as float32 values and tuples as lists of values.
    """

    def decorate(function: Callable[..., Any]) -> Any:
        names = function.__code__.co_varnames[1 : function.__code__.co_argcount]

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Value:
            arguments = []
            for name, kind, value in zip(names, signature.args, values, strict=True):
                if name == "dim":
                    arguments.append(kind.literal_value)
                elif isinstance(kind, types.BaseTuple):
                    arguments.append(cgutils.unpack_tuple(builder, value))
                else:
                    wanted = types.float32 if isinstance(kind, types.Float) else types.int64
                    arguments.append(context.cast(builder, value, kind, wanted))
            _, _, features = context.codegen().magic_tuple()
            return function(Code(builder, features), *arguments)

        @functools.wraps(function)
        def typer(_: Any, *kinds: types.Type) -> Any:
            return result(*kinds), generate

        return intrinsic(prefer_literal=True)(typer)

    return decorate
