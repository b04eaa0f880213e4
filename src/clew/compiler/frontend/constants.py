"""Tells which values are known for good, and computes with those at once."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.shapes import Region
from clew.compiler.values import (
    ANYTHING,
    CONTAINERS,
    DICTS,
    SETS,
    STORED,
    Bag,
    Ref,
    Refusal,
    Symbolic,
    Unreachable,
    Value,
    is_atom,
    tuple_items,
)

IMMUTABLE = (int, bool, float, complex, str, bytes, range, frozenset, slice, type(None))
NOT_FOLDED = Symbolic()


def is_constant(b: Builder, value: Value) -> bool:
    """Whether a value, and all inside it, stays as it is now throughout the search."""
    if isinstance(value, Symbolic):
        return False
    if type(value) in IMMUTABLE or is_atom(value):
        return bool(value == value)  # A container that holds NaN finds it by identity.
    if type(value) not in CONTAINERS and tuple_items(value) is None:
        return False
    if id(value) not in b.known_constant:
        b.known_constant[id(value)] = value, False  # in case it contains itself
        inside = value.values() if type(value) in DICTS else value
        steady = not is_written(b, value)
        if steady and not set(map(type, inside)) <= {int, bool, str}:  # tables may be long
            steady = all(is_constant(b, each) for each in inside)
        b.known_constant[id(value)] = value, steady
    return b.known_constant[id(value)][1]


def is_written(b: Builder, sequence: Any) -> bool:
    """Whether any code that has been translated so far changes a constant container."""
    b.types.inspect(sequence)
    known = b.types.constants
    twins = id(sequence), id(b.types.plain_dicts.get(id(sequence)))
    return any(known[key][1].find().written for key in twins if key in known)


def is_unchanged(b: Builder, value: Value) -> bool:
    """Whether it is one known container that keeps its items, even if those change."""
    return type(value) in CONTAINERS and not is_written(b, value)


def fold(b: Builder, function: Callable[..., Any], *args: Value) -> Value:
    """Compute now what cannot change. A new list is a new object each time, so it waits."""
    if unknown := [arg for arg in args if isinstance(arg, Symbolic)]:
        if ANYTHING in unknown:
            raise Unreachable
        return NOT_FOLDED
    if not all(is_constant(b, each) for each in args):
        return NOT_FOLDED
    result = b.evaluate(function, *args)
    if type(result) in (float, complex) and result != result:
        raise b.fail()
    return NOT_FOLDED if type(result) in (list, set, deque, bytearray, *DICTS) else result


def sequence_type(value: Value) -> type | None:
    """The builtin container that a value acts as, if any."""
    if isinstance(value, Ref):
        region: Region = value.region.find()
        return Bag if region.shuffled else STORED.get(region.type)
    return tuple if tuple_items(value) is not None else CONTAINERS.get(type(value))


def has_unknown_order(b: Builder, items: Value) -> bool:
    """A set that changes lies in Python's order only if some code has needed that."""
    if (cls := sequence_type(items)) not in SETS:
        return cls is Bag
    if not isinstance(items, Ref) and not is_written(b, items):
        return False
    region = items.region.find() if isinstance(items, Ref) else b.types.region_of(items)
    b.types.mark(region, "order_used")
    b.types.mark(region, "scanned")
    if (region.written or region.allocated) and b.types.keeps_set_order:
        b.types.keep_order_of(region)
    return bool(region.written or region.allocated) and not region.ordered


def order_matters(b: Builder) -> Refusal:
    """Ends a pass that has met a set's order. The next one keeps sets in CPython's."""
    b.types.keep_set_order()
    return Refusal("depends on the order of a set")
