"""Builtins, `math` and `itertools`, for inlining. Nothing here is ever run as is."""

import copy
import functools
import itertools
import math
import operator
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from clew.compiler.frontend.registry import FOLDED, replaces
from clew.compiler.library.prelude import collect
from clew.compiler.library.primitives import (
    address_of,
    any_order,
    immutable,
    indexable,
    is_compensated,
    is_shuffled,
    may_be_real,
    peek,
    poke,
    poll,
    require,
    shuffled,
    type_of,
)
from clew.compiler.values import ANYTHING

MISSING: Any = ANYTHING

FOLDED.update([math.log, math.log2])  # which compile only on constants

replaces(operator.add)(lambda x, y, /: x + y)
replaces(operator.sub)(lambda x, y, /: x - y)
replaces(operator.mul)(lambda x, y, /: x * y)
replaces(operator.and_)(lambda x, y, /: x & y)
replaces(operator.or_)(lambda x, y, /: x | y)
replaces(operator.xor)(lambda x, y, /: x ^ y)
replaces(operator.itemgetter)(lambda key, /: lambda items: items[key])
replaces(deque)(partial(collect, deque))

# Numbers


@replaces(abs, folds=True)
def absolute(x: int) -> int:
    return 0 - x if x <= 0 else +x  # also for -0.0


@replaces(bool, folds=True)
def boolean(x: Any) -> bool:
    return not not x  # noqa: SIM208


@replaces(divmod, folds=True)
def quotient_and_remainder(x: int, y: int) -> tuple[int, int]:
    return x // y, x % y


@replaces(math.gcd, folds=True)
def gcd(x: int, y: int) -> int:
    x, y = abs(x), abs(y)
    while y:
        x, y = y, x % y
    return x


@replaces(math.isqrt, folds=True)
def isqrt(x: int) -> int:
    require(x >= 0)
    root = 1 << (x.bit_length() + 1) // 2
    while root and x // root < root:
        root = (root + x // root) // 2
    return root


@replaces(math.lcm)
def lcm(x: int, y: int) -> int:
    return abs(x * y) // (gcd(x, y) or 1)


@replaces(math.factorial, folds=True)
def factorial(n: int, /) -> int:
    require(n >= 0)
    return prod(range(2, n + 1))


@replaces(math.comb, folds=True)
def comb(n: int, k: int, /) -> int:
    require(n >= 0 and k >= 0)
    ways = int(k <= n)
    for taken in range(min(k, n - k)):
        ways = ways * (n - taken) // (taken + 1)
    return ways


@replaces(round, folds=True)
def rounded(x: float, /) -> int:
    """A half goes to the even neighbor."""
    whole = int(abs(x))
    rest = abs(x) - whole
    whole += 2 * rest > 1 or (2 * rest == 1 and whole % 2 == 1)
    return -whole if x < 0 else whole


@replaces(math.floor, folds=True)
def floor(x: float) -> int:
    return int(x) - (int(x) > +x)


@replaces(math.ceil, folds=True)
def ceil(x: float) -> int:
    return int(x) + (int(x) < +x)


@replaces(pow, folds=True)
def modular_power(base: int, exp: int, mod: int | None = None) -> int:
    if mod is None:
        return base**exp  # type: ignore[no-any-return]
    require(exp >= 0 and isinstance(base | exp | mod, int))
    result, base = 1 % mod, base % mod
    while exp:
        if exp & 1:
            result = result * base % mod
        base, exp = base * base % mod, exp >> 1
    return result


# Builtins that loop


@replaces(enumerate)
def enumerated(items: Iterable[Any], /, start: int = 0) -> Iterator[tuple[int, Any]]:
    for item in items:
        yield start | 0, item
        start += 1


@replaces(zip)
def zipped(first: Iterable[Any], *others: Any, strict: bool = False) -> Iterator[Any]:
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


def transposed(rows: Any) -> Iterator[Any]:
    """`zip(*rows)`, for any number of rows."""
    at = 0
    while rows and all(at < len(indexable(row)) for row in rows):
        yield collect(tuple, (indexable(row)[at] for row in rows))
        at += 1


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
        return (function(*row) for row in zipped(items, *others))
    return (function(item) for item in items)


@replaces(filter)
def filtered(function: Callable[[Any], Any] | None, items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item


@replaces(list)
def listed(items: Iterable[Any] = (), /) -> Any:
    if is_shuffled(items):
        return shuffled(collect(list, any_order(items)))
    return collect(list, items)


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


@replaces(math.prod)
def prod(items: Iterable[int], /, *, start: int = 1) -> int:
    for item in items:
        start = start * item
    return start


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


@replaces(sorted)
def in_order(items: Iterable[Any], /, *, key: Any = None, reverse: bool = False) -> Any:
    if key is None:
        return merge_sort(collect(list, any_order(items, True)), lambda item: item, reverse)
    ranked = [(key(item), item) for item in collect(list, items)]
    return [item for _, item in merge_sort(ranked, lambda pair: pair[0], reverse)]


def merge_sort(items: Any, rank: Callable[[Any], Any], reverse: bool) -> Any:
    merged, width, length = items[:], 1, len(items)
    while width < length:
        at = 0
        while at < length:
            left, right = at, min(at + width, length)
            middle, end = right, min(right + width, length)
            while at < end:
                overtakes = left == middle
                if left < middle and right < end:
                    one, other = rank(peek(items, left)), rank(peek(items, right))
                    overtakes = one < other if reverse else other < one
                poke(merged, at, peek(items, right if overtakes else left))
                left, right, at = left + (not overtakes), right + overtakes, at + 1
        items, merged, width = merged, items, 2 * width
    return items


@replaces(copy.copy)
def shallow_copy(value: Any, /) -> Any:
    changeable = type_of(value) is list or type_of(value) is dict
    return value.copy() if changeable else immutable(value)


@replaces(copy.deepcopy)
def deep_copy(value: Any, /) -> Any:
    """Of a list of numbers or of lists. A row that is there twice would be copied only once."""
    if type_of(value) is not list:
        return immutable(value)
    for at, row in enumerate(value):
        if type_of(row) is list:
            require(all(address_of(row) != address_of(value[earlier]) for earlier in range(at)))
    return [
        [immutable(item) for item in row] if type_of(row) is list else immutable(row)
        for row in value
    ]


# itertools. Recursion is fine where its depth is a constant.


@replaces(itertools.accumulate)
def accumulate(items: Iterable[Any], /) -> Iterator[Any]:
    found, result = False, MISSING
    for item in items:
        found, result = True, result + item if found else item
        yield result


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


@replaces(itertools.pairwise)
def pairwise(items: Iterable[Any], /) -> Iterator[Any]:
    found, last = False, MISSING
    for item in items:
        if found:
            yield last, item
        found, last = True, item


@replaces(itertools.product)
def product(*pools: Iterable[Any], repeat: int = 1) -> Any:
    require(repeat >= 0)
    return crossed(tuple(tuple(pool) for pool in pools), repeat * len(pools))


def crossed(pools: Any, length: int) -> Iterator[Any]:
    if length == 0:
        yield ()
    else:
        for head in crossed(pools, length - 1):
            for item in pools[(length - 1) % len(pools)]:
                yield (*head, item)


@replaces(itertools.combinations)
def combinations(iterable: Iterable[Any], r: int) -> Any:
    pool = tuple(iterable)
    return (tuple(pool[at] for at in places) for places in picks(len(pool), r, True))


@replaces(itertools.permutations)
def permutations(iterable: Iterable[Any], r: int | None = None) -> Any:
    pool = tuple(iterable)
    length = len(pool) if r is None else r
    return (tuple(pool[at] for at in places) for places in picks(len(pool), length, False))


def picks(size: int, length: int, rising: bool) -> Iterator[Any]:
    require(length >= 0)
    if length == 0:
        yield ()
    else:
        for head in picks(size, length - 1, rising):
            for at in range(head[-1] + 1 if rising and head else 0, size):
                if rising or at not in head:
                    yield (*head, at)
