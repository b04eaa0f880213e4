"""The methods of numbers and sequences, named `<type>_<method>`, for inlining."""

from __future__ import annotations

import math
import operator
from collections import deque
from collections.abc import Iterable
from types import NoneType
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.memory import (
    as_ref,
    displaced,
    mark_written,
    read_header,
    write_header,
)
from clew.compiler.frontend.registry import primitive, replaces
from clew.compiler.frontend.scalars import emit_test
from clew.compiler.library.inquiries import is_known
from clew.compiler.library.iterators import flip
from clew.compiler.library.ordering import in_order
from clew.compiler.library.prelude import (
    clamp,
    collect,
    differ,
    each_item,
    grow,
    linear_position,
    repeat,
)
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
from clew.compiler.shapes import CAPACITY, ITEMS, size
from clew.compiler.values import Value


def fits(word: Any, classes: Any, numbers_fit: bool) -> Any:
    return atom_fits(word, classes) if is_atom_word(word) else numbers_fit


def mixed_type(word: Any) -> type:
    """The type of a word that holds ints, strings and None."""
    return NoneType if word is None else str if is_atom_word(word) else int


@replaces(int.bit_count)
def int_bit_count(x: int) -> Any:
    return count_bits("popcount", abs(x))


@replaces(int.bit_length)
def int_bit_length(x: int) -> Any:
    return count_bits("bitlength", abs(x))


def float_is_integer(x: float) -> bool:
    return math.isfinite(x) and not x % 1


int_is_integer = float_is_integer

# Tuples and lists


def tuple_count(items: Any, wanted: Any) -> int:
    return sum(item == wanted for item in items)


def tuple_index(items: Any, wanted: Any, /, *bounds: int) -> int:
    if not bounds:
        require((at := linear_position(items, wanted)) >= 0)
        return at
    start, stop = bounds if bounds[1:] else (*bounds, len(items))
    at, stop = clamp(start | 0, 0, len(items), 0), clamp(stop | 0, 0, len(items), 0)
    while at < stop and differ(items[at], wanted):
        at += 1
    require(at < stop)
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
    if is_known(at) and at == 0:
        drop_first(items)
        return item
    if at != -1:
        close_gap(items, at + len(items) if at < 0 else at)
    set_length(items, len(items) - 1)
    return item


def drop_first(items: Any) -> None:
    """A new queue just starts one item later. One that lasts would soon run out of room that way,
    and each move would keep the arena from being taken back."""
    if is_new(items):
        skip_first(items)
    else:
        close_gap(items, 0)
    set_length(items, len(items) - 1)


@primitive
def is_new(b: Builder, items: Value) -> Value:
    """Whether this step has made a sequence."""
    return emit_test(b, "le", b.arena_at_entry, as_ref(b, items).address)


@primitive
def skip_first(b: Builder, items: Value) -> None:
    """Give up the room of a sequence's first item."""
    ref = as_ref(b, items)
    start = displaced(b, read_header(b, ref, ITEMS), size(ref.region.find().item))
    room = b.emit("sub", read_header(b, ref, CAPACITY), 1)
    write_header(b, ref, ITEMS, start)
    write_header(b, ref, CAPACITY, room)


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


@primitive
def rearranging(b: Builder, items: Value) -> Value:
    """Declare a change that the user's code can see, and that keeps the length."""
    mark_written(b, ref := as_ref(b, items))
    return ref


def list_reverse(items: Any) -> None:
    flip(rearranging(items), 0)


def list_sort(items: Any, *, key: Any = None, reverse: bool = False) -> None:
    for at, item in enumerate(in_order(items, key=key, reverse=reverse)):
        items[at] = item


# Byte arrays, which lie in the heap as lists of ints do


def byte(item: Any) -> int:
    require(0 <= (number := operator.index(item)) < 256)
    return number


@replaces(bytearray)
def new_bytearray(source: Any = 0, /) -> Any:
    if isinstance(source, int):
        require(source >= 0)
        return repeat(bytearray, (0,), source)
    require(not isinstance(source, str))
    return collect(bytearray, map(byte, source))


def bytearray_append(items: Any, item: Any, /) -> None:
    list_append(items, byte(item))


def bytearray_count(items: Any, wanted: Any, /) -> int:
    return tuple_count(items, byte(wanted))


def bytearray_index(items: Any, wanted: Any, /) -> int:
    return tuple_index(items, byte(wanted))


bytearray_copy, bytearray_pop = list_copy, list_pop

# Deques, which lie in the heap as lists do


def deque_pop(items: Any) -> Any:
    require(changing(items))
    set_length(items, len(items) - 1)
    return peek(items, len(items))


def deque_popleft(items: Any) -> Any:
    require(changing(items))
    first = peek(items, 0)
    drop_first(items)
    return first


def deque_appendleft(items: Any, item: Any, /) -> None:
    list_insert(items, 0, item)


def deque_extendleft(items: Any, more: Iterable[Any], /) -> None:
    for item in more if is_stream(more) else list(more):
        list_insert(items, 0, item)


def deque_copy(items: Any) -> Any:
    return collect(deque, each_item(items))


def deque_count(items: Any, wanted: Any, /) -> int:
    return tuple_count(each_item(items), wanted)


def deque_index(items: Any, wanted: Any, /) -> int:
    return tuple_index(each_item(items), wanted)


def deque_remove(items: Any, item: Any, /) -> None:
    close_gap(changing(items), deque_index(items, item))
    set_length(items, len(items) - 1)


def deque_rotate(items: Any, steps: int = 1, /) -> None:
    if at := (steps | 0) % max(len(items), 1):
        for item in list(each_item(items)):
            poke(rearranging(items), at, item)
            at = at + 1 if at + 1 < len(items) else 0


deque_append, deque_extend, deque_insert = list_append, list_extend, list_insert
deque_clear, deque_reverse = list_clear, list_reverse
