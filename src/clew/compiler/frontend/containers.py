"""Reads and changes lists, tuples, ranges, strings, sets and dicts."""

from __future__ import annotations

import operator
from collections import defaultdict, deque
from enum import EnumType
from functools import partial
from typing import Any

from clew.compiler import raw
from clew.compiler.frontend.arrays import array_contains, array_item, is_array, set_array_item
from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.by_key import narrowed
from clew.compiler.frontend.constants import (
    NOT_FOLDED,
    fold,
    is_constant,
    is_unchanged,
    is_written,
    sequence_type,
)
from clew.compiler.frontend.flow import by_cases, common_shape
from clew.compiler.frontend.memory import (
    as_ref,
    assemble,
    checked_index,
    flatten,
    load_item,
    mark_written,
    spelling_of,
    store_item,
    tabulated,
    to_change,
)
from clew.compiler.frontend.objects import special
from clew.compiler.frontend.operators import binary, compare, length_of, truth_of
from clew.compiler.frontend.registry import handles
from clew.compiler.frontend.scalars import as_int, as_value
from clew.compiler.ir import Operand
from clew.compiler.layouts import Box, is_countable, points
from clew.compiler.library import (
    bit_sets,
    dicts,
    hashed,
    methods,
    prelude,
    primitives,
    sets,
    strings,
)
from clew.compiler.values import (
    ANYTHING,
    SEQUENCES,
    SETS,
    Bag,
    Kind,
    Refusal,
    Row,
    Span,
    Symbolic,
    Unreachable,
    Value,
    View,
    Word,
    bounds_of,
    describe,
    is_built_text,
    is_counter,
    make_tuple,
    may_be_text,
    tuple_items,
)

DIRECT_ROOM = 1 << 13  # the cells that any direct table may have


def letters_of(b: Builder, text: Value) -> Value:
    """A string that is an atom or a constant, as a tuple."""
    if type(text) is Word and text.kind is Kind.TEXT:
        return Row((text,))
    if type(text) is Word:
        return tabulated(b, text, "letters", lambda atom: tuple(str.__iter__(atom)))
    return tuple(text)


@by_cases
def contains(b: Builder, container: Value, item: Value) -> Value:
    """`item in container`"""
    if own := special(b, container, "__contains__"):
        return truth_of(b, b.call(own, item))
    if is_array(container):
        return array_contains(b, container, item)
    if (result := fold(b, operator.contains, container, item)) is not NOT_FOLDED:
        return result
    if type(container) in (range, Span):
        return b.call(prelude.range_contains, *bounds_of(container), item)
    if type(container) is View and container.part == "keys":
        container = container.table
    if sequence_type(container) in SETS and not is_unchanged(b, container):
        require_hashable(b, item)
        return b.call(sets.has, container, item)
    if sequence_type(container) in (*SETS, dict):
        return compare(b, ">=", position_of(b, container, item), 0)
    if type(container) is str and type(item) is Word:
        return tabulated(b, item, ("in", container), container.__contains__)
    if may_be_text(container):
        return b.call(strings.has_part, *map(partial(spelling_of, b), (container, item)))
    if sequence_type(container) is Bag:
        container = b.call(prelude.each_item, container)
    if type(container) is bytes:
        raise Refusal("searches bytes")
    if sequence_type(container) is bytearray:
        item = b.call(methods.byte, item)
    return b.call(prelude.contains, container, item)


@handles(primitives.position)
@by_cases
def position_of(b: Builder, keys: Value, key: Value) -> Value:
    """Where a key is in a set or dict, for `value_at`, or -1."""
    require_hashable(b, key)
    if is_unchanged(b, keys):
        places = b.types.memo(keys, "places", lambda: {k: i for i, k in enumerate(keys)})
        if is_constant(b, key):
            return places.get(key, -1)
        if type(key) is Word and key.kind in Kind.ATOM and len(b.types.atoms) < DIRECT_ROOM:
            return tabulated(b, key, id(places), lambda atom: places.get(atom, -1))
        box, table = b.types.memo(keys, "direct", lambda: direct_table(b, places))
        if box and (words := bit_sets.key_words(b, key, box.shape)) is not None:
            inside, number = bit_sets.locate(b, box, words)
            return load_item(b, as_ref(b, table), b.emit("select", inside, number, box.volume))
        keys = places  # whose values are sure to have one layout
    return b.call(hashed.find, keys, key)


def direct_table(b: Builder, places: dict[Any, int]) -> tuple[Box | None, list[int]]:
    """The least box that holds some keys, and the place of each key in it, then -1.
    No box, if most of it would be empty."""
    shape = b.types.cover([*places], id(places))
    if not is_countable(shape):
        return None, []
    keys = points([*places], shape, b.types.atom)
    box = Box(shape, tuple(range(min(one), max(one) + 1) for one in zip(*keys, strict=True)))
    if box.volume > DIRECT_ROOM + 16 * len(places):
        return None, []
    table = [-1] * (box.volume + 1)
    for at, key in enumerate(keys):
        table[box.number(key)] = at
    return box, table


@handles(primitives.require_hashable)
def require_hashable(b: Builder, key: Value) -> None:
    changeable = type(key) is Row and key.cls.__hash__ is None
    if changeable or sequence_type(key) not in (None, tuple, frozenset):
        raise Refusal(f"uses {describe(key)} as a key")
    for item in tuple_items(key) or ():
        require_hashable(b, item)


@handles(primitives.value_at)
def value_in(b: Builder, table: Value, at: Value, key: Value) -> Value:
    if not is_unchanged(b, table):
        table = as_ref(b, table)
        return narrowed(b, get_item(b, load_item(b, table, as_int(b, at)), 1), table.region, key)
    values = b.types.memo(table, "by place", lambda: [*table.values()])
    if type(at) is int:
        return values[at]
    return narrowed(b, load_item(b, as_ref(b, values), as_int(b, at)), None, key)


def get_item(b: Builder, container: Value, index: Value) -> Value:
    """`container[index]`"""
    if type(container) is Word and container.kind is Kind.ADDRESS:
        return raw.read(b, container, index)
    return (array_item if is_array(container) else builtin_item)(b, container, index)


@by_cases
def builtin_item(b: Builder, container: Value, index: Value) -> Value:
    """An item or slice of one of Python's own containers."""
    if own := special(b, container, "__getitem__"):
        return b.call(own, index)
    if type(index) is slice:
        return get_slice(b, container, index)
    if type(container) is EnumType:
        container = b.types.memo(container, "by name", container.__members__.copy)
    if is_counter(container):
        return b.call(dicts.dict_get, container, index, 0)
    if (plain := subscripted(b, container)) is not container:
        empty = b.types.memo(container, "default", container.default_factory)
        b.types.owned.add(id(empty))
        if not is_written(b, empty):
            return b.call(dicts.dict_get, plain, index, empty)
    cls = sequence_type(container)
    if cls is dict:
        return b.call(dicts.look_up, container, index)
    if (result := fold(b, operator.getitem, container, index)) is not NOT_FOLDED:
        return result
    if type(container) in (range, Span):
        start, _, step = bounds_of(container)
        position = as_value(checked_index(b, index, length_of(b, container)))
        return binary(b, "+", start, binary(b, "*", position, step))
    if is_built_text(container):
        return Row((make_tuple([get_item(b, spelling_of(b, container), index)]),), str)
    if may_be_text(container) or type(container) is bytes:
        container = letters_of(b, container)
    elif cls not in (*SEQUENCES, deque):
        raise Refusal(f"indexes {describe(container)}")
    items, i = tuple_items(container), checked_index(b, index, length_of(b, container))
    if isinstance(i, int) and items is not None:
        return items[i]
    if isinstance(i, int) and is_unchanged(b, container):
        return container[i]
    if isinstance(container, Symbolic) and items is not None:
        return choose(b, items, i)
    return load_item(b, as_ref(b, container if items is None else items), i)


def subscripted(b: Builder, table: Value) -> Value:
    """A plain dict in place of a defaultdict that hooks only subscript. They cannot tell
    whether reading a missing key adds it."""
    empties = bool, int, float, str, list, tuple, set, frozenset
    if type(table) is not defaultdict or table.default_factory not in empties:
        return table
    if id(table) in b.types.inspected or b.types.outlives_code:
        return table
    plain = b.types.plain_dicts[id(table)] = b.types.memo(table, "dict", lambda: {**table})
    if id(table) in b.types.owned:
        b.types.owned.add(id(plain))
    return plain


def choose(b: Builder, items: tuple[Value, ...], index: Operand) -> Value:
    """The item at a checked index of a tuple in registers, without a branch."""
    if not items:
        raise Unreachable
    shape = common_shape(b, None, items, None)
    words: list[Any] = [b.emit("move", word) for word in flatten(b, items[0], shape)]
    for position, item in enumerate(items[1:], 1):
        hit = b.emit("eq", index, position)
        pairs = zip(flatten(b, item, shape), words, strict=True)
        words = [b.emit("select", hit, new, old) for new, old in pairs]
    return assemble(words, shape)


def get_slice(b: Builder, sequence: Value, cut: slice) -> Value:
    bounds = cut.start, cut.stop, cut.step
    if all(is_constant(b, each) for each in bounds):
        if (items := tuple_items(sequence)) is not None:
            return make_tuple(b.evaluate(operator.getitem, items, cut))
        if (result := fold(b, operator.getitem, sequence, cut)) is not NOT_FOLDED:
            return result
    if type(sequence) in (range, Span):
        return b.call(prelude.range_slice, sequence, *bounds_of(sequence), *bounds)
    if may_be_text(sequence):
        return Row((get_slice(b, spelling_of(b, sequence), cut),), str)
    if sequence_type(sequence) not in SEQUENCES:
        raise Refusal(f"slices {describe(sequence)}")
    is_stored = type(sequence) is not Row
    if cut.step is None and is_stored:
        return b.call(prelude.stretch_of, sequence_type(sequence), sequence, cut.start, cut.stop)
    return b.call(prelude.slice_of, sequence_type(sequence), sequence, *bounds)


def set_item(b: Builder, container: Value, index: Value, value: Value) -> None:
    """`container[index] = value`"""
    cls = sequence_type(container)
    if container is None:
        raise b.fail()
    if type(container) is Word and container.kind is Kind.ADDRESS:
        raw.write(b, container, index, value)
    elif is_array(container):
        set_array_item(b, container, index, value)
    elif cls is dict and type(index) is not slice:
        b.call(dicts.put, to_change(b, subscripted(b, container)), index, value)
    elif cls is not list and (own := special(b, container, "__setitem__")):
        b.call(own, index, value)
    elif cls is not list and (cls not in (deque, bytearray) or type(index) is slice):
        raise Refusal(f"assigns to an item of {describe(container)}")
    elif type(index) is not slice:
        value = b.call(methods.byte, value) if cls is bytearray else value
        sequence = as_ref(b, container)
        mark_written(b, sequence)
        store_item(b, sequence, checked_index(b, index, length_of(b, sequence)), value)
    elif index.step is None:
        b.call(methods.splice, container, index.start, index.stop, value)
    else:
        b.call(prelude.assign_each, container, index.start, index.stop, index.step, value)


def delete_item(b: Builder, container: Value, index: Value) -> None:
    """`del container[index]`"""
    cls = sequence_type(container)
    if cls is list and type(index) is slice and index.step is not None:
        raise Refusal("deletes a slice that has a step")
    if cls is list and type(index) is slice:
        set_item(b, container, index, ())
    elif is_counter(container):
        b.call(dicts.dict_pop, container, index, 0)
    elif cls in (list, dict):
        b.call(methods.list_pop if cls is list else dicts.dict_pop, container, index)
    else:
        raise Refusal(f"deletes from {describe(container)}")


def unpack(b: Builder, value: Value, count: int) -> list[Value]:
    """The items of something that must have just so many."""
    items = tuple_items(value)
    if items is None or len(items) != count:
        items = tuple_items(exactly(b, value, count))
    return list(items or ())


@by_cases
def exactly(b: Builder, value: Value, count: int) -> Value:
    """So many items, as a tuple."""
    if value is ANYTHING:
        raise Unreachable
    if sequence_type(value) not in (list, tuple):
        value = b.call(tuple, value)
    b.check(as_int(b, compare(b, "==", length_of(b, value), count)))
    return make_tuple(get_item(b, value, index) for index in range(count))
