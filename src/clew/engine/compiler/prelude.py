"""Python's builtins, in the Python that the translator inlines. Nothing here is ever run as is."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from clew.engine.compiler.values import ANYTHING

MISSING: Any = ANYTHING


def primitive(name: str) -> Callable[..., Any]:
    """A function that stands for the translator's method `primitive_<name>`."""

    def stub(*args: Any) -> Any:
        raise NotImplementedError(f"{name} exists only in compiled code")

    stub.primitive = name  # type: ignore[attr-defined]
    return stub


require = primitive("require")  # (condition): fault unless it holds
poll = primitive("poll")  # (): fault if the search has been halted
lowest_bit = primitive("lowest_bit")  # (mask)
count_bits = primitive("count_bits")  # (op, number from 0 up)
new = primitive("new")  # (type, capacity): an empty sequence
peek = primitive("peek")  # (sequence, index), unchecked
poke = primitive("poke")  # (sequence, index, item), unchecked
capacity = primitive("capacity")  # (sequence)
set_length = primitive("set_length")  # (sequence, length)
relocate = primitive("relocate")  # (sequence, capacity): returns a view of the old items
changing = primitive("changing")  # (sequence): declares a change that the user's code can see
is_stream = primitive("is_stream")  # (items): whether they are made as they are asked for
indexable = primitive("indexable")  # (items): the same in order, by position
position = primitive("position")  # (constant dict, key)
values = primitive("values")  # (constant dict)


# Numbers


def absolute(x: int) -> int:
    return -x if x < 0 else +x


def integer(x: int) -> int:
    return +x


def boolean(x: Any) -> bool:
    return not not x  # noqa: SIM208


def quotient_and_remainder(x: int, y: int) -> tuple[int, int]:
    return x // y, x % y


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


def gcd(x: int, y: int) -> int:
    x, y = abs(x), abs(y)
    while y:
        x, y = y, x % y
    return x


def isqrt(x: int) -> int:
    require(x >= 0)
    root = 1 << (x.bit_length() + 1) // 2
    while root and x // root < root:
        root = (root + x // root) // 2
    return root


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
    at = 0
    while at < len(sequence):
        yield peek(sequence, at)
        at += 1


def enumerated(items: Iterable[Any], start: int = 0) -> Iterator[tuple[int, Any]]:
    for item in items:
        yield +start, item
        start += 1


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


def backward(sequence: Any) -> Iterator[Any]:
    return down_from(indexable(sequence), len(sequence))


def down_from(sequence: Any, length: int) -> Iterator[Any]:
    for at in range(length - 1, -1, -1):
        if at >= len(sequence):  # it has shrunk
            return
        yield sequence[at]


def mapped(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        yield function(item)


def filtered(function: Callable[[Any], Any] | None, items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item


def first_item(items: Iterable[Any], *default: Any) -> Any:
    for item in items:
        return item
    return default[0]


def any_true(items: Iterable[Any]) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_true(items: Iterable[Any]) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def total(items: Iterable[Any], start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


def product(items: Iterable[int], start: int = 1) -> int:
    for item in items:
        start = start * item
    return start


def extreme(largest: bool, args: Any, key: Any, *default: Any) -> Any:
    found, best, best_rank = False, MISSING, MISSING
    for item in args[0] if len(args) == 1 else args:
        rank = item if key is None else key(item)
        if not found or (rank > best_rank if largest else rank < best_rank):
            found, best, best_rank = True, item, rank
    return best if found else default[0]


# Ranges


def range_length(start: int, stop: int, step: int) -> int:
    if step > 0:
        return (stop - start + step - 1) // step if start < stop else 0
    return (start - stop - step - 1) // -step if start > stop else 0


def range_contains(start: int, stop: int, step: int, x: int) -> bool:
    return (start <= x < stop if step > 0 else stop < x <= start) and (x - start) % step == 0


# Sequences


def add(sequence: Any, item: Any) -> None:
    """Append to a sequence that has room."""
    length = len(sequence)
    poke(sequence, length, item)
    set_length(sequence, length + 1)


def grow(sequence: Any, item: Any) -> None:
    if len(sequence) == capacity(sequence):
        old = relocate(sequence, 2 * len(sequence) + 8)
        at = 0
        while at < len(sequence):
            poke(sequence, at, peek(old, at))
            at += 1
    add(sequence, item)


def collect(cls: type, items: Iterable[Any]) -> Any:
    result = new(cls, 8)
    for item in items:
        grow(result, item)
    return result


def concatenate(cls: type, first: Any, second: Any) -> Any:
    result = new(cls, len(first) + len(second))
    for item in first:
        add(result, item)
    for item in second:
        add(result, item)
    return result


def repeat(cls: type, sequence: Any, times: int) -> Any:
    result = new(cls, len(sequence) * max(times, 0))
    for _ in range(times):
        for item in sequence:
            add(result, item)
    return result


def clamp(index: int | None, default: int, length: int, low: int) -> int:
    if index is None:
        return default
    return max(index + length, low) if index < 0 else min(index, length + low)


def slice_of(cls: type, sequence: Any, start: Any, stop: Any, step: Any) -> Any:
    length = len(sequence)
    step = 1 if step is None else step
    if step > 0:
        start, stop = clamp(start, 0, length, 0), clamp(stop, length, length, 0)
    else:
        start, stop = clamp(start, length - 1, length, -1), clamp(stop, -1, length, -1)
    result = new(cls, len(range(start, stop, step)))
    for at in range(start, stop, step):
        add(result, sequence[at])
    return result


def contains(items: Iterable[Any], wanted: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


def same_items(first: Any, second: Any) -> bool:
    return len(first) == len(second) and all(a == b for a, b in zip(first, second))  # noqa: B905


def precedes(first: Any, second: Any, or_equal: bool) -> Any:
    for one, other in zip(first, second):  # noqa: B905
        if one != other:
            return one < other
    return len(first) < len(second) + or_equal


def in_order(items: Iterable[Any], /, *, key: Any = None, reverse: bool = False) -> Any:
    """Insertion sort, which is stable and quick for the few choices of a node."""
    result = collect(list, items)
    ranks = collect(list, result if key is None else map(key, result))
    for at in range(1, len(result)):
        item, rank = result[at], ranks[at]
        while at and (rank > ranks[at - 1] if reverse else rank < ranks[at - 1]):
            poke(result, at, result[at - 1])
            poke(ranks, at, ranks[at - 1])
            at -= 1
        poke(result, at, item)
        poke(ranks, at, rank)
    return result


def linear_position(items: Iterable[Any], wanted: Any) -> int:
    for at, item in enumerate(items):
        if item == wanted:
            return at
    return -1


def sorted_position(items: Any, wanted: Any) -> int:
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        if items[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low if low < len(items) and items[low] == wanted else -1


def dense_position(first: int, count: int, wanted: int) -> int:
    return wanted - first if first <= wanted < first + count else -1


def lookup(items: Any, at: int) -> Any:
    require(at >= 0)
    return items[at]
