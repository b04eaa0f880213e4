"""What raw code may use beyond ordinary Python: addresses, double words and vectors.

Raw code is for loops that are written to be compiled, and reads like C. Its numbers wrap at 64
bits, nothing is checked, and it has no heap. `cells[i]` is the cell that lies `i` cells past an
address, and a parameter that is annotated with a `Record` class has that record's fields.
"""

from __future__ import annotations

from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.registry import primitive
from clew.compiler.frontend.scalars import as_int
from clew.compiler.ir import Reg
from clew.compiler.records import Record
from clew.compiler.values import Kind, Row, Symbolic, Value, Word

Cells = Any  # the address of 64-bit cells
# A vector is eight cells as one value, for `& | ^ +`. LLVM splits it on narrower processors.
HALF, CELL, VECTOR = 32, 64, 512  # the bits that one `read` or `write` moves


class RecordAt(Symbolic):
    """The address of a record."""

    def __init__(self, reg: Reg, cls: type[Record]) -> None:
        self.address, self.cls = Word(reg, Kind.ADDRESS), cls

    def cell(self, name: str) -> int:
        return int(getattr(self.cls, name).offset // 8)


def operation(b: Builder, name: str, *args: Value, note: Any = None, kind: Kind = Kind.INT) -> Word:
    return Word(b.emit(name, *(as_int(b, arg) for arg in args), note=note), kind)


def parts(b: Builder, whole: Word, count: int) -> Row:
    return Row(tuple(operation(b, "part", whole, note=at) for at in range(count)))


@primitive
def call(b: Builder, name: str, results: int, *args: Value) -> Row:
    """Call a function that is already in the same LLVM module. None is the null address."""
    words = [pointer(b, 0) if arg is None else getattr(arg, "address", arg) for arg in args]
    whole = operation(b, "call", *words, note=name)
    return parts(b, whole, results)


@primitive
def moved(b: Builder, cells: Value, distance: Value) -> Word:
    """The address so many bytes further on."""
    return operation(b, "advance", cells, distance, kind=Kind.ADDRESS)


@primitive
def pointer(b: Builder, number: Value) -> Word:
    """A number as an address."""
    return operation(b, "pointer", number, kind=Kind.ADDRESS)


@primitive
def prefetch(b: Builder, cells: Value) -> None:
    """Start to bring a cell that will soon be written into the cache."""
    b.effect("prefetch", cells.reg)


@primitive
def read(b: Builder, cells: Value, index: Value, bits: int = CELL) -> Word:
    """The item at an index, where each item has so many bits."""
    return operation(b, "read", cells, index, note=bits)


@primitive
def write(b: Builder, cells: Value, index: Value, value: Value, bits: int = CELL) -> None:
    """The reverse of `read`."""
    b.effect("write", cells.reg, as_int(b, index), as_int(b, value), note=bits)


@primitive
def multiply_add(b: Builder, x: Value, y: Value, first: Value, second: Value) -> Row:
    """The low and high cells of `x * y + first + second`, all unsigned."""
    return parts(b, operation(b, "muladd", x, y, first, second), 2)


@primitive
def ones(b: Builder, x: Value) -> Word:
    """How many bits are set in a cell, or in each cell of a vector."""
    return operation(b, "popcount", x)


@primitive
def spread(b: Builder, x: Value) -> Word:
    """The vector that has a number in every cell."""
    return operation(b, "spread", x)


@primitive
def total(b: Builder, vector: Value) -> Word:
    """The sum of a vector's cells."""
    return operation(b, "total", vector)


@primitive
def zeros(b: Builder, vector: Value) -> Word:
    """A mask with a bit for each cell that is 0."""
    return operation(b, "zeros", vector)


@primitive
def compress(b: Builder, vector: Value, mask: Value) -> Word:
    """The cells that a mask picks, moved to the front."""
    return operation(b, "compress", vector, mask)
