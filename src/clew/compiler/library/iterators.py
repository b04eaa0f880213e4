"""`zip` and `itertools`, for inlining. Recursion is fine where its depth is a constant.

A function checks its arguments, as the original does at once, and returns a generator.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from clew.compiler.frontend.registry import replaces
from clew.compiler.library.functions import MISSING
from clew.compiler.library.inquiries import OMITTED, is_given, is_iterator, is_known
from clew.compiler.library.integers import gcd_of, lcm_of
from clew.compiler.library.prelude import collect, grow
from clew.compiler.library.primitives import add, indexable, new, peek, poke, poll, require

# Several at a time. Only one can be an iterator, since its loop has all the rest inside.


@replaces(zip)
def zipped(first: Any, *others: Any, strict: bool = False) -> Iterator[Any]:
    if not is_iterator(first) and is_known(strict) and not strict:
        for at, other in enumerate(others):
            if is_iterator(other):
                before = indexable(first), *map(indexable, others[:at])
                return led_from_within(before, zipped(other, *others[at + 1 :]))
    return led_by(first, others, strict)


def led_by(first: Iterable[Any], others: Any, strict: bool) -> Iterator[Any]:
    at, others = 0, tuple(indexable(other) for other in others)
    for item in first:
        row = (item,)
        for other in others:
            if at >= len(other):
                require(not strict)
                return
            row += (other[at],)  # type: ignore[assignment]
        yield row
        at += 1
    for other in others:
        require(not strict or at == len(other))


def led_from_within(before: Any, tails: Iterator[Any]) -> Iterator[Any]:
    """The sequences in front are read first, so an iterator is not asked once they have ended."""
    at = 0
    if all(len(items) for items in before):
        head = tuple(items[0] for items in before)
        for tail in tails:
            yield head + tail
            at += 1
            if any(at >= len(items) for items in before):
                return
            head = tuple(items[at] for items in before)


def transposed(rows: Any) -> Iterator[Any]:
    """`zip(*rows)`, for any number of rows."""
    at = 0
    while rows and all(at < len(indexable(row)) for row in rows):
        yield collect(tuple, (indexable(row)[at] for row in rows))
        at += 1


@replaces(itertools.zip_longest)
def zip_longest(*parts: Any, fillvalue: Any = None) -> Iterator[Any]:
    parts = tuple(map(indexable, parts))
    lengths = tuple(map(len, parts))
    for at in range(max(lengths, default=0)):
        yield tuple(part[at] if at < len(part) else fillvalue for part in parts)
        require(tuple(map(len, parts)) == lengths)


@replaces(itertools.compress)
def compress(data: Iterable[Any], selectors: Iterable[Any]) -> Iterator[Any]:
    return (item for item, wanted in zipped(data, selectors) if wanted)


# One after another


@replaces(itertools.chain)
def chain(*parts: Iterable[Any]) -> Iterator[Any]:
    return flattened(parts)


@replaces(itertools.chain.from_iterable)
def flattened(parts: Iterable[Iterable[Any]], /) -> Iterator[Any]:
    for part in parts:
        yield from part


@replaces(itertools.count)
def count(start: int = 0, step: int = 1) -> Iterator[int]:
    require(isinstance(start, int) and not isinstance(start, bool))
    while True:
        poll()
        yield +start
        start += step


@replaces(itertools.repeat)
def repeat(object: Any, times: Any = OMITTED) -> Iterator[Any]:
    return (object for _ in (range(times) if is_given(times) else count(0, 0)))


@replaces(itertools.cycle)
def cycle(items: Iterable[Any], /) -> Iterator[Any]:
    seen = new(list, 8)
    for item in items:
        grow(seen, item)
        yield item
    while seen:
        poll()
        yield from seen


@replaces(itertools.accumulate)
def accumulate(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    found, result = False, MISSING
    if initial is not None:
        found, result = True, initial
        yield result
    for item in iterable:
        if found:
            item = result + item if func is None else func(result, item)
        found, result = True, item
        yield result


@replaces(itertools.pairwise)
def pairwise(items: Iterable[Any], /) -> Iterator[Any]:
    found, last = False, MISSING
    for item in items:
        if found:
            yield last, item
        found, last = True, item


@replaces(itertools.starmap)
def starmap(function: Callable[..., Any], rows: Iterable[Any], /) -> Iterator[Any]:
    return (function(*row) for row in rows)


@replaces(itertools.filterfalse)
def filterfalse(test: Any, items: Iterable[Any], /) -> Iterator[Any]:
    return (item for item in items if not (item if test is None else test(item)))


@replaces(itertools.takewhile)
def takewhile(test: Callable[[Any], Any], items: Iterable[Any], /) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


@replaces(itertools.dropwhile)
def dropwhile(test: Callable[[Any], Any], items: Iterable[Any], /) -> Iterator[Any]:
    begun = False
    for item in items:
        begun = begun or not test(item)
        if begun:
            yield item


@replaces(itertools.islice)
def islice(items: Iterable[Any], start: Any, stop: Any = OMITTED, step: Any = None, /) -> Any:
    if not is_given(stop):
        start, stop = None, start
    start, step = 0 if start is None else start | 0, 1 if step is None else step | 0
    require(start >= 0 and step > 0 and (stop is None or stop | 0 >= 0))
    return sliced(items, start, None if stop is None else max(start, stop), step)


def sliced(items: Iterable[Any], wanted: int, stop: int | None, step: int) -> Iterator[Any]:
    if stop != 0:
        for at, item in enumerate(items):
            if at == wanted != stop:
                yield item
                wanted += step
            if at + 1 == stop:
                return


@replaces(itertools.groupby)
def groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    """The groups share one place in the sequence, and read it no further ahead than Python's."""
    items, at, ended = indexable(iterable), 0, False
    waiting, item, rank = False, MISSING, MISSING

    def read() -> bool:
        nonlocal at, ended, waiting, item, rank
        if not waiting and not (ended := ended or at >= len(items)):
            item = items[at]
            waiting, rank, at = True, item if key is None else key(item), at + 1
        return waiting

    def group(wanted: Any) -> Iterator[Any]:
        nonlocal waiting
        while read() and wanted == rank:
            waiting = False
            yield item

    while read():
        wanted = rank
        yield wanted, group(wanted)
        for _ in group(wanted):
            pass


# Selections. With a constant length they are nested loops, and their tuples are in registers.


@replaces(itertools.product)
def product(*pools: Iterable[Any], repeat: int = 1) -> Any:
    require(repeat >= 0)
    pools = tuple(tuple(pool) for pool in pools)
    return (crossed if is_known(repeat) else odometer)(pools, repeat * len(pools))


def crossed(pools: Any, length: int) -> Iterator[Any]:
    if length == 0:
        yield ()
    else:
        for head in crossed(pools, length - 1):
            for item in pools[(length - 1) % len(pools)]:
                yield (*head, item)


def odometer(pools: Any, length: int) -> Iterator[Any]:
    wheels, places = [pools[at % len(pools)] for at in range(length)], [0] * length
    turning = 0 if all(wheels) else -1
    while turning >= 0:
        row = new(tuple, length)
        for at in range(length):
            add(row, peek(wheels, at)[peek(places, at)])
        yield row
        turning = length - 1
        while turning >= 0 and peek(places, turning) + 1 == len(peek(wheels, turning)):
            poke(places, turning, 0)
            turning -= 1
        if turning >= 0:
            poke(places, turning, peek(places, turning) + 1)


@replaces(itertools.combinations)
def combinations(iterable: Iterable[Any], r: int) -> Any:
    return selections(tuple(iterable), r, 1)


@replaces(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable: Iterable[Any], r: int) -> Any:
    return selections(tuple(iterable), r, 0)


@replaces(itertools.permutations)
def permutations(iterable: Iterable[Any], r: int | None = None) -> Any:
    pool = tuple(iterable)
    return selections(pool, len(pool) if r is None else r, None)


def selections(pool: Any, length: int, rise: int | None) -> Iterator[Any]:
    """Tuples of items whose places rise by at least so much, or for None only differ."""
    require(length >= 0)
    if is_known(length):
        return (tuple(pool[at] for at in places) for places in picks(len(pool), length, rise))
    rows = arrangements(len(pool), length) if rise is None else rising(len(pool), length, rise)
    return (taken(pool, places, length) for places in rows)


def picks(size: int, length: int, rise: int | None) -> Iterator[Any]:
    if length == 0:
        yield ()
    else:
        for head in picks(size, length - 1, rise):
            for at in range(head[-1] + rise if head and rise is not None else 0, size):
                if rise is not None or at not in head:
                    yield (*head, at)


def taken(pool: Any, places: Any, length: int) -> Any:
    row = new(tuple, length)
    for at in range(length):
        add(row, pool[peek(places, at)])
    return row


def rising(size: int, length: int, rise: int) -> Iterator[Any]:
    """One list of places, which takes each of its values in turn."""
    places, slack = [at * rise for at in range(length)], size - 1 - (length - 1) * rise
    at = 0 if slack >= 0 or not length else -1
    while at >= 0:
        yield places
        at = length - 1
        while at >= 0 and peek(places, at) == at * rise + slack:
            at -= 1
        if at >= 0:
            place = peek(places, at) + 1
            for later in range(at, length):
                poke(places, later, place + (later - at) * rise)


def arrangements(size: int, length: int) -> Iterator[Any]:
    """Likewise, by Narayana's rule for the next permutation. The unused places come last."""
    places, at = list(range(size)), 0 if length <= size else -1
    while at >= 0:
        yield places
        flip(places, length)
        at = size - 2
        while at >= 0 and peek(places, at) > peek(places, at + 1):
            at -= 1
        if at >= 0:
            other = size - 1
            while peek(places, other) < peek(places, at):
                other -= 1
            swap(places, at, other)
            flip(places, at + 1)


def swap(items: Any, one: int, other: int) -> None:
    item = peek(items, one)
    poke(items, one, peek(items, other))
    poke(items, other, item)


def flip(items: Any, first: int) -> None:
    """Reverse a list from some place on."""
    last = len(items) - 1
    while first < last:
        swap(items, first, last)
        first, last = first + 1, last - 1


def several(args: Any) -> Any:
    require(len(args) > 1)
    return args


# What stands for `function(*args)` where the number of arguments is not a constant
OF_ANY_NUMBER: dict[Any, Callable[[Any], Any]] = {
    zip: transposed,
    itertools.chain: flattened,
    itertools.product: lambda pools: odometer([tuple(pool) for pool in pools], len(pools)),
    math.gcd: gcd_of,
    math.lcm: lcm_of,
    max: lambda args: max(several(args)),
    min: lambda args: min(several(args)),
}
