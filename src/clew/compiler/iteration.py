"""Loops over anything that can be iterated."""

from __future__ import annotations

from enum import EnumType
from typing import Any

from clew.compiler import prelude, tables
from clew.compiler.attributes import Attributes
from clew.compiler.flow import Edge
from clew.compiler.shapes import LONGEST_ROW, regions
from clew.compiler.values import (
    ANYTHING,
    SETS,
    Bag,
    Body,
    Either,
    Ref,
    Refusal,
    Row,
    Span,
    Stream,
    Symbolic,
    Unreachable,
    Value,
    View,
    describe,
    is_built_text,
    is_text,
    make_tuple,
    tuple_items,
)

SET_ORDER = "depends on the order of a set that a hook builds or changes (sort it first)"
SHORT_LOOP = 1 << 12  # needs no polling for Ctrl-C
UNROLLED_OPS = {False: 400, True: 2000}  # one at a time, and in lanes


class Pile(Symbolic):
    """The items of a tuple in the making, while their number is known."""

    def __init__(self, items: tuple[Value, ...]) -> None:
        self.items = items


class Uneven(Exception):
    """The number of items depends on the run."""


class Iteration(Attributes):
    in_lanes = False  # where a constant is worth much more than a loop variable
    piling = False
    shared_writes = 0  # assignments to the variables of an outer function

    def iterate(self, items: Value, body: Body) -> None:
        """Write `for item in items: body(item)`."""
        if isinstance(items, Stream):
            self.use_up(items)
            return items.feed(body)
        if isinstance(items, Either):
            return self.each_option(items, lambda option: self.iterate(option, body))
        if items is ANYTHING or items is None:
            raise self.fail() if items is None else Unreachable
        items = self.in_order(items)
        known: Any = tuple_items(items)
        if type(items) is range or (type(items) is list and not self.is_written(items)):
            known = items
        if known is not None and (items := self.unroll(items, known, body)) is None:
            return None
        if type(items) in (range, Span):
            long = isinstance(items, Span) or bool(items[SHORT_LOOP:])
            items = self.call(prelude.each_in_range, *self.bounds(items), long)
        elif self.sequence_type(items) in (list, tuple):
            items = self.call(prelude.each_item, items)
        elif not isinstance(items, Stream):
            raise Refusal(f"loops over {describe(items)}")
        return self.iterate(items, body)

    def use_up(self, stream: Stream) -> None:
        used = stream.used_in and not stream.used_in.discarded
        if used or stream.loops[: len(self.loops)] != self.loops:
            raise Refusal("may use an iterator twice")
        stream.used_in = self.block

    def in_order(self, items: Value) -> Value:
        """A string, enum, set or dict as a tuple or stream of what a loop over it sees."""
        if is_built_text(items):
            return self.call(map, chr, self.code_points(items))
        if is_text(items) or type(items) is bytes:
            return self.letters(items)
        if type(items) is EnumType:
            return tuple(items)
        if self.sequence_type(items) is dict:
            items = View(items, "keys")
        if isinstance(items, View):
            table, part = items.table, items.part
            if self.is_unchanged(table):
                return self.facts.memo(table, part, lambda: tuple(getattr(table, part)()))
            return self.call(tables.each_entry, table, part)
        if self.has_unknown_order(items):
            raise Refusal(SET_ORDER)
        if self.sequence_type(items) not in SETS:
            return items
        if isinstance(items, Ref):
            return self.call(prelude.each_item, items)
        return self.facts.memo(items, "members", lambda: tuple(items))

    def has_unknown_order(self, items: Value) -> bool:
        """A set lies in the heap in Python's order only until compiled code touches it."""
        if (cls := self.sequence_type(items)) not in SETS:
            return cls is Bag
        if not isinstance(items, Ref):
            return self.is_written(items)
        region = items.region.find()
        region.order_used = True
        return bool(region.written or region.allocated)

    def primitive_is_shuffled(self, items: Value) -> bool:
        return bool(items.any_order) if type(items) is Stream else self.has_unknown_order(items)

    def primitive_any_order(self, items: Value, ranking: bool = False) -> Value:
        """The items, for a loop that takes them all, changes nothing, and ends the same way in
        any order. One that ranks them cannot take sets, nor lists that tie and then change."""
        if not self.primitive_is_shuffled(items):
            return items
        stream = items if type(items) is Stream else self.call(prelude.each_item, items)

        def feed(body: Body) -> None:
            def checked(item: Value) -> None:
                held = regions(self.facts.shape(item)) if ranking else ()
                if any(region.type in SETS or region.written for region in held):
                    raise Refusal(SET_ORDER)
                body(item)

            self.use_up(stream)
            effects = len(self.writes), self.shared_writes
            (stream.any_order or stream.feed)(checked)
            if stream is items and effects != (len(self.writes), self.shared_writes):
                raise Refusal(SET_ORDER)

        return Stream(feed, stream.loops)

    def unroll(self, items: Value, known: Any, body: Body) -> Value:
        """Write the body out for each known item while that stays short. Return the rest."""
        if known[64 if self.in_lanes else LONGEST_ROW :] and not isinstance(items, Row):
            return known
        types = set(map(type, known))
        alike = len(types) == 1 and (
            types <= {list, set, dict} or all(map(self.is_constant, known))
        )
        must = self.piling or isinstance(items, Row) or not alike
        site = self.site, self.in_lanes, len(known)
        if not must and (
            site in self.facts.long_loops or (type(items) is range and not self.in_lanes)
        ):
            return known
        before = self.written_ops
        for done, item in enumerate(known, 1):
            body(item)
            expected = (self.written_ops - before) * len(known) // done
            if not must and known[done + 1 :] and expected > UNROLLED_OPS[self.in_lanes]:
                self.facts.long_loops.add(site)
                return tuple(known[done:]) if type(known) is list else known[done:]
        return None

    def builtin_tuple(self, items: Value = (), /) -> Value:
        if isinstance(items, Either):
            return self.cases(items, self.builtin_tuple)
        if self.sequence_type(items) is tuple:
            return items if isinstance(items, Ref) else make_tuple(tuple_items(items))
        entry, mark, key = self.here(), len(self.blocks), object()

        def pile() -> tuple[Value, ...]:
            if not isinstance(self.env.get(key), Pile):
                raise Uneven
            return self.env.pop(key).items  # type: ignore[no-any-return]

        def add(item: Value) -> None:
            self.env[key] = Pile((*pile(), item))

        piling, self.piling = self.piling, True
        try:
            self.resume(Edge(entry.block, entry.env | {key: Pile(())}))
            self.step_into_new_block()
            self.iterate(items, add)
            return make_tuple(pile())
        except Uneven:
            self.discard_from(mark)
        finally:
            self.piling = piling
        self.resume(entry)
        self.step_into_new_block()
        return self.call(prelude.collect, tuple, items)

    def primitive_is_stream(self, items: Value) -> bool:
        if isinstance(items, Either):
            raise Refusal(f"extends a list with {describe(items)}")
        return isinstance(items, Stream)

    def primitive_indexable(self, items: Value) -> Value:
        if isinstance(items, Either):
            return self.cases(items, self.primitive_indexable)
        if (
            type(items) in (range, Span)
            or self.sequence_type(items) in (list, tuple)
            or is_text(items)
        ):
            return items
        if type(items) is bytes or self.is_unchanged(items.table if type(items) is View else items):
            return self.in_order(items)
        raise self.fail() if items is None else Refusal(f"zips or reverses {describe(items)}")
