"""Sets and dicts, for inlining. Their methods are named `<type>_<method>`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from clew.compiler.frontend.registry import replaces
from clew.compiler.ir import Fault
from clew.compiler.library.methods import close_gap, list_clear
from clew.compiler.library.prelude import collect, each_item, grow
from clew.compiler.library.primitives import (
    add,
    any_order,
    changing,
    dict_type,
    is_stream,
    new,
    peek,
    poke,
    position,
    require,
    set_length,
    type_of,
    value_at,
    view,
)

# Sets and dicts are searched item by item, so larger ones are faster interpreted.
LONGEST_SEARCH, LARGE = 512, Fault.LARGE

# Sets, which are lists in no particular order


def is_set(items: Any) -> bool:
    return type_of(items) is set or type_of(items) is frozenset


def search(items: Any, wanted: Any, in_pairs: bool) -> int:
    at = len(items)
    require(at <= LONGEST_SEARCH, LARGE)
    while at:  # from the end, where a search finds what it added last
        at -= 1
        if (peek(items, at)[0] if in_pairs else peek(items, at)) == wanted:
            return at
    return -1


def include(items: Any, item: Any) -> None:
    if item not in items:
        grow(items, item)


def new_set(cls: type, items: Iterable[Any] = (), /) -> Any:
    if is_set(items):
        return copy_of(cls, items, 2)
    result = new(cls, 8)
    for item in any_order(items):
        include(result, item)
    return result


replaces(set)(partial(new_set, set))
replaces(frozenset, folds=True)(partial(new_set, frozenset))


def copy_of(cls: type, items: Any, room: int) -> Any:
    result = new(cls, len(items) + room)
    for item in each_item(items):
        add(result, item)
    return result


def as_set(items: Iterable[Any]) -> Any:
    return items if is_set(items) else new_set(set, items)


def sifted(cls: type, items: Any, others: Any, wanted: bool) -> Any:
    return collect(cls, (item for item in each_item(items) if (item in others) == wanted))


def is_subset(items: Any, others: Any, or_equal: bool) -> bool:
    return len(items) < len(others) + or_equal and all(x in others for x in each_item(items))


def same_members(items: Any, others: Any) -> bool:
    return len(items) == len(others) and is_subset(items, others, True)


def set_issubset(items: Any, others: Iterable[Any]) -> bool:
    return is_subset(items, as_set(others), True)


def set_issuperset(items: Any, others: Iterable[Any]) -> bool:
    return all(other in items for other in others)


def set_isdisjoint(items: Any, others: Iterable[Any]) -> bool:
    return not any(other in items for other in others)


def set_copy(items: Any) -> Any:
    return copy_of(type_of(items), items, 2)


def set_union(items: Any, *more: Iterable[Any]) -> Any:
    result = set_copy(items)
    for others in more:
        for other in any_order(others):
            include(result, other)
    return result


def set_intersection(items: Any, others: Iterable[Any]) -> Any:
    others = as_set(others)
    if len(items) > LONGEST_SEARCH:
        return sifted(type_of(items), others, items, True)
    return sifted(type_of(items), items, others, True)


def set_difference(items: Any, others: Iterable[Any]) -> Any:
    return sifted(type_of(items), items, as_set(others), False)


def set_symmetric_difference(items: Any, others: Iterable[Any]) -> Any:
    others = as_set(others)
    return set_union(set_difference(items, others), set_difference(others, items))


def set_add(items: Any, item: Any) -> None:
    include(changing(items), item)


def set_discard(items: Any, item: Any) -> None:
    at = position(changing(items), item)
    if at >= 0:
        poke(items, at, peek(items, len(items) - 1))
        set_length(items, len(items) - 1)


def set_remove(items: Any, item: Any) -> None:
    before = len(items)
    set_discard(items, item)
    require(len(items) < before)


def set_update(items: Any, others: Iterable[Any]) -> None:
    for other in snapshot(others):
        set_add(items, other)


def set_difference_update(items: Any, others: Iterable[Any]) -> None:
    for other in snapshot(others):
        set_discard(items, other)


def set_intersection_update(items: Any, others: Iterable[Any]) -> None:
    set_difference_update(items, set_difference(items, others))


def set_symmetric_difference_update(items: Any, others: Iterable[Any]) -> None:
    result = set_symmetric_difference(items, others)
    list_clear(items)
    set_update(items, result)


def snapshot(items: Iterable[Any]) -> Any:
    """Something to loop over while a set changes. A generator must see the changes."""
    return items if is_stream(items) else collect(list, any_order(items))


# Dicts, which are lists of pairs


def look_up(table: Any, key: Any) -> Any:
    at = position(table, key)
    require(at >= 0)
    return value_at(table, at)


def put(table: Any, key: Any, value: Any) -> None:
    at = position(table, key)
    if at < 0:
        grow(table, (key, value))
    else:
        poke(table, at, (peek(table, at)[0], value))


def put_all(table: Any, entries: Any) -> None:
    for key, value in entries.items() if type_of(entries) is dict else entries:
        put(table, key, value)


@replaces(dict)
def new_dict(entries: Any = (), /) -> Any:
    if type_of(entries) is dict:
        return copy_of(dict, entries, 2)
    result = new(dict, 8)
    put_all(result, entries)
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
    close_gap(table, at)
    set_length(table, len(table) - 1)
    return value


def dict_setdefault(table: Any, key: Any, default: Any = None, /) -> Any:
    if key not in table:
        table[key] = default
    return table[key]


def dict_update(table: Any, entries: Any, /) -> None:
    put_all(changing(table), entries)


def dict_copy(table: Any) -> Any:
    return copy_of(dict_type(table), table, 2)


dict_clear = set_clear = list_clear


@replaces(Counter)
def new_counter(items: Any = (), /) -> Any:
    if type_of(items) is dict:
        return copy_of(Counter, items, 2)
    counts = new(Counter, 8)
    for item in items:
        put(counts, item, counts[item] + 1)
    return counts


def counter_sum(first: Any, second: Any, sign: int) -> Any:
    counts = new(Counter, len(first) + len(second))
    for key, count in first.items():
        if (total := count + sign * second[key]) > 0:
            add(counts, (key, total))
    for key, count in second.items():
        if sign * count > 0 and key not in first:
            add(counts, (key, sign * count))
    return counts
