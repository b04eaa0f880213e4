"""`sorted`, `heapq` and `bisect`, for inlining."""

from __future__ import annotations

import bisect
import heapq
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.constants import sequence_type
from clew.compiler.frontend.flow import by_cases
from clew.compiler.frontend.registry import primitive, replaces
from clew.compiler.layouts import box_of, is_ascending
from clew.compiler.library.inquiries import is_known, is_sized
from clew.compiler.library.prelude import collect
from clew.compiler.library.primitives import (
    any_order,
    changing,
    members,
    new,
    peek,
    poke,
    require,
    set_length,
)
from clew.compiler.shapes import regions
from clew.compiler.values import ANYTHING, SETS, Ref, Refusal, Unreachable, Value, describe

RUN = 16  # so many items are sorted by insertion. A power of two.


@primitive
def totally_ordered(b: Builder, rank: Value) -> Value:
    """The same value. Sets are refused, since what a sort makes of them depends on its method."""
    if any(region.type in SETS for region in regions(b.types.shape(rank))):
        raise Refusal("sorts sets (give a key such as `len`)")
    return rank


@primitive
def lies_in_order(b: Builder, items: Value) -> bool:
    """Whether it is a bit set whose members come from the least up."""
    if type(items) is not Ref or sequence_type(items) not in SETS:
        return False
    b.types.mark(items.region, "scanned")
    return bool((box := box_of(items.region)) and is_ascending(box.shape))


@primitive
@by_cases
def as_list(b: Builder, items: Value) -> Value:
    """The same list. Anything else is refused."""
    if items is ANYTHING:
        raise Unreachable
    if sequence_type(items) is not list:
        raise Refusal(f"uses {describe(items)} as a heap")
    return items


# Sorting


@replaces(sorted)
def in_order(items: Any, /, *, key: Any = None, reverse: bool = False) -> Any:
    def before(one: Any, other: Any) -> Any:
        if key is not None:
            one, other = one[0], other[0]
        one = totally_ordered(one)
        return other < one if reverse else one < other

    if key is None and lies_in_order(items):
        result = collect(list, members(items))
        return result[::-1] if reverse else result
    short = is_sized(items) and is_known(len(items)) and len(items) <= RUN
    if key is None:
        return sort(list(any_order(items, True)), before, short)
    ranked = sort([(key(item), item) for item in list(items)], before, short)
    return [item for _, item in ranked]


def sort(items: Any, before: Callable[[Any, Any], Any], short: bool) -> Any:
    """A stable sort of a list that is not needed again: short runs by insertion, then merges."""
    done, length = 1, len(items)
    while done < length:
        at, item = done, peek(items, done)
        while at % RUN and before(item, other := peek(items, at - 1)):
            poke(items, at, other)
            at -= 1
        poke(items, at, item)
        done += 1
    return items if short or length <= RUN else merged(items, before)


def merged(items: Any, before: Callable[[Any, Any], Any]) -> Any:
    width, length = RUN, len(items)
    spare = new(list, length)
    set_length(spare, length)
    while width < length:
        at = left = middle = right = end = 0
        while at < length:
            if at == end:  # The next two runs begin.
                left, middle, end = at, min(at + width, length), min(at + 2 * width, length)
                right = middle
            if left == middle or (right < end and before(peek(items, right), peek(items, left))):
                source, right = right, right + 1
            else:
                source, left = left, left + 1
            poke(spare, at, peek(items, source))
            at += 1
        items, spare, width = spare, items, 2 * width
    return items


def first_few(reverse: bool, n: int, iterable: Iterable[Any], key: Any = None) -> Any:
    return in_order(iterable, key=key, reverse=reverse)[:n] if n | 0 > 0 else []


replaces(heapq.nsmallest)(partial(first_few, False))
replaces(heapq.nlargest)(partial(first_few, True))

# Heaps. A hook can see the list, so the items move just as they do in CPython.


def rise(heap: Any, top: int, at: int, item: Any) -> None:
    """Put an item in the hole at `at`, or above it as far as `top`."""
    while at > top and item < (parent := peek(heap, (at - 1) >> 1)):
        poke(heap, at, parent)
        at = (at - 1) >> 1
    poke(heap, at, item)


def sink(heap: Any, top: int, item: Any) -> None:
    """Move the hole at `top` down to a leaf, and let an item rise from there."""
    at, child, length = top, 2 * top + 1, len(heap)
    while child < length:
        if child + 1 < length:
            child += not peek(heap, child) < peek(heap, child + 1)
        poke(heap, at, peek(heap, child))
        at, child = child, 2 * child + 1
    rise(heap, top, at, item)


@replaces(heapq.heappush)
def heappush(heap: Any, item: Any, /) -> None:
    as_list(heap).append(item)
    rise(heap, 0, len(heap) - 1, item)


@replaces(heapq.heappop)
def heappop(heap: Any, /) -> Any:
    last = as_list(heap).pop()
    return heapreplace(heap, last) if heap else last


@replaces(heapq.heapreplace)
def heapreplace(heap: Any, item: Any, /) -> Any:
    least = heap[0]
    sink(changing(as_list(heap)), 0, item)
    return least


@replaces(heapq.heappushpop)
def heappushpop(heap: Any, item: Any, /) -> Any:
    return heapreplace(heap, item) if as_list(heap) and heap[0] < item else item


@replaces(heapq.heapify)
def heapify(heap: Any, /) -> None:
    heap = changing(as_list(heap))
    for top in range(len(heap) // 2 - 1, -1, -1):
        sink(heap, top, peek(heap, top))


# Bisection. The parameters have the names that callers may use.


def search(right: bool, a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    require(lo >= 0)
    low, high = lo | 0, len(a) if hi is None or hi == -1 else hi | 0
    while low < high:
        middle = (low + high) >> 1
        rank = a[middle] if key is None else key(a[middle])
        if not x < rank if right else rank < x:
            low = middle + 1
        else:
            high = middle
    return low


def insort(right: bool, a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(search(right, a, x if key is None else key(x), lo, hi, key=key), x)


replaces(bisect.bisect_left)(partial(search, False))
replaces(bisect.bisect_right)(partial(search, True))
replaces(bisect.insort_left)(partial(insort, False))
replaces(bisect.insort_right)(partial(insort, True))
