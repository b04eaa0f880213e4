"""Puts sets in an order that is the same in every process, so that checkpoints resume."""

import re
from collections.abc import Iterable
from numbers import Number
from typing import Any

UNSTEADY = re.compile(r"\{| at 0x")  # in the repr of a set or an object


def steady(things: Iterable[Any]) -> list[Any]:
    """A list, which for a set is sorted."""
    if not isinstance(things, set | frozenset):
        return list(things)
    return sorted(things, key=None if set(map(type, things)) in ({int}, {str}) else spelling)


def settled(things: Iterable[Any]) -> Iterable[Any]:
    """The things in their own order, unless that differs from process to process."""
    return steady(things) if is_shuffled(things) else things


def is_shuffled(things: object) -> bool:
    """Whether it is a set whose order may differ in the next process."""
    return isinstance(things, set | frozenset) and not is_numeric(things)


def is_numeric(thing: object) -> bool:
    """Numbers have the same hash in every process, unlike strings and most objects."""
    if isinstance(thing, tuple | set | frozenset):
        return all(map(is_numeric, thing))
    return isinstance(thing, Number)


def spelling(thing: Any, depth: int = 4) -> str:
    """Its `repr`, without the addresses of objects and the chance order of sets."""
    text = repr(thing)
    if isinstance(thing, str) or not UNSTEADY.search(text) or is_numeric(thing):
        return text
    if not depth:  # objects may refer to each other
        return type(thing).__name__
    if isinstance(thing, set | frozenset | tuple | list | dict):
        parts = [spelling(x, depth - 1) for x in (thing.items() if type(thing) is dict else thing)]
        return f"({', '.join(sorted(parts) if isinstance(thing, set | frozenset) else parts)})"
    names = getattr(thing, "__dict__", None) or getattr(thing, "__slots__", ())
    fields = [(name, getattr(thing, name, None)) for name in names]
    title = getattr(thing, "__qualname__", type(thing).__name__)
    return title + (spelling(fields, depth) if fields else "")
