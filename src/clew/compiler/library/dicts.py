"""Dicts, for inlining. Their methods are named `dict_<method>`, or `counter_<method>`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.constants import sequence_type
from clew.compiler.frontend.memory import as_ref, load_item, region_of
from clew.compiler.frontend.registry import handles, primitive, replaces
from clew.compiler.frontend.scalars import as_int
from clew.compiler.ir import Fault
from clew.compiler.library import hashed
from clew.compiler.library.hashing import hash_for
from clew.compiler.library.prelude import differ
from clew.compiler.library.primitives import (
    call_by_cases,
    changing,
    duplicate,
    empty,
    is_alike,
    peek,
    poke,
    position,
    region_here,
    require,
    require_hashable,
    type_of,
    value_at,
    view,
)
from clew.compiler.shapes import Region
from clew.compiler.values import (
    Closure,
    Kind,
    Ref,
    Refusal,
    Symbolic,
    Value,
    View,
    describe,
    is_counter,
)

# What is settled while translating


@primitive
def dicts_here(b: Builder, cls: type, factory: Value = None) -> Region:
    """The region of the dicts that are made here."""
    if type(factory) is Closure and not (factory.cells or factory.defaults):
        factory = b.types.memo(
            factory.code, "", lambda: FunctionType(factory.code, factory.globals)
        )
    if isinstance(factory, Symbolic):
        raise Refusal(f"makes a defaultdict of {describe(factory)} that it has defined")
    b.types.add_factory(region := region_here(b, cls), factory)
    return region  # type: ignore[no-any-return]


@primitive
def dicts_like(b: Builder, table: Value) -> Region:
    """Likewise, for copies of a dict that have its class."""
    region = region_here(b, Counter if is_counter(table) else dict)
    for factory in [*region_of(b, table).factories]:
        b.types.add_factory(region, factory)
    return region  # type: ignore[no-any-return]


@primitive
def factory_of(b: Builder, table: Value) -> Value:
    """What makes a missing value, if it is surely a defaultdict."""
    region = region_of(b, table) if type(table) in (Ref, defaultdict) else None
    factory, *others = (region and region.factories) or [None]
    return factory if callable(factory) and not others else None


@primitive
def is_taken_to_be_full(b: Builder, table: Value) -> bool:
    """That a defaultdict which hooks only read has every key is a bet, which keeps them pure."""
    region = region_of(b, table)
    return not (region.allocated or region.written or b.line in b.types.outgrown)


@primitive
def declare(b: Builder, table: Value, key: Value, value: Value) -> None:
    b.types.put_under(
        as_ref(b, table).region, key if type(key) is str else None, b.types.shape(value)
    )


@primitive
def declare_all(b: Builder, table: Value, source: Value) -> Region:
    """Note that a dict or region gets another dict's items, and return its region."""
    b.types.inherit_keys(region := region_of(b, table), region_of(b, source))
    return region


@primitive
def may_be_resized(b: Builder, table: Value) -> bool:
    return region_of(b, table).resized


@primitive
def note_value(b: Builder, table: Value, at: Value, sign: int) -> None:
    """For the check of `retract`: a value has come, or is about to go. A sign of 0 says that
    this dict's changes are not all noted."""
    table = as_ref(b, table)
    item = table.region.find().item
    if item and isinstance(kind := item.items[1], Kind) and not kind & Kind.REAL:
        word = load_item(b, table, as_int(b, at)).items[1] if sign else None
        b.effect("change", table.address, getattr(word, "reg", 0), note=(table.region, sign))


@primitive
def dict_behind(b: Builder, entries: Value) -> Value:
    """The dict whose items these are, or None."""
    table = entries.table if type(entries) is View and entries.part == "items" else entries
    return table if sequence_type(table) is dict else None


# Items


def look_up(table: Any, key: Any) -> Any:
    at = position(table, key)
    if factory_of(table) is not None and is_taken_to_be_full(table):
        require(at >= 0, Fault.KEY)
    elif factory_of(table) is not None and at < 0:
        put(changing(table), key, value := factory_of(table)())
        return value
    require(at >= 0)
    return value_at(table, at, key)


def put(table: Any, key: Any, value: Any) -> None:
    declare(table, key, value)
    assign(table, key, value)


def assign(table: Any, key: Any, value: Any) -> None:
    require_hashable(key)
    at = hashed.seek(table, key, code := hash_for(table, key))
    if at < 0:
        hashed.append(table, (key, value), code)
        note_value(table, len(table) - 1, 1)
    else:
        note_value(table, at, -1)
        poke(table, at, (peek(table, at)[0], value))
        note_value(table, at, 1)


def replace_entry(table: Any, at: int, key: Any, value: Any) -> None:
    """Give a new key the position of an old one."""
    declare(table, key, value)
    hashed.unchain(table, at)
    poke(table, at, (key, value))
    hashed.chain(table, at, hash_for(table, key))


def put_all(table: Any, entries: Any) -> None:
    if (source := dict_behind(entries)) is None:
        for key, value in entries:
            put(table, key, value)
    elif is_alike(declare_all(table, source), source) and not table:
        note_value(table, 0, 0)
        hashed.become(table, source)
    else:
        for key, value in source.items():
            assign(table, key, value)


def each_entry(table: Any, part: str) -> Iterator[Any]:
    length = len(table)
    for at in range(length):
        entry, last = peek(table, at), peek(table, length - 1)[0]
        yield entry if part == "items" else entry[part == "values"]
        if may_be_resized(table):
            require(len(table) == length and peek(table, length - 1)[0] == last)
            require(peek(table, at)[0] == entry[0])


def same_entries(table: Any, other: Any) -> bool:
    if len(table) != len(other):
        return False
    for key, value in table.items():
        if (at := position(other, key)) < 0 or differ(value, value_at(other, at, key)):
            return False
    return True


# Making dicts


@handles(dict)
def builtin_dict(b: Builder, entries: Value = (), /, **named: Value) -> Value:
    table = b.call(new_dict, entries)
    for name, value in named.items():
        b.call(put, table, name, value)
    return table


def new_dict(entries: Any) -> Any:
    return call_by_cases(dict_of, dicts_here(dict), entries)


@replaces(defaultdict)
def new_defaultdict(factory: Any, entries: Any = (), /) -> Any:
    require(factory is not None)
    return call_by_cases(dict_of, dicts_here(dict, factory), entries)


def dict_of(region: Any, entries: Any) -> Any:
    if type_of(entries) is dict and is_alike(declare_all(region, entries), entries):
        return duplicate(region, entries)
    put_all(result := empty(region), entries)
    return result


@replaces(dict.fromkeys)
def from_keys(keys: Iterable[Any], value: Any = None, /) -> Any:
    return new_dict((key, value) for key in keys)


def dict_copy(table: Any) -> Any:
    return dict_of(dicts_like(table), table)


# Methods


def dict_keys(table: Any) -> Any:
    return view(table, "keys")


def dict_values(table: Any) -> Any:
    return view(table, "values")


def dict_items(table: Any) -> Any:
    return view(table, "items")


def dict_get(table: Any, key: Any, default: Any = None, /) -> Any:
    at = position(table, key)
    return default if at < 0 else value_at(table, at, key)


def dict_pop(table: Any, key: Any, /, *default: Any) -> Any:
    table = changing(table)
    at = position(table, key)
    if at < 0:
        return default[0]
    value = value_at(table, at, key)
    note_value(table, at, -1)
    hashed.remove(table, at)
    return value


def dict_popitem(table: Any) -> Any:
    require(changing(table))
    entry = peek(table, len(table) - 1)
    note_value(table, len(table) - 1, -1)
    hashed.remove(table, len(table) - 1)
    return entry


def dict_setdefault(table: Any, key: Any, default: Any = None, /) -> Any:
    if key not in table:
        table[key] = default
    return dict_get(table, key, default)


def dict_update(table: Any, entries: Any, /) -> None:
    call_by_cases(put_all, changing(table), entries)


def dict_clear(table: Any) -> None:
    note_value(table, 0, 0)
    hashed.clear(changing(table))


# Counters


@replaces(Counter)
def new_counter(items: Any = (), /) -> Any:
    return call_by_cases(counter_of, region_here(Counter), items)


def counter_of(region: Any, items: Any) -> Any:
    if type_of(items) is dict:
        return dict_of(region, items)
    tally(counts := empty(region), items, 1)
    return counts


def tally(counts: Any, items: Any, sign: int) -> None:
    for key, count in items.items() if type_of(items) is dict else ((item, 1) for item in items):
        put(counts, key, counts[key] + sign * count)


def counter_update(counts: Any, items: Any, /) -> None:
    call_by_cases(tally, changing(counts), items, 1)


def counter_subtract(counts: Any, items: Any, /) -> None:
    call_by_cases(tally, changing(counts), items, -1)


def counter_total(counts: Any) -> Any:
    return sum(counts.values())


def counter_elements(counts: Any) -> Iterator[Any]:
    return (key for key, count in counts.items() for _ in range(count))


def counter_most_common(counts: Any, n: int | None = None) -> Any:
    ranked = sorted(counts.items(), key=lambda entry: entry[1], reverse=True)
    return ranked if n is None else ranked[: max(n, 0)]


def counter_operator(symbol: str, first: Any, second: Any) -> Any:
    """`+`, `-`, `|` or `&`, which keep only the counts above 0."""
    counts = empty(region_here(Counter))
    for key, count in first.items():
        other = second[key]
        if symbol == "+" or symbol == "-":
            count = count + other if symbol == "+" else count - other
        elif symbol == "|":
            count = other if count < other else count
        else:
            count = count if count < other else other
        if count > 0:
            put(counts, key, count)
    for key, count in second.items() if symbol != "&" else ():
        count = 0 - count if symbol == "-" else count
        if count > 0 and key not in first:
            put(counts, key, count)
    return counts


def counter_in_place(counts: Any, other: Any, sign: int) -> None:
    """`+=` or `-=`"""
    tally(changing(counts), other, sign)
    for key in [key for key, count in counts.items() if not count > 0]:
        dict_pop(counts, key)


def is_submultiset(first: Any, second: Any, or_equal: bool) -> bool:
    """`<` or `<=` on Counters, where a missing count is 0."""
    within = all(first[key] <= second[key] for counts in (first, second) for key in counts)
    return within and (or_equal or not same_counts(first, second))


def same_counts(first: Any, second: Any) -> bool:
    return all(first[key] == second[key] for counts in (first, second) for key in counts)
