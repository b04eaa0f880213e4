"""The builtins that loop, and `operator`, for inlining. Nothing here is ever run as is."""

import functools
import operator
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from clew.compiler.frontend.registry import replaces
from clew.compiler.library.inquiries import is_iterator, is_sized, is_string
from clew.compiler.library.prelude import collect
from clew.compiler.library.primitives import (
    any_order,
    copied,
    indexable,
    is_compensated,
    is_shuffled,
    may_be_real,
    new,
    poke,
    require,
    set_length,
    shuffled,
    type_of,
)
from clew.compiler.values import ANYTHING

MISSING: Any = ANYTHING

OPERATORS: dict[Any, Callable[..., Any]] = {
    operator.add: lambda x, y, /: x + y,
    operator.sub: lambda x, y, /: x - y,
    operator.mul: lambda x, y, /: x * y,
    operator.truediv: lambda x, y, /: x / y,
    operator.floordiv: lambda x, y, /: x // y,
    operator.mod: lambda x, y, /: x % y,
    operator.pow: lambda x, y, /: x**y,
    operator.and_: lambda x, y, /: x & y,
    operator.or_: lambda x, y, /: x | y,
    operator.xor: lambda x, y, /: x ^ y,
    operator.lshift: lambda x, y, /: x << y,
    operator.rshift: lambda x, y, /: x >> y,
    operator.lt: lambda x, y, /: x < y,
    operator.le: lambda x, y, /: x <= y,
    operator.eq: lambda x, y, /: x == y,
    operator.ne: lambda x, y, /: x != y,
    operator.ge: lambda x, y, /: x >= y,
    operator.gt: lambda x, y, /: x > y,
    operator.is_: lambda x, y, /: x is y,
    operator.is_not: lambda x, y, /: x is not y,
    operator.contains: lambda x, y, /: y in x,
    operator.getitem: lambda x, y, /: x[y],
    operator.neg: lambda x, /: -x,
    operator.pos: lambda x, /: +x,
    operator.invert: lambda x, /: ~x,
    operator.abs: lambda x, /: abs(x),
    operator.index: lambda x, /: range(x).stop,
    operator.not_: lambda x, /: not x,
    operator.truth: lambda x, /: bool(x),
}
for original, replacement in OPERATORS.items():
    replaces(original)(replacement)

replaces(deque)(partial(collect, deque))


@replaces(operator.itemgetter)
def item_getter(first: Any, /, *others: Any) -> Callable[[Any], Any]:
    return getter(operator.getitem, first, others)


@replaces(operator.attrgetter)
def attribute_getter(first: str, /, *others: str) -> Callable[[Any], Any]:
    return getter(dotted, first, others)


def getter(get: Any, first: Any, others: Any) -> Callable[[Any], Any]:
    if others:
        return lambda owner: (get(owner, first), *(get(owner, key) for key in others))
    return lambda owner: get(owner, first)


def dotted(owner: Any, path: str) -> Any:
    name, dot, rest = path.partition(".")
    return dotted(getattr(owner, name), rest) if dot else getattr(owner, name)


@replaces(bool, folds=True)
def boolean(x: Any = False, /) -> bool:
    return not not x  # noqa: SIM208


@replaces(iter)
def iterator(items: Any, /) -> Any:
    if is_iterator(items):
        return items
    len(items)  # which faults or is refused unless it is a container
    return (item for item in items)


@replaces(enumerate)
def enumerated(items: Iterable[Any], /, start: int = 0) -> Iterator[tuple[int, Any]]:
    for item in items:
        yield start | 0, item
        start += 1


@replaces(reversed)
def backward(sequence: Any) -> Iterator[Any]:
    require(type_of(sequence) is not set and type_of(sequence) is not frozenset)
    return down_from(indexable(sequence), len(sequence))


def down_from(sequence: Any, length: int) -> Iterator[Any]:
    for at in range(length - 1, -1, -1):
        if at >= len(sequence):  # it has shrunk
            return
        yield sequence[at]


@replaces(map)
def mapped(function: Callable[..., Any], items: Iterable[Any], /, *others: Any) -> Iterator[Any]:
    if others:
        return (function(*row) for row in zip(items, *others))  # noqa: B905
    return (function(item) for item in items)


@replaces(filter)
def filtered(function: Callable[[Any], Any] | None, items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item


@replaces(list)
def listed(items: Any = (), /) -> Any:
    if is_shuffled(items):
        return shuffled(collect(list, any_order(items)))
    if not is_sized(items):
        return collect(list, items)
    result, length = new(list, len(items) + 2), 0  # with some room to grow
    if not copied(result, items, 0, len(items)):
        for item in items:
            poke(result, length, item)
            length += 1
        set_length(result, length)
    return result


def first_item(items: Iterable[Any], *default: Any) -> Any:
    for item in items:
        return item
    return default[0]


@replaces(any, folds=True)
def any_true(items: Iterable[Any], /) -> bool:
    if is_shuffled(items):  # Test them all, in case one that Python meets first raises.
        return sum(bool(item) for item in items) > 0
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@replaces(all, folds=True)
def all_true(items: Iterable[Any], /) -> bool:
    if is_shuffled(items):
        return not sum(not item for item in items)
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


@replaces(sum, folds=True)
def total(items: Iterable[Any], /, start: Any = 0) -> Any:
    require(not is_string(start))
    error, has_ints = 0, isinstance(start, int) and start != 0
    for item in any_order(items):
        require(not is_shuffled(items) or (isinstance(item, int) and not may_be_real(start)))
        before, start = start, start + item
        if is_compensated(before, item):
            require(not has_ints)
            large, small = (before, item) if abs(before) >= abs(item) else (item, before)
            error += large - start + small
        else:
            has_ints = True
    return start + error if may_be_real(error) else start


def extreme(largest: bool, args: Any, key: Any, *default: Any) -> Any:
    found, best, best_rank = False, MISSING, MISSING
    require(len(args) == 1 or not default)
    items = args[0] if len(args) == 1 else args
    for item in any_order(items, True) if key is None else items:
        rank = item if key is None else key(item)
        if not found or (rank > best_rank if largest else rank < best_rank):
            found, best, best_rank = True, item, rank
    return best if found else default[0]


@replaces(functools.reduce)
def reduce(function: Callable[[Any, Any], Any], items: Iterable[Any], /, *initial: Any) -> Any:
    found, result = bool(initial), initial[0] if initial else MISSING
    for item in items:
        found, result = True, function(result, item) if found else item
    require(found)
    return result


def starred(items: Iterable[Any], before: int, after: int) -> Any:
    row = tuple(items)
    require(len(row) >= before + after)
    return row[:before], list(row[before : len(row) - after]), row[len(row) - after :]
