"""Indexes and loops over NumPy arrays, whose cells lie in the heap as one flat list."""

from __future__ import annotations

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
from clew.compiler.frontend.scalars import as_int, as_value, kind_of
from clew.compiler.ir import Operand
from clew.compiler.library import prelude
from clew.compiler.values import (
    NUMPY_KINDS,
    Kind,
    Refusal,
    Symbolic,
    Value,
    Word,
    describe,
    is_number,
    tuple_items,
)

Axis = tuple[Value, int]  # its length, and how many cells apart its items are


class Strided(Symbolic):
    """An array or a part of one."""

    description = "a NumPy array"

    def __init__(self, whole: Any, first: Operand, axes: list[Axis]) -> None:
        self.whole, self.first, self.axes = whole, first, axes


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
    axes, stride = list[Axis](), 1
    for length in reversed(array.shape):
        axes.insert(0, (length, stride))
        stride *= length
    return Strided(array, 0, axes)


def cells_of(b: Builder, array: Any) -> Any:
    """The flat list that stands for an array in the heap."""
    cells = b.types.memo(array, "cells", lambda: array.ravel().tolist())
    if id(array) in b.types.owned and array.base is None and array.flags.writeable:
        b.types.owned.add(id(cells))
    return cells


def plus(b: Builder, x: Operand, y: Operand) -> Operand:
    return x + y if isinstance(x, int) and isinstance(y, int) else b.emit("add", x, y)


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
        first = plus(b, first, scaled(b, as_int(b, start), stride))
    return Strided(array.whole, first, axes + array.axes[len(indexes) :])


def array_item(b: Builder, container: Value, index: Value) -> Value:
    part = subarray(b, as_strided(b, container), index)
    if part.axes:
        return part
    cell = load_item(b, as_ref(b, cells_of(b, part.whole)), part.first)
    return Word(cell.reg, NUMPY_KINDS[part.whole.dtype.name])


def set_array_item(b: Builder, container: Value, index: Value, value: Value) -> None:
    part = subarray(b, as_strided(b, container), index)
    if part.axes or not is_number(value) or kind_of(b, value) & Kind.ATOM:
        raise Refusal("assigns to a NumPy array other than one number at a time")
    cells = as_ref(b, cells_of(b, part.whole))
    mark_written(b, cells)
    convert = {"int64": int, "float64": float, "bool": bool}[part.whole.dtype.name]
    store_item(b, cells, part.first, b.call(convert, value))


def array_contains(b: Builder, container: Value, item: Value) -> Value:
    array = as_strided(b, container)
    if not is_number(item):
        raise Refusal(f"looks for {describe(item)} in a NumPy array")
    return b.call(prelude.array_contains, array, len(array.axes), item)
