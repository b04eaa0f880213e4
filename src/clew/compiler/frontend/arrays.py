"""Indexes, compares and reduces NumPy arrays, whose cells lie in the heap as one flat list."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from typing import Any

from clew.compiler.encoding import words_of
from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.constants import is_written
from clew.compiler.frontend.memory import (
    as_ref,
    checked_index,
    load_item,
    mark_written,
    scaled,
    store_item,
)
from clew.compiler.frontend.registry import primitive
from clew.compiler.frontend.scalars import as_int, as_value, kind_of
from clew.compiler.ir import Operand
from clew.compiler.library import flat, prelude
from clew.compiler.values import (
    NUMPY_KINDS,
    Kind,
    Refusal,
    Symbolic,
    Value,
    Word,
    describe,
    is_number,
    make_tuple,
    tuple_items,
)

Axis = tuple[Value, Operand]  # its length, and how many cells apart its items are
CELL_TYPES = {"int64": int, "float64": float, "bool": bool}
ARRAY_METHODS = {"all", "any", "flatten", "sum", "tolist"}
ARRAY_FIELDS = {"T", "shape", "size"}


class Strided(Symbolic):
    """An array or a part of one."""

    description = "a NumPy array"

    def __init__(self, cells: Value, dtype: str, first: Operand, axes: list[Axis]) -> None:
        self.cells, self.dtype, self.first, self.axes = cells, dtype, first, axes


def is_array(value: Value) -> bool:
    cls = type(value)
    return cls is Strided or (cls.__name__ == "ndarray" and cls.__module__ == "numpy")


def numpy_scalar(b: Builder, value: Value) -> Value:
    """One of NumPy's numbers as a word, which keeps it from being folded as Python's."""
    kind = b.types.shape(value)
    if not isinstance(kind, Kind):
        return value
    return Word(b.emit("move", *words_of(b.types, value, kind)), kind)


def as_strided(b: Builder, array: Value) -> Strided:
    """A whole array as a part of itself."""
    if isinstance(array, Strided):
        return array
    if not (array.ndim and array.size):
        raise Refusal("uses a NumPy array that has no rows")
    if array.dtype.name not in NUMPY_KINDS:
        raise Refusal(f"uses a NumPy array of {array.dtype} (convert it with .tolist())")
    owner = array
    while (owner := getattr(owner, "base", getattr(owner, "obj", None))) is not None:
        if is_array(owner) and is_written(b, cells_of(b, owner)):
            raise Refusal("reads a view of a NumPy array that changes")
    b.types.has_numpy = True
    return Strided(cells_of(b, array), array.dtype.name, 0, packed(b, array.shape))


def packed(b: Builder, lengths: Sequence[Value]) -> list[Axis]:
    """The axes of an array whose cells lie one after another."""
    axes: list[Axis] = [(lengths[-1], 1)]
    for length in reversed(lengths[:-1]):
        axes.insert(0, (length, times(b, as_int(b, axes[0][0]), axes[0][1])))
    return axes


def cells_of(b: Builder, array: Any) -> Any:
    """The flat list that stands for an array in the heap."""
    cells = b.types.memo(array, "cells", lambda: array.ravel().tolist())
    if id(array) in b.types.owned and array.base is None and array.flags.writeable:
        b.types.owned.add(id(cells))
    return cells


def plus(b: Builder, x: Operand, y: Operand) -> Operand:
    return x + y if isinstance(x, int) and isinstance(y, int) else b.emit("add", x, y)


def times(b: Builder, x: Operand, y: Operand) -> Operand:
    return scaled(b, x, y) if isinstance(y, int) else b.emit("mul", x, y)


def subarray(b: Builder, array: Strided, index: Value) -> Strided:
    """The part that some ints and slices pick. With no axes left, it is one cell."""
    indexes = tuple_items(index) or (index,)
    if len(indexes) > len(array.axes):
        raise b.fail()
    first, axes = array.first, list[Axis]()
    for at, (length, stride) in zip(indexes, array.axes, strict=False):
        if type(at) is slice and at.step is None:
            start, length = tuple_items(b.call(prelude.cut, at.start, at.stop, length)) or ()
            axes.append((length, stride))
        elif is_number(at) and Kind.BOOL not in kind_of(b, at):
            start = as_value(checked_index(b, at, length))
        else:
            raise Refusal("indexes a NumPy array with other than ints and slices of step 1")
        first = plus(b, first, times(b, as_int(b, start), stride))
    return Strided(array.cells, array.dtype, first, axes + array.axes[len(indexes) :])


def array_item(b: Builder, container: Value, index: Value) -> Value:
    part = subarray(b, as_strided(b, container), index)
    if part.axes:
        return part
    cell = load_item(b, as_ref(b, part.cells), part.first)
    return Word(cell.reg, NUMPY_KINDS[part.dtype])


def set_array_item(b: Builder, container: Value, index: Value, value: Value) -> None:
    part = subarray(b, as_strided(b, container), index)
    if part.axes or not is_number(value) or kind_of(b, value) & Kind.ATOM:
        raise Refusal("assigns to a NumPy array other than one number at a time")
    cells = as_ref(b, part.cells)
    mark_written(b, cells)
    store_item(b, cells, part.first, b.call(CELL_TYPES[part.dtype], value))


def array_field(b: Builder, container: Value, name: str) -> Value:
    """One of `ARRAY_FIELDS`."""
    array = as_strided(b, container)
    if name == "T":
        return Strided(array.cells, array.dtype, array.first, array.axes[::-1])
    shape = make_tuple(length for length, _ in array.axes)
    return shape if name == "shape" else b.call(math.prod, shape)


def array_contains(b: Builder, container: Value, item: Value) -> Value:
    array = as_strided(b, container)
    if not is_number(item):
        raise Refusal(f"looks for {describe(item)} in a NumPy array")
    return b.call(flat.holds, array, len(array.axes), item)


def compare_cells(b: Builder, test: Any, container: Value, number: Value) -> Strided:
    """`array == number` and the like, as a new array."""
    array = as_strided(b, container)
    cells = b.call(flat.compared, array, len(array.axes), test, number)
    return Strided(cells, "bool", 0, packed(b, [length for length, _ in array.axes]))


def is_reduction(function: Value) -> bool:
    numpy = sys.modules.get("numpy")
    return bool(numpy) and any(function is getattr(numpy, name) for name in flat.REDUCTIONS)


@primitive
def array_method(
    b: Builder, name: str, container: Value, /, *args: Value, **keywords: Value
) -> Value:
    """One of `ARRAY_METHODS`, or of NumPy's functions in `flat.REDUCTIONS`."""
    array = as_strided(b, container)
    axes = len(array.axes)
    if args or keywords or (name == "sum" and array.dtype == "float64"):  # which NumPy pairs up
        raise Refusal(f"calls NumPy's {name} with options, or to add floats")
    if name == "tolist":
        return b.call(flat.nested, array, axes, CELL_TYPES[array.dtype])
    if name == "flatten":
        cells = b.call(flat.converted, array, axes, CELL_TYPES[array.dtype])
        return Strided(cells, array.dtype, 0, [(b.call(len, cells), 1)])
    result = b.call(flat.REDUCTIONS[name], array, axes)
    numpy = sys.modules["numpy"]
    kind = kind_of(b, getattr(numpy, name)(numpy.ones(1, array.dtype)))  # as this NumPy has it
    return Word(b.emit("move", as_int(b, result)), kind)
