"""Turns constants into words. Tables may be large, so it takes many at a time."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from itertools import compress
from operator import itemgetter
from typing import Any

from clew.compiler.ir import Operand, Pointer
from clew.compiler.shapes import (
    ATOMS,
    FIRST_ATOM,
    Region,
    RowShape,
    Shape,
    alternatives,
    branch_of,
    float_bits,
    is_maybe,
    is_string,
    is_union,
)
from clew.compiler.typestate import PLAIN_KINDS, TypeState
from clew.compiler.values import (
    ANYTHING,
    Kind,
    Refusal,
    as_row,
    code_points,
)

Place = Callable[[Sequence[Any], Region], Any]  # gives the addresses of constant containers


def pointers(containers: Sequence[Any], region: Region) -> list[Pointer]:
    return [Pointer(container, region) for container in containers]


def words_of(types: TypeState, value: Any, shape: Shape) -> list[Operand]:
    """A constant, laid out in a shape that covers it."""
    return [column[0] for column in columns(types, [value], shape)]


def columns(
    types: TypeState, values: Sequence[Any], shape: Shape, place: Place = pointers
) -> list[Any]:
    """For each word of a shape, what it is in each of some constants."""
    if shape is Kind.INT and {*map(type, values)} == {int}:  # which are words already
        return [values]
    blanks = {id(ANYTHING), id(types.placeholder)}
    if not blanks.isdisjoint(map(id, values)):
        return some_columns(types, values, [id(one) not in blanks for one in values], shape, place)
    if isinstance(shape, Region):
        return [place(values, shape)]
    if is_maybe(shape):
        present = [value is not None for value in values]
        inner = some_columns(types, values, present, shape.items[1], place)  # type: ignore[union-attr]
        return [[*map(int, present)], *inner]
    if isinstance(shape, RowShape) and is_union(shape):
        sorts = [*map(sort_of, values)]
        samples = dict(zip(sorts, values, strict=True)).items()
        shapes = {sort: types.variable(types.shape(one), None) for sort, one in samples}
        tags = [*map({sort: branch_of(shape, one) for sort, one in shapes.items()}.get, sorts)]
        found = [tags]
        for at, one in enumerate(alternatives(shape)):
            found += some_columns(types, values, [tag == at for tag in tags], one, place)
        return found
    if isinstance(shape, RowShape):
        rows = values if shape.cls is tuple else [parts(types, one, shape) for one in values]
        pairs = zip(transposed(rows, len(shape.items)), shape.items, strict=True)
        return [column for part, inner in pairs for column in columns(types, part, inner, place)]
    if shape is Kind.INT or shape is Kind.BOOL:
        return [[*map(int, values)]]
    if shape is Kind.FLOAT and {*map(type, values)} == {float}:
        return [array("q", array("d", values).tobytes()).tolist()]
    if is_string(shape):
        return [[*map(types.atom, values)]]
    if not isinstance(shape, Kind):
        return []
    distinct = dict(zip(map(id, values), values, strict=True))  # A table is often full of one.
    words = {key: word(types, value, shape) for key, value in distinct.items()}
    return [[*map(words.__getitem__, map(id, values))]]


def transposed(rows: Sequence[Any], width: int) -> list[list[Any]]:
    """Like `zip(*rows)`, which is slow on many rows."""
    return [[*map(itemgetter(at), rows)] for at in range(width)]


def sort_of(value: Any) -> Any:
    """The same for the values that surely take the same branch of a union."""
    if type(value) is str:
        return str, len(value) == 1
    return id(value) if callable(value) else type(value)


def some_columns(
    types: TypeState, values: Sequence[Any], wanted: list[bool], shape: Shape, place: Place
) -> list[Any]:
    """`columns`, with zeros for the values that are not wanted."""
    found = map(iter, columns(types, [*compress(values, wanted)], shape, place))
    return [[next(column) if one else 0 for one in wanted] for column in found]


def parts(types: TypeState, value: Any, shape: RowShape) -> tuple[Any, ...]:
    if shape.cls is str:
        return (code_points(value),)
    return as_row(types.snapshot(value)).items  # type: ignore[union-attr]


def word(types: TypeState, value: Any, kind: Kind) -> int:
    if type(value).__module__ == "numpy":
        value = value.item()
    if kind & Kind.REAL:
        return float_bits(value)
    if type(value) not in PLAIN_KINDS:
        return types.atom(value)
    if kind & Kind.ATOM and 0 <= value - FIRST_ATOM < ATOMS:
        raise Refusal(f"mixes {value} with None or strings")
    return int(value)
