"""Reads and changes lists, tuples, ranges, strings, sets and dicts."""

from __future__ import annotations

import operator
from collections import defaultdict
from typing import Any

from clew.compiler import methods, prelude, strings, tables
from clew.compiler.flow import by_cases
from clew.compiler.ir import Operand
from clew.compiler.memory import LENGTH
from clew.compiler.operators import IMMUTABLE, NOT_FOLDED, Operators
from clew.compiler.values import (
    ANYTHING,
    DICTS,
    SETS,
    Bag,
    Kind,
    Ref,
    Refusal,
    Row,
    Span,
    Symbolic,
    Unreachable,
    Value,
    View,
    Word,
    code_points,
    describe,
    is_built_text,
    is_counter,
    is_numpy,
    is_text,
    make_tuple,
    tuple_items,
)


def is_orderly(key: Any) -> bool:
    return type(key) in (int, bool, str) or (type(key) is tuple and all(map(is_orderly, key)))


def search_order(keys: Any) -> tuple[tuple[Any, ...], bool]:
    """The keys, and whether they are sorted."""
    try:
        if all(map(is_orderly, keys)):
            return tuple(sorted(keys)), True
    except TypeError:
        pass
    return tuple(keys), False


class Containers(Operators):
    def is_unchanged(self, value: Value) -> bool:
        """Whether it is one known container that keeps its items, even if those change."""
        return type(value) in (list, *SETS, *DICTS) and not self.is_written(value)

    def bounds(self, span: Span | range) -> tuple[Value, Value, Value]:
        return span.bounds if isinstance(span, Span) else (span.start, span.stop, span.step)

    def letters(self, text: Value) -> Value:
        """A string that is an atom or a constant, as a tuple."""
        if type(text) is Word:
            return self.tabulated(text, "letters", lambda atom: tuple(str.__iter__(atom)))
        return tuple(text)

    @by_cases
    def length(self, value: Value) -> Value:
        if isinstance(value, Span):
            return self.call(prelude.range_length, *value.bounds)
        if (items := tuple_items(value)) is not None:
            return len(items)
        if type(value) in IMMUTABLE or self.is_unchanged(value):
            return self.evaluate(len, value)
        if is_text(value) or isinstance(value, View):
            return self.length(value.table if type(value) is View else self.code_points(value))
        return self.word(self.header(self.ref(value), LENGTH))

    @by_cases
    def contains(self, container: Value, item: Value) -> Value:
        if (result := self.fold(operator.contains, container, item)) is not NOT_FOLDED:
            return result
        if type(container) in (range, Span):
            return self.call(prelude.range_contains, *self.bounds(container), item)
        if type(container) is View and container.part == "keys":
            container = container.table
        if self.sequence_type(container) in (*SETS, dict):
            return self.compare(">=", self.position(container, item), 0)
        if type(container) is str and type(item) is Word:
            return self.tabulated(item, ("in", container), container.__contains__)
        if is_text(container):
            return self.call(strings.has_part, *map(self.code_points, (container, item)))
        if self.sequence_type(container) is Bag:
            container = self.call(prelude.each_item, container)
        if type(container) is bytes:
            raise Refusal("searches bytes")
        return self.call(prelude.contains, container, item)

    @by_cases
    def position(self, keys: Value, key: Value) -> Value:
        """Where a key is in a set or dict, for `value_at`, or -1."""
        self.require_hashable(key)
        if not self.is_unchanged(keys):
            return self.call(tables.search, keys, key, self.sequence_type(keys) is dict)
        ordered, is_sorted = self.facts.memo(keys, "order", lambda: search_order(keys))
        if self.is_constant(key) or (type(key) is Word and key.kind in Kind.ATOM):
            places = self.facts.memo(keys, "places", lambda: {k: i for i, k in enumerate(ordered)})
            if type(key) is Word:
                return self.tabulated(key, id(places), lambda atom: places.get(atom, -1))
            return places.get(key, -1)
        types = self.facts.memo(keys, "types", lambda: set(map(type, keys)))
        if types == {str} and is_built_text(key):
            ordered = self.facts.memo(keys, "spelled", lambda: tuple(map(code_points, ordered)))
            key = self.code_points(key)
        if not is_sorted or (type(key) is Word and key.kind & Kind.ATOM):
            if ordered[tables.LONGEST_SEARCH :]:
                raise Refusal(f"searches {len(keys)} keys that cannot be sorted")
            return self.call(prelude.linear_position, ordered, key)
        if types == {int} and ordered[-1] - ordered[0] < len(keys) and self.is_whole(key):
            return self.call(prelude.dense_position, ordered[0], len(ordered), key)
        return self.call(prelude.sorted_position, ordered, key)

    def require_hashable(self, key: Value) -> None:
        changeable = type(key) is Row and key.cls.__hash__ is None
        if changeable or self.sequence_type(key) not in (None, tuple, frozenset):
            raise Refusal(f"uses {describe(key)} as a key")
        for item in tuple_items(key) or ():
            self.require_hashable(item)

    def value_at(self, table: Value, at: Value) -> Value:
        if not self.is_unchanged(table):
            return self.item(self.peek(self.ref(table), self.number(at)), 1)
        ordered, _ = self.facts.memo(table, "order", lambda: search_order(table))
        return self.item(self.facts.memo(table, "by key", lambda: [table[k] for k in ordered]), at)

    def index(self, index: Value, length: Value) -> Operand:
        """An index counted from the front, checked."""
        if is_numpy(index) and Kind.BOOL in index.kind:
            raise Refusal("uses a NumPy bool as an index")
        i, n = self.number(index), self.number(length)
        if isinstance(i, int) and isinstance(n, int):
            return self.evaluate(range(n).__getitem__, i)  # type: ignore[no-any-return]
        if isinstance(i, int):
            i = self.emit("sub", n, -i) if i < 0 else i
        else:
            i = self.emit("offset", i, self.emit("select", self.emit("lt", i, 0), n, 0))
        self.check(self.emit("below", i, n))
        return i

    @by_cases
    def item(self, container: Value, index: Value) -> Value:
        if type(index) is slice:
            return self.slice(container, index)
        if is_counter(container):
            return self.call(tables.dict_get, container, index, 0)
        if (plain := self.subscripted(container)) is not container:
            empty = self.facts.memo(container, "default", container.default_factory)
            self.facts.owned.add(id(empty))
            if not self.is_written(empty):
                return self.call(tables.dict_get, plain, index, empty)
            container = plain
        cls = self.sequence_type(container)
        if cls is dict:
            return self.call(tables.look_up, container, index)
        if (result := self.fold(operator.getitem, container, index)) is not NOT_FOLDED:
            return result
        if type(container) in (range, Span):
            start, _, step = self.bounds(container)
            position = self.word(self.index(index, self.length(container)))
            return self.binary("+", start, self.binary("*", position, step))
        if is_built_text(container):
            return Row((make_tuple([self.item(self.code_points(container), index)]),), str)
        if is_text(container) or type(container) is bytes:
            container = self.letters(container)
        elif cls not in (list, tuple):
            raise Refusal(f"indexes {describe(container)}")
        items, i = tuple_items(container), self.index(index, self.length(container))
        if isinstance(i, int) and items is not None:
            return items[i]
        if isinstance(i, int) and self.is_unchanged(container):
            return container[i]
        if isinstance(container, Symbolic) and items is not None:
            return self.choose(items, i)
        return self.peek(self.ref(container if items is None else items), i)

    def subscripted(self, table: Value) -> Value:
        """A plain dict in place of a defaultdict that hooks only subscript. They cannot tell
        whether reading a missing key adds it."""
        empties = bool, int, float, str, list, tuple, set, frozenset
        if type(table) is not defaultdict or table.default_factory not in empties:
            return table
        if id(table) in self.facts.inspected:
            return table
        plain = self.facts.plain_dicts[id(table)] = self.facts.memo(
            table, "dict", lambda: {**table}
        )
        if id(table) in self.facts.owned:
            self.facts.owned.add(id(plain))
        return plain

    def choose(self, items: tuple[Value, ...], index: Operand) -> Value:
        if not items:
            raise Unreachable
        shape = self.common_shape(None, items, None)
        words: list[Any] = [self.emit("move", word) for word in self.flatten(items[0], shape)]
        for position, item in enumerate(items[1:], 1):
            hit = self.emit("eq", index, position)
            pairs = zip(self.flatten(item, shape), words, strict=True)
            words = [self.emit("select", hit, new, old) for new, old in pairs]
        return self.assemble(words, shape)

    def slice(self, sequence: Value, cut: slice) -> Value:
        bounds = cut.start, cut.stop, cut.step
        if all(map(self.is_constant, bounds)):
            if (items := tuple_items(sequence)) is not None:
                return make_tuple(self.evaluate(operator.getitem, items, cut))
            if (result := self.fold(operator.getitem, sequence, cut)) is not NOT_FOLDED:
                return result
        if is_text(sequence):
            return Row((self.slice(self.code_points(sequence), cut),), str)
        if self.sequence_type(sequence) not in (list, tuple):
            raise Refusal(f"slices {describe(sequence)}")
        return self.call(prelude.slice_of, self.sequence_type(sequence), sequence, *bounds)

    def set_item(self, container: Value, index: Value, value: Value) -> None:
        cls = self.sequence_type(container)
        if container is None:
            raise self.fail()
        if cls is dict and type(index) is not slice:
            self.call(tables.put, self.changing(self.subscripted(container)), index, value)
        elif cls is not list:
            raise Refusal(f"assigns to an item of {describe(container)}")
        elif type(index) is not slice:
            sequence = self.ref(container)
            self.mark_written(sequence)
            self.poke(sequence, self.index(index, self.length(sequence)), value)
        elif index.step is None:
            self.call(methods.splice, container, index.start, index.stop, value)
        else:
            raise Refusal("changes a slice that has a step")

    def delete_item(self, container: Value, index: Value) -> None:
        cls = self.sequence_type(container)
        if cls is list and type(index) is slice:
            self.set_item(container, index, ())
        elif is_counter(container):
            self.call(tables.dict_pop, container, index, 0)
        elif cls in (list, dict):
            self.call(methods.list_pop if cls is list else tables.dict_pop, container, index)
        else:
            raise Refusal(f"deletes from {describe(container)}")

    def changing(self, container: Value) -> Ref:
        ref = self.ref(container)
        self.mark_written(ref)
        self.mark_resized(ref)
        return ref

    def unpack(self, value: Value, count: int) -> list[Value]:
        items = tuple_items(value)
        if items is None or len(items) != count:
            items = tuple_items(self.exactly(value, count))
        return list(items or ())

    @by_cases
    def exactly(self, value: Value, count: int) -> Value:
        """So many items, as a tuple."""
        if value is ANYTHING:
            raise Unreachable
        if self.sequence_type(value) not in (list, tuple):
            value = self.call(tuple, value)
        self.check(self.number(self.compare("==", self.length(value), count)))
        return make_tuple(self.item(value, index) for index in range(count))
