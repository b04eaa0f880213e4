"""The methods of ints, tuples, lists and deques, named `<type>_<method>`, for inlining."""

from collections.abc import Iterable
from typing import Any

from clew.compiler.frontend.registry import replaces
from clew.compiler.library.functions import in_order
from clew.compiler.library.prelude import clamp, collect, grow, linear_position
from clew.compiler.library.primitives import (
    atom_fits,
    changing,
    count_bits,
    is_atom_word,
    is_stream,
    peek,
    poke,
    require,
    set_length,
)


def fits(word: Any, classes: Any, numbers_fit: bool) -> Any:
    return atom_fits(word, classes) if is_atom_word(word) else numbers_fit


@replaces(int.bit_count)
def int_bit_count(x: int) -> Any:
    return count_bits("popcount", abs(x))


@replaces(int.bit_length)
def int_bit_length(x: int) -> Any:
    return count_bits("bitlength", abs(x))


# Tuples and lists


def tuple_count(items: Any, wanted: Any) -> int:
    return sum(item == wanted for item in items)


def tuple_index(items: Any, wanted: Any) -> int:
    at = linear_position(items, wanted)
    require(at >= 0)
    return at


list_count, list_index = tuple_count, tuple_index


def list_copy(items: Any) -> Any:
    return items[:]


def list_append(items: Any, item: Any) -> None:
    grow(changing(items), item)


def list_extend(items: Any, more: Iterable[Any]) -> None:
    for item in more if is_stream(more) else collect(list, more):
        list_append(items, item)


def list_insert(items: Any, at: int, item: Any) -> None:
    at = max(at + len(items), 0) if at < 0 else min(at, len(items))
    list_append(items, item)
    for later in range(len(items) - 1, at, -1):
        poke(items, later, peek(items, later - 1))
    poke(items, at, item)


def list_pop(items: Any, at: int = -1) -> Any:
    item = changing(items)[at]
    if at != -1:
        close_gap(items, at + len(items) if at < 0 else at)
    set_length(items, len(items) - 1)
    return item


def close_gap(items: Any, at: int) -> None:
    for later in range(at, len(items) - 1):
        poke(items, later, peek(items, later + 1))


def splice(items: Any, start: Any, stop: Any, others: Iterable[Any]) -> None:
    middle = collect(list, others)
    start = clamp(start, 0, len(items), 0)
    tail = items[max(start, clamp(stop, len(items), len(items), 0)) :]
    set_length(changing(items), start)
    for part in middle, tail:
        for item in part:
            grow(items, item)


def list_remove(items: Any, item: Any) -> None:
    list_pop(items, list_index(items, item))


def list_clear(items: Any) -> None:
    set_length(changing(items), 0)


def list_reverse(items: Any) -> None:
    for at in range(len(items) // 2):
        items[at], items[~at] = items[~at], items[at]


def deque_pop(items: Any) -> Any:
    require(changing(items))
    set_length(items, len(items) - 1)
    return peek(items, len(items))


def deque_popleft(items: Any) -> Any:
    require(changing(items))
    first = peek(items, 0)
    close_gap(items, 0)
    set_length(items, len(items) - 1)
    return first


deque_append, deque_extend = list_append, list_extend


def list_sort(items: Any, *, key: Any = None, reverse: bool = False) -> None:
    for at, item in enumerate(in_order(items, key=key, reverse=reverse)):
        items[at] = item
