"""Operators and loops, in Python that the translator inlines. Nothing here is ever run as is."""

from collections.abc import Iterable, Iterator
from typing import Any

from clew.compiler.library.primitives import (
    add,
    capacity,
    copied,
    lowest_bit,
    may_be_real,
    new,
    peek,
    plus,
    poll,
    relocate,
    require,
    window,
)


def do_nothing() -> None:
    pass


def either(condition: Any, yes: Any, no: Any) -> Any:
    return yes if condition else no


# Numbers


def power(base: int, exponent: int) -> int:
    require(exponent >= 0)
    if exponent == 2:
        return base * base
    if base == 2:
        return 1 << exponent
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


# Iterators


def bits(mask: int) -> Iterator[int]:
    require(mask >= 0)
    while mask:
        bit = lowest_bit(mask)
        yield bit
        mask ^= bit


def each_in_range(at: int, stop: int, step: int, long: bool) -> Iterator[int]:
    while at < stop if step > 0 else at > stop:
        if long:
            poll()
        yield at
        at += step


def each_item(sequence: Any) -> Iterator[Any]:
    at = plus(0, 0)  # in a register from the start, which spares translating the loop twice
    while True:
        if at >= len(sequence):
            return
        yield peek(sequence, at)
        at = plus(at, 1)


def each_row(array: Any) -> Iterator[Any]:
    for at in range(len(array)):
        yield array[at]


# Ranges


def range_length(start: int, stop: int, step: int) -> int:
    if step > 0:
        return (stop - start + step - 1) // step if start < stop else 0
    return (start - stop - step - 1) // -step if start > stop else 0


def range_contains(start: int, stop: int, step: int, x: int) -> bool:
    return (start <= x < stop if step > 0 else stop < x <= start) and (x - start) % step == 0


# Sequences


def is_outside(sequence: Any, at: int) -> bool:
    return (at < -len(sequence)) | (at >= len(sequence))


def grow(sequence: Any, item: Any) -> None:
    if len(sequence) == capacity(sequence):
        relocate(sequence, 2 * len(sequence) + 8)
    add(sequence, item)


def collect(cls: type, items: Iterable[Any] = (), /) -> Any:
    result = new(cls, 8)
    for item in items:
        grow(result, item)
    return result


def copy_of(cls: type, items: Any) -> Any:
    result = new(cls, len(items))
    add_all(result, items)
    return result


def concatenate(cls: type, first: Any, second: Any) -> Any:
    result = new(cls, len(first) + len(second))
    add_all(result, first)
    add_all(result, second)
    return result


def add_all(result: Any, items: Any) -> None:
    if not copied(result, items, 0, len(items)):
        for item in items:
            add(result, item)


def repeat(cls: type, sequence: Any, times: int) -> Any:
    result = new(cls, len(sequence) * max(times, 0))
    for _ in range(times):
        add_all(result, sequence)
    return result


def clamp(index: int | None, default: int, length: int, low: int) -> int:
    if index is None:
        return default
    require(not may_be_real(index))
    return max(index + length, low) if index < 0 else min(index, length + low)


def cut(start: int | None, stop: int | None, length: int) -> tuple[int, int]:
    """Where a slice of step 1 starts, and its length."""
    first = int(clamp(start, 0, length, 0))
    return first, max(int(clamp(stop, length, length, 0)) - first, 0)


def stretch_of(cls: type, sequence: Any, start: Any, stop: Any) -> Any:
    """A slice of step 1. That of a tuple shares its items."""
    first, length = cut(start, stop, len(sequence))
    if cls is tuple:
        return window(sequence, first, length)
    result = new(cls, length)
    if not copied(result, sequence, first, length):
        for at in range(first, first + length):
            add(result, peek(sequence, at))
    return result


def places(length: int, start: Any, stop: Any, step: Any) -> range:
    """The indexes that a slice takes."""
    step = 1 if step is None else step
    if step > 0:
        return range(clamp(start, 0, length, 0), clamp(stop, length, length, 0), step)
    return range(clamp(start, length - 1, length, -1), clamp(stop, -1, length, -1), step)


def slice_of(cls: type, sequence: Any, start: Any, stop: Any, step: Any) -> Any:
    taken = places(len(sequence), start, stop, step)
    result = new(cls, len(taken))
    for at in taken:
        add(result, sequence[at])
    return result


def range_slice(numbers: range, first: int, _: int, stride: int, *cut: Any) -> range:
    taken = places(len(numbers), *cut)
    return range(first + taken.start * stride, first + taken.stop * stride, taken.step * stride)


def assign_each(items: Any, start: Any, stop: Any, step: Any, others: Any) -> None:
    """To a slice that has a step. Only a step of 1 may change the length, and that hands over."""
    for at, other in zip(places(len(items), start, stop, step), list(others), strict=True):
        items[at] = other


def contains(items: Iterable[Any], wanted: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


def differ(one: Any, other: Any) -> bool:
    """As containers compare their items, which is never by `__ne__`."""
    return not one == other  # noqa: SIM201


def same_items(first: Any, second: Any) -> bool:
    if len(first) != len(second):
        return False
    at = 0
    for item in second:
        if differ(first[at], item):
            return False
        at += 1  # noqa: SIM113
    return True


def precedes(first: Any, second: Any, or_equal: bool) -> Any:
    for one, other in zip(first, second):  # noqa: B905
        if differ(one, other):
            return one < other
    return len(first) < len(second) + or_equal


def linear_position(items: Iterable[Any], wanted: Any) -> int:
    for at, item in enumerate(items):
        if item == wanted:
            return at
    return -1
