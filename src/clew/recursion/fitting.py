"""Tells whether data has the shapes that code was translated for."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any

from clew.compiler.encoding import transposed
from clew.compiler.shapes import Fixed, Region, RowShape, Shape, alternatives, is_maybe, is_union
from clew.compiler.typestate import DEFAULTLESS, PLAIN_KINDS
from clew.compiler.values import ANYTHING, NUMPY_KINDS, Kind, as_row, atom_kind, is_atom


def fits(values: Sequence[Any], shape: Shape) -> bool:
    """Whether a shape covers some values, apart from the items of containers in the heap."""
    classes = {*map(type, values)}
    if len(classes) > 1:
        groups = defaultdict(list)
        for value in values:
            groups[type(value)].append(value)
        return all(fits(group, shape) for group in groups.values())
    return not classes or values[0] is ANYTHING or alike_fit(values, classes.pop(), shape)


def alike_fit(values: Sequence[Any], cls: type, shape: Any) -> bool:
    if isinstance(shape, Kind):
        return words_fit(values, cls, shape)
    if isinstance(shape, Region):
        return containers_fit(values, cls, shape.find())
    if isinstance(shape, Fixed):
        return all(value is shape.value for value in values)
    if is_maybe(shape):
        return values[0] is None or alike_fit(values, cls, shape.items[1])
    if is_union(shape):
        groups = [[value] for value in values] if callable(values[0]) else [values]
        return all(any(alike_fit(g, cls, one) for one in alternatives(shape)) for g in groups)
    if not isinstance(shape, RowShape) or shape.cls is not cls:
        return False
    if cls is str:  # as its code points
        [points] = shape.items
        return not isinstance(points, RowShape) or {*map(len, values)} == {len(points.items)}
    rows = values if cls is tuple else [as_row(value).items for value in values]  # type: ignore[union-attr]
    if {*map(len, rows)} != {len(shape.items)}:
        return False
    return all(map(fits, transposed(rows, len(shape.items)), shape.items))


def words_fit(values: Sequence[Any], cls: type, kind: Kind) -> bool:
    if cls in PLAIN_KINDS:
        return PLAIN_KINDS[cls] in kind
    if cls is str:
        return Kind.STRING in kind or (Kind.TEXT in kind and {*map(len, values)} == {1})
    if cls is float:
        may_be = Kind.REAL if all(map(math.isinf, values)) else Kind.FLOAT
        return bool(kind & may_be) and not any(map(math.isnan, values))
    if cls.__module__ == "numpy" and cls.__name__ in NUMPY_KINDS:
        return NUMPY_KINDS[cls.__name__] in kind and all(value == value for value in values)
    return all(is_atom(value) and atom_kind(value) in kind for value in values)


def containers_fit(values: Sequence[Any], cls: type, region: Region) -> bool:
    if region.type is dict and cls in DEFAULTLESS:
        factories = {getattr(one, "default_factory", None) or DEFAULTLESS[cls] for one in values}
        return factories <= region.factories.keys()
    return cls is region.type and (cls is not deque or all(one.maxlen is None for one in values))


def entries_fit(tables: Sequence[Any], region: Region) -> bool:
    """Whether some dicts have, under each string, the type that code expects there."""
    known, groups = region.by_key, defaultdict(list)
    for table in tables:
        for key, value in table.items():
            groups[key if type(key) is str and key in known else None, type(value)].append(value)
    return all(
        fits(values, known.get(key)) or fits(values, known.get(None))
        for (key, _), values in groups.items()
    )
