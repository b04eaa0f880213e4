"""Dicts, for inlining. Their methods are named `dict_<method>`."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from clew.compiler.frontend.registry import replaces
from clew.compiler.library import hashed
from clew.compiler.library.hashing import hash_for
from clew.compiler.library.primitives import (
    changing,
    dict_type,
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


def look_up(table: Any, key: Any) -> Any:
    at = position(table, key)
    require(at >= 0)
    return value_at(table, at)


def put(table: Any, key: Any, value: Any) -> None:
    require_hashable(key)
    at = hashed.seek(table, key, code := hash_for(table, key))
    if at < 0:
        hashed.append(table, (key, value), code)
    else:
        poke(table, at, (peek(table, at)[0], value))


def put_all(table: Any, entries: Any) -> None:
    for key, value in entries.items() if type_of(entries) is dict else entries:
        put(table, key, value)


@replaces(dict)
def new_dict(entries: Any = (), /) -> Any:
    return dict_of(dict, entries)


def dict_of(cls: type, entries: Any) -> Any:
    region = region_here(cls)
    if type_of(entries) is dict and is_alike(region, entries):
        return duplicate(region, entries)
    put_all(result := empty(region), entries)
    return result


def each_entry(table: Any, part: str) -> Iterator[Any]:
    length = len(table)
    for at in range(length):
        entry = peek(table, at)
        yield entry if part == "items" else entry[part == "values"]
        require(len(table) == length and peek(table, at)[0] == entry[0])


def dict_keys(table: Any) -> Any:
    return view(table, "keys")


def dict_values(table: Any) -> Any:
    return view(table, "values")


def dict_items(table: Any) -> Any:
    return view(table, "items")


def dict_get(table: Any, key: Any, default: Any = None, /) -> Any:
    at = position(table, key)
    return default if at < 0 else value_at(table, at)


def dict_pop(table: Any, key: Any, /, *default: Any) -> Any:
    table = changing(table)
    at = position(table, key)
    if at < 0:
        return default[0]
    value = value_at(table, at)
    hashed.remove(table, at)
    return value


def dict_setdefault(table: Any, key: Any, default: Any = None, /) -> Any:
    if key not in table:
        table[key] = default
    return table[key]


def dict_update(table: Any, entries: Any, /) -> None:
    put_all(changing(table), entries)


def dict_copy(table: Any) -> Any:
    return dict_of(dict_type(table), table)


def dict_clear(table: Any) -> None:
    hashed.clear(changing(table))


@replaces(Counter)
def new_counter(items: Any = (), /) -> Any:
    if type_of(items) is dict:
        return dict_of(Counter, items)
    counts = dict_of(Counter, ())
    for item in items:
        put(counts, item, counts[item] + 1)
    return counts


def counter_sum(first: Any, second: Any, sign: int) -> Any:
    counts = dict_of(Counter, ())
    for key, count in first.items():
        if (total := count + sign * second[key]) > 0:
            put(counts, key, total)
    for key, count in second.items():
        if sign * count > 0 and key not in first:
            put(counts, key, sign * count)
    return counts
