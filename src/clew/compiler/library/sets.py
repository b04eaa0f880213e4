"""Sets, for inlining. Their methods are named `set_<method>`.

Each layout is a module with `has`, `add`, `discard`, `each` and `clear`. Whole sets are combined by
the steps that CPython takes, since those decide the order, and which of two equal keys is kept.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.constants import is_constant, order_matters, sequence_type
from clew.compiler.frontend.effects import Effects, roots
from clew.compiler.frontend.flow import by_cases
from clew.compiler.frontend.memory import as_ref, region_of
from clew.compiler.frontend.registry import handles, primitive, replaces
from clew.compiler.layouts import box_of, layout_of
from clew.compiler.library import bit_sets, hashed, primitives, slots
from clew.compiler.library.primitives import (
    address_of,
    any_order,
    call_by_cases,
    changing,
    duplicate,
    empty,
    is_alike,
    members,
    region_here,
    require,
    type_of,
)
from clew.compiler.values import Body, Ref, Refusal, Stream, Value

MODULES = {"bits": bit_sets, "hashed": hashed, "slots": slots}

# What is settled while translating


@primitive
def layout(b: Builder, items: Value, *key: Value) -> Any:
    """The module for a set's layout, which must be one that can look for the key."""
    region = region_of(b, items)
    b.types.mark(region, "hashed", bool(key) and b.line in b.types.outgrown)
    if key and (box := box_of(region)) and bit_sets.key_words(b, key[0], box.shape) is None:
        b.types.mark(region, "hashed")
    return MODULES[layout_of(region)]


@primitive
@by_cases
def include(b: Builder, items: Value, key: Value) -> None:
    """Add a key, where the user's code cannot see the change."""
    region = region_of(b, items)
    b.call(primitives.require_hashable, key)
    b.types.absorb(region, [b.types.shape(key)])
    b.call(layout(b, items, key).add, items, key)


@handles(primitives.members)
def each_member(b: Builder, items: Value) -> Value:
    b.types.mark(region_of(b, items), "scanned")
    return b.call(layout(b, items).each, as_ref(b, items))


@primitive
def inherit(b: Builder, items: Value, others: Value) -> None:
    """Get a set ready for all that another may hold."""
    region, source = region_of(b, items), region_of(b, others)
    b.types.mark(source, "scanned")
    b.types.absorb(region, [source.item])
    b.types.mark(region, "hashed", source.hashed or source.outsized)


@primitive
def share_a_box(b: Builder, *sets: Value) -> bool:
    """Whether some sets can be combined word by word."""
    for items in sets:
        b.types.mark(region_of(b, items), "scanned")
    box, *others = (box_of(region_of(b, items)) for items in sets)
    return box is not None and all(other == box for other in others)


@primitive
def is_ordered(b: Builder, items: Value) -> bool:
    return region_of(b, items).ordered


@primitive
def with_order(b: Builder, items: Value) -> Ref:
    """The same set, laid out as in CPython."""
    b.types.keep_order_of(region_of(b, items))
    return as_ref(b, items)


@primitive
def unordered(b: Builder, items: Value) -> Value:
    if is_ordered(b, items):
        raise Refusal("depends on the order of a set made from a dict's keys (sort it first)")
    return items


@primitive
def fed_to(b: Builder, items: Value, others: Value) -> Value:
    """`any_order`, for what changes a set as it comes. A generator that reads that set has to go
    in Python's order, and raises if it loops over it."""
    stream = b.call(any_order, others)
    if type(others) is not Stream or stream is others:
        return stream
    listener = Effects()

    def feed(body: Body) -> None:
        def unheard(item: Value) -> None:
            before = listener.measured.copy()
            body(item)
            listener.measured = before

        b.unordered.append(listener)
        try:
            stream.feed(unheard)
        finally:
            b.unordered.pop()
        if region_of(b, items) in roots(listener.measured):
            raise order_matters(b)

    return Stream(feed, stream.loops)


@primitive
def is_plain_dict(b: Builder, items: Value) -> bool:
    """CPython makes room beforehand for the keys of a `dict`, but not for a subclass's."""
    if type(items) is not Ref:
        return type(items) is dict
    if items.region.find().factories.keys() - {None}:
        raise Refusal("depends on the order of a set that is made from a kind of dict")
    return items.region.type is dict


@primitive
def is_set(b: Builder, items: Value) -> bool:
    return sequence_type(items) in (set, frozenset)


is_known = primitive(is_constant)


# Making sets


def new_set(cls: type, items: Iterable[Any] = (), /) -> Any:
    return call_by_cases(set_of, cls, region_here(cls), items)


replaces(set)(partial(new_set, set))
replaces(frozenset, folds=True)(partial(new_set, frozenset))


def set_of(cls: type, region: Any, items: Any) -> Any:
    if cls is frozenset and type_of(items) is frozenset:
        return items
    if is_set(items):
        return copy_of(region, items)
    if is_known(items) and not is_ordered(region):
        return copy_of(region, frozenset(items))  # which is made while translating
    result = empty(region)
    include_all(result, items)
    return result


def copy_of(region: Any, items: Any) -> Any:
    inherit(region, items)
    if is_alike(region, items) and not is_ordered(region):
        return duplicate(region, items)
    result = empty(region)
    if is_ordered(region):
        slots.copy_into(result, with_order(items))
    else:
        include_all(result, items)
    return result


def set_copy(items: Any) -> Any:
    return new_set(type_of(items), items)


def each_for(result: Any, items: Any) -> Any:
    """A set's members, in its order if that decides the order of a result."""
    return items if is_ordered(result) else members(items)


def include_all(items: Any, others: Any) -> None:
    if not is_set(others):
        if is_ordered(items) and is_plain_dict(others):
            slots.expect(items, len(others))
        for other in fed_to(items, others):
            include(items, other)
        return
    inherit(items, others)
    if is_ordered(items):
        slots.merge(items, with_order(others))
    elif share_a_box(items, others):
        bit_sets.combine(items, items, "|", others)
    else:
        for other in members(others):
            include(items, other)


def exclude(items: Any, key: Any) -> Any:
    primitives.require_hashable(key)
    return layout(items, key).discard(items, key)


def exclude_all(items: Any, others: Any) -> None:
    if is_set(others) and share_a_box(items, others):
        bit_sets.combine(items, items, "-", others)
    elif is_set(others) and is_ordered(items) and address_of(items) == address_of(others):
        slots.clear(items)
    else:
        for other in members(others) if is_set(others) else fed_to(items, others):
            call_by_cases(exclude, items, other)
        if is_ordered(items):
            slots.drop_dummies(items)


def toggle_all(items: Any, others: Any) -> None:
    """`items ^= others`"""
    if not is_set(others) and not (is_ordered(items) and is_plain_dict(others)):
        others = new_set(set, others)
    if is_set(others):
        inherit(items, others)
        if share_a_box(items, others):
            return bit_sets.combine(items, items, "^", others)
        if is_ordered(items) and address_of(items) == address_of(others):
            return slots.clear(items)
    for other in each_for(items, others):
        if not call_by_cases(exclude, items, other):
            include(items, other)
    return None


def sifted(region: Any, items: Any, others: Any, wanted: bool) -> Any:
    """The items that are in the others, or those that are not."""
    result = empty(region)
    for item in each_for(result, items) if is_set(items) else any_order(items):
        if (item in others) == wanted:
            include(result, item)
    return result


def by_words(region: Any, items: Any, symbol: str, others: Any) -> Any:
    result = empty(region)
    bit_sets.combine(result, items, symbol, others)
    return result


def intersection(items: Any, others: Any) -> Any:
    region = region_here(type_of(items))
    if not is_set(others):
        return sifted(region, others, items, True)
    inherit(region, items)
    if share_a_box(region, items, others):
        return by_words(region, items, "&", others)
    if is_ordered(region) and address_of(items) == address_of(others):
        return copy_of(region, items)
    if len(others) > len(items):
        return sifted(region, items, others, True)
    return sifted(region, others, items, True)


def difference(items: Any, others: Any) -> Any:
    region = region_here(type_of(items))
    inherit(region, items)
    if is_set(others) and share_a_box(region, items, others):
        return by_words(region, items, "-", others)
    has_keys = is_set(others) or (is_ordered(region) and is_plain_dict(others))
    if has_keys and len(items) >> 2 * is_ordered(region) <= len(others):
        return sifted(region, items, others, False)
    result = copy_of(region, items)
    exclude_all(result, others)
    return result


def set_union(items: Any, *more: Iterable[Any]) -> Any:
    result = copy_of(region_here(type_of(items)), items)
    for others in more:
        call_by_cases(unite, result, items, others)
    return result


def unite(result: Any, items: Any, others: Any) -> None:
    if not (is_ordered(result) and is_set(others) and address_of(items) == address_of(others)):
        include_all(result, others)


def set_intersection(items: Any, first: Iterable[Any], *more: Iterable[Any]) -> Any:
    for others in first, *more:
        items = call_by_cases(intersection, items, others)
    return items


def set_difference(items: Any, first: Iterable[Any], *more: Iterable[Any]) -> Any:
    result = call_by_cases(difference, items, first)
    for others in more:
        call_by_cases(exclude_all, result, others)
    return result


def set_symmetric_difference(items: Any, others: Iterable[Any]) -> Any:
    return call_by_cases(symmetric_difference, items, others)


def symmetric_difference(items: Any, others: Any) -> Any:
    result = set_of(set, region_here(type_of(items)), others)
    toggle_all(result, items)
    return result


def of_views(symbol: str, left: Any, right: Any) -> Any:
    """An operator on a dict's keys. CPython's steps for these vary, so the order must not show."""
    one, other = set(left), set(right)
    if symbol == "&" or symbol == "|":
        return unordered(one & other if symbol == "&" else one | other)
    return unordered(one - other if symbol == "-" else one ^ other)


# Asking about sets


def has(items: Any, key: Any) -> Any:
    return layout(items, key).has(items, key)


def is_subset(items: Any, others: Any, or_equal: bool) -> bool:
    if len(items) >= len(others) + or_equal:
        return False
    if share_a_box(items, others):
        return bit_sets.is_empty(items, "-", others)
    for item in members(items):  # noqa: SIM110
        if item not in others:
            return False
    return True


def same_members(items: Any, others: Any) -> bool:
    return len(items) == len(others) and is_subset(items, others, True)


def set_issubset(items: Any, others: Iterable[Any]) -> bool:
    return is_subset(items, others if is_set(others) else new_set(set, others), True)


def set_issuperset(items: Any, others: Iterable[Any]) -> bool:
    if is_set(others):
        return is_subset(others, items, True)
    return all(other in items for other in others)


def set_isdisjoint(items: Any, others: Any) -> bool:
    if not is_set(others):
        return not any(other in items for other in others)
    if share_a_box(items, others):
        return bit_sets.is_empty(items, "&", others)
    if len(others) > len(items):
        return not any(item in others for item in members(items))
    return not any(other in items for other in members(others))


# Changing sets


def set_add(items: Any, item: Any) -> None:
    include(changing(items), item)


def set_discard(items: Any, item: Any) -> None:
    call_by_cases(exclude, changing(items), item)


def set_remove(items: Any, item: Any) -> None:
    require(call_by_cases(exclude, changing(items), item))


def set_pop(items: Any) -> Any:
    return slots.pop(with_order(changing(items)))


def set_clear(items: Any) -> None:
    layout(changing(items)).clear(items)


def set_update(items: Any, *more: Iterable[Any]) -> None:
    for others in more:
        call_by_cases(include_all, changing(items), others)


def set_difference_update(items: Any, *more: Iterable[Any]) -> None:
    for others in more:
        call_by_cases(exclude_all, changing(items), others)


def set_intersection_update(items: Any, *more: Iterable[Any]) -> None:
    result = set_intersection(changing(items), *more)
    if is_ordered(items):
        inherit(items, result)
        slots.become(items, with_order(result))
    else:
        set_clear(items)
        set_update(items, result)


def set_symmetric_difference_update(items: Any, others: Iterable[Any]) -> None:
    call_by_cases(toggle_all, changing(items), others)
