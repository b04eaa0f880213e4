"""Loops over anything that can be iterated."""

from __future__ import annotations

from collections import deque
from enum import EnumType
from functools import partial
from typing import Any

from clew.compiler.frontend.arrays import is_array
from clew.compiler.frontend.builder import Builder, Edge
from clew.compiler.frontend.constants import (
    has_unknown_order,
    is_constant,
    is_unchanged,
    is_written,
    order_matters,
    sequence_type,
)
from clew.compiler.frontend.containers import letters_of
from clew.compiler.frontend.flow import cases, each_option
from clew.compiler.frontend.memory import as_ref, region_of, spelling_of
from clew.compiler.frontend.objects import special
from clew.compiler.frontend.registry import handles
from clew.compiler.library import dicts, prelude, primitives, slots
from clew.compiler.library.primitives import is_shuffled
from clew.compiler.shapes import LONGEST_ROW, regions
from clew.compiler.values import (
    ANYTHING,
    SEQUENCES,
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
    Word,
    bounds_of,
    describe,
    is_built_text,
    is_text,
    make_tuple,
    may_be_text,
    tuple_items,
)

FEW = 100
SHORT_LOOP = 1 << 12  # needs no polling for Ctrl-C
UNROLLED_OPS = {False: 400, True: 2000}  # one at a time, and in lanes, where constants matter more


class Pile(Symbolic):
    """The items of a tuple in the making, while their number is known."""

    def __init__(self, items: tuple[Value, ...]) -> None:
        self.items = items


class Uneven(Exception):
    """The number of items depends on the run."""


def iterate(b: Builder, items: Value, body: Body) -> None:
    """Write `for item in items: body(item)`."""
    if isinstance(items, Stream):
        use_up(b, items)
        return items.feed(body)
    if isinstance(items, Either):
        return each_option(b, items, lambda option: iterate(b, option, body))
    if items is ANYTHING or items is None:
        raise b.fail() if items is None else Unreachable
    items = as_ordered(b, items)
    known: Any = tuple_items(items)
    if type(items) is range or (type(items) is list and not is_written(b, items)):
        known = items
    if known is not None and (items := unroll(b, items, known, body)) is None:
        return None
    if type(items) is range and not items[FEW:]:
        body = partial(with_range, body, items)
    if sequence_type(items) is deque:
        return over_deque(b, as_ref(b, items), body)
    if type(items) in (range, Span):
        long = isinstance(items, Span) or bool(items[SHORT_LOOP:])
        items = b.call(prelude.each_in_range, *bounds_of(items), long)
    elif sequence_type(items) in SEQUENCES:
        items = b.call(prelude.each_item, items)
    elif not isinstance(items, Stream):
        raise Refusal(f"loops over {describe(items)}")
    return iterate(b, items, body)


def with_range(body: Body, among: range, item: Value) -> None:
    if type(item) is Word:
        item = Word(item.reg)
        item.among = among
    body(item)


def over_deque(b: Builder, items: Ref, body: Body) -> None:
    """Python raises if a deque has changed, even if it has changed back."""
    before = len(b.writes)
    iterate(b, b.call(prelude.each_item, items), body)
    if any(region.find() is items.region.find() for region in b.writes[before:]):
        raise Refusal("changes a deque while it loops over one (loop over `list(...)` of it)")


def use_up(b: Builder, stream: Stream) -> None:
    """An iterator is inlined where it is used, so it can be used only once."""
    used = stream.used_in and not stream.used_in.discarded
    if used or stream.loops[: len(b.loops)] != b.loops:
        raise Refusal("may use an iterator twice")
    stream.used_in = b.block


def as_ordered(b: Builder, items: Value) -> Value:
    """A string, enum, array, set or dict as a tuple or stream of what a loop over it sees."""
    if own := special(b, items, "__iter__"):
        if not isinstance(stream := b.call(own), Stream):
            raise Refusal(f"loops over {describe(items)}, whose __iter__ is not a generator")
        return stream
    if is_array(items):
        return b.call(prelude.each_row, items)
    if is_built_text(items):
        return b.call(map, primitives.letter, spelling_of(b, items))
    if may_be_text(items) or type(items) is bytes:
        return letters_of(b, items)
    if type(items) is EnumType:
        return tuple(items)
    if sequence_type(items) is dict:
        items = View(items, "keys")
    if isinstance(items, View):
        table, part = items.table, items.part
        if is_unchanged(b, table):
            return b.types.memo(table, part, lambda: tuple(getattr(table, part)()))
        return b.call(dicts.each_entry, table, part)
    if has_unknown_order(b, items):
        raise order_matters(b)
    if sequence_type(items) not in SETS:
        return items
    if is_unchanged(b, items):
        return b.types.memo(items, "members", lambda: tuple(items))
    is_ordered = region_of(b, items).ordered
    return b.call(slots.in_order if is_ordered else prelude.each_item, items)


@handles(primitives.any_order)
def in_any_order(b: Builder, items: Value, ranking: bool = False) -> Value:
    """The items, for a loop that takes them all, changes nothing, and ends the same way in
    any order. One that ranks them cannot take sets, nor lists that tie and then change."""
    if not is_shuffled(b, items):
        return items
    each = prelude.each_item if sequence_type(items) is Bag else primitives.members
    stream = items if type(items) is Stream else b.call(each, items)

    def feed(body: Body) -> None:
        def checked(item: Value) -> None:
            held = regions(b.types.shape(item)) if ranking else ()
            if any(region.type in SETS or region.written for region in held):
                raise order_matters(b)
            body(item)

        use_up(b, stream)
        effects = len(b.writes), b.shared_writes
        (stream.any_order or stream.feed)(checked)
        if stream is items and effects != (len(b.writes), b.shared_writes):
            raise order_matters(b)

    return Stream(feed, stream.loops)


def unroll(b: Builder, items: Value, known: Any, body: Body) -> Value:
    """Write the body out for each known item while that stays short. Return the rest."""
    if known[64 if b.in_lanes else LONGEST_ROW :] and not isinstance(items, Row):
        return known
    types = set(map(type, known))
    alike = len(types) == 1 and (
        types <= {list, set, dict} or all(is_constant(b, each) for each in known)
    )
    must = b.piling or isinstance(items, Row) or not alike
    site = b.site, b.in_lanes, len(known)
    if not must and (site in b.types.long_loops or (type(items) is range and not b.in_lanes)):
        return known
    before = b.written_ops
    for done, item in enumerate(known, 1):
        body(item)
        expected = (b.written_ops - before) * len(known) // done
        if not must and known[done + 1 :] and expected > UNROLLED_OPS[b.in_lanes]:
            b.types.long_loops.add(site)
            return tuple(known[done:]) if type(known) is list else known[done:]
    return None


@handles(tuple, folds=True)
def builtin_tuple(b: Builder, items: Value = (), /) -> Value:
    """A tuple in registers if unrolling shows its length, and otherwise one in the heap."""
    if isinstance(items, Either):
        return cases(b, items, partial(builtin_tuple, b))
    if sequence_type(items) is tuple:
        return items if isinstance(items, Ref) else make_tuple(tuple_items(items))
    entry, mark, key = b.here(), len(b.blocks), object()

    def pile() -> tuple[Value, ...]:
        if not isinstance(b.env.get(key), Pile):
            raise Uneven
        return b.env.pop(key).items  # type: ignore[no-any-return]

    def add(item: Value) -> None:
        b.env[key] = Pile((*pile(), item))

    piling, b.piling = b.piling, True
    try:
        b.resume(Edge(entry.block, entry.env | {key: Pile(())}))
        b.step_into_new_block()
        iterate(b, items, add)
        return make_tuple(pile())
    except Uneven:
        b.discard_from(mark)
    finally:
        b.piling = piling
    b.resume(entry)
    b.step_into_new_block()
    is_stored = type(items) is Ref and sequence_type(items) is list
    return b.call(prelude.copy_of if is_stored else prelude.collect, tuple, items)


@handles(primitives.indexable)
def as_indexable(b: Builder, items: Value) -> Value:
    if isinstance(items, Either):
        return cases(b, items, partial(as_indexable, b))
    if (
        type(items) in (range, Span)
        or sequence_type(items) in SEQUENCES
        or is_text(items)
        or is_array(items)
    ):
        return items
    if type(items) is bytes or is_unchanged(b, items.table if type(items) is View else items):
        return as_ordered(b, items)
    raise b.fail() if items is None else Refusal(f"zips or reverses {describe(items)}")
