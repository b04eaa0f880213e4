"""Indexes and loops over NumPy arrays, whose cells lie in the heap as one flat list."""

from __future__ import annotations

from typing import Any

from clew.compiler import prelude
from clew.compiler.iteration import Iteration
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

Axis = tuple[Value, int]  # its length, and how many cells apart its items are


class Strided(Symbolic):
    """An array or a part of one."""

    description = "a NumPy array"

    def __init__(self, whole: Any, first: Value, axes: list[Axis]) -> None:
        self.whole, self.first, self.axes = whole, first, axes


def is_array(value: Value) -> bool:
    cls = type(value)
    return cls is Strided or (cls.__name__ == "ndarray" and cls.__module__ == "numpy")


class Arrays(Iteration):
    def numpy_scalar(self, value: Value) -> Value:
        """One of NumPy's numbers as a word, which keeps it from being folded as Python's."""
        kind = self.facts.shape(value)
        if not isinstance(kind, Kind):
            return value
        return Word(self.emit("move", *self.facts.words(value, kind)), kind)

    def strided(self, array: Value) -> Strided:
        if isinstance(array, Strided):
            return array
        if not (array.ndim and array.size):
            raise Refusal("uses a NumPy array that has no rows")
        if array.dtype.name not in NUMPY_KINDS:
            raise Refusal(f"uses a NumPy array of {array.dtype} (convert it with .tolist())")
        owner = array
        while (owner := getattr(owner, "base", getattr(owner, "obj", None))) is not None:
            if is_array(owner) and self.is_written(self.cells(owner)):
                raise Refusal("reads a view of a NumPy array that changes")
        self.facts.has_numpy = True
        axes, stride = list[Axis](), 1
        for length in reversed(array.shape):
            axes.insert(0, (length, stride))
            stride *= length
        return Strided(array, 0, axes)

    def cells(self, array: Any) -> Any:
        cells = self.facts.memo(array, "cells", lambda: array.ravel().tolist())
        if id(array) in self.facts.owned and array.base is None and array.flags.writeable:
            self.facts.owned.add(id(cells))
        return cells

    def part(self, array: Strided, index: Value) -> Strided:
        indexes = tuple_items(index) or (index,)
        if len(indexes) > len(array.axes):
            raise self.fail()
        first, axes = array.first, list[Axis]()
        for at, (length, stride) in zip(indexes, array.axes, strict=False):
            if type(at) is slice and at.step is None:
                start, length = self.unpack(self.call(prelude.cut, at.start, at.stop, length), 2)
                axes.append((length, stride))
            elif is_number(at) and Kind.BOOL not in self.kind(at):
                start = self.word(self.index(at, length))
            else:
                raise Refusal("indexes a NumPy array with other than ints and slices of step 1")
            first = self.binary("+", first, self.binary("*", start, stride))
        return Strided(array.whole, first, axes + array.axes[len(indexes) :])

    def item(self, container: Value, index: Value) -> Value:
        if not is_array(container):
            return super().item(container, index)
        part = self.part(self.strided(container), index)
        if part.axes:
            return part
        cell = self.peek(self.ref(self.cells(part.whole)), self.number(part.first))
        return Word(cell.reg, NUMPY_KINDS[part.whole.dtype.name])

    def set_item(self, container: Value, index: Value, value: Value) -> None:
        if not is_array(container):
            return super().set_item(container, index, value)
        part = self.part(self.strided(container), index)
        if part.axes or not is_number(value) or self.kind(value) & Kind.ATOM:
            raise Refusal("assigns to a NumPy array other than one number at a time")
        cells = self.ref(self.cells(part.whole))
        self.mark_written(cells)
        convert = {"int64": int, "float64": float, "bool": bool}[part.whole.dtype.name]
        return self.poke(cells, self.number(part.first), self.call(convert, value))

    def length(self, value: Value) -> Value:
        return self.strided(value).axes[0][0] if is_array(value) else super().length(value)

    def attribute(self, owner: Value, name: str) -> Value:
        if is_array(owner) and name == "shape":
            return make_tuple(length for length, _ in self.strided(owner).axes)
        return super().attribute(owner, name)

    def contains(self, container: Value, item: Value) -> Value:
        if not is_array(container):
            return super().contains(container, item)
        array = self.strided(container)
        if not is_number(item):
            raise Refusal(f"looks for {describe(item)} in a NumPy array")
        return self.call(prelude.array_contains, array, len(array.axes), item)

    def in_order(self, items: Value) -> Value:
        return self.call(prelude.each_row, items) if is_array(items) else super().in_order(items)

    def primitive_indexable(self, items: Value) -> Value:
        return items if is_array(items) else super().primitive_indexable(items)
