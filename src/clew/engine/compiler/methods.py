"""The methods of lists, tuples, sets and dicts, named `<type>_<method>`, for inlining."""

from collections.abc import Iterable
from typing import Any

from clew.engine.compiler.prelude import (
    changing,
    collect,
    count_bits,
    grow,
    in_order,
    is_stream,
    linear_position,
    peek,
    poke,
    position,
    require,
    set_length,
    values,
)

LARGEST_SET = 256  # sets are searched item by item, so larger ones are faster interpreted


def int_bit_count(x: int) -> Any:
    return count_bits("popcount", abs(x))


def int_bit_length(x: int) -> Any:
    return count_bits("bitlength", abs(x))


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
        for later in range(at + len(items) if at < 0 else at, len(items) - 1):
            poke(items, later, peek(items, later + 1))
    set_length(items, len(items) - 1)
    return item


def list_remove(items: Any, item: Any) -> None:
    list_pop(items, list_index(items, item))


def list_clear(items: Any) -> None:
    set_length(changing(items), 0)


def list_reverse(items: Any) -> None:
    for at in range(len(items) // 2):
        items[at], items[~at] = items[~at], items[at]


def list_sort(items: Any, *, key: Any = None, reverse: bool = False) -> None:
    for at, item in enumerate(in_order(items, key=key, reverse=reverse)):
        items[at] = item


def set_position(items: Any, wanted: Any) -> int:
    at = len(items)
    while at:  # from the end, where a search finds what it added last
        at -= 1
        if peek(items, at) == wanted:
            return at
    return -1


def set_add(items: Any, item: Any) -> None:
    if set_position(changing(items), item) < 0:
        require(len(items) < LARGEST_SET)
        grow(items, item)


def set_discard(items: Any, item: Any) -> None:
    at = set_position(changing(items), item)
    if at >= 0:
        poke(items, at, peek(items, len(items) - 1))
        set_length(items, len(items) - 1)


def set_remove(items: Any, item: Any) -> None:
    before = len(items)
    set_discard(items, item)
    require(len(items) < before)


def dict_get(table: Any, key: Any, default: Any = None) -> Any:
    at = position(table, key)
    return default if at < 0 else values(table)[at]
