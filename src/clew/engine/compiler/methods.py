"""The methods of built-in types, named `<type>_<method>`, for inlining."""

from collections.abc import Iterable, Iterator
from typing import Any

from clew.engine.compiler.ir import Fault
from clew.engine.compiler.library import in_order
from clew.engine.compiler.prelude import (
    add,
    any_order,
    atom_fits,
    changing,
    clamp,
    code_points,
    collect,
    count_bits,
    each_item,
    grow,
    is_atom,
    is_stream,
    linear_position,
    new,
    peek,
    poke,
    position,
    require,
    set_length,
    spelled,
    type_of,
    value_at,
    view,
)

LONGEST_SEARCH = (
    512  # Sets and dicts are searched item by item, so larger ones are faster interpreted.
)
LARGE, ZERO = Fault.LARGE, ord("0")


def fits(word: Any, classes: Any, numbers_fit: bool) -> Any:
    return atom_fits(word, classes) if is_atom(word) else numbers_fit


def int_bit_count(x: int) -> Any:
    return count_bits("popcount", abs(x))


def int_bit_length(x: int) -> Any:
    return count_bits("bitlength", abs(x))


# Tuples and lists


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
        close_gap(items, at + len(items) if at < 0 else at)
    set_length(items, len(items) - 1)
    return item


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


def list_reverse(items: Any) -> None:
    for at in range(len(items) // 2):
        items[at], items[~at] = items[~at], items[at]


def list_sort(items: Any, *, key: Any = None, reverse: bool = False) -> None:
    for at, item in enumerate(in_order(items, key=key, reverse=reverse)):
        items[at] = item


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


dict_copy, dict_clear, set_clear = new_dict, list_clear, list_clear


# Strings, as code points


def character(number: int, /) -> Any:
    require(0 <= number < 0x110000)
    return spelled((number | 0,))


def code_point(text: str, /) -> Any:
    (number,) = code_points(text)
    return number


def decimal(number: int) -> Any:
    digits, rest = [abs(number) % 10 + ZERO], abs(number) // 10
    while rest:
        digits.append(rest % 10 + ZERO)
        rest //= 10
    if number < 0:
        digits.append(ord("-"))
    return spelled(tuple(reversed(digits)))


def parsed(digits: Any) -> int:
    require(digits)
    number = 0
    for digit in digits:
        require(0 <= digit - ZERO < 10)
        number = 10 * number + digit - ZERO
    return number


def has_part(whole: Any, part: Any) -> bool:
    return any(occurs_at(whole, part, at) for at in range(len(whole) - len(part) + 1))


def occurs_at(whole: Any, part: Any, start: int) -> bool:
    inside = 0 <= start <= len(whole) - len(part)
    return inside and all(whole[start + at] == item for at, item in enumerate(part))


def str_startswith(text: str, part: str, /) -> bool:
    return occurs_at(code_points(text), code_points(part), 0)


def str_endswith(text: str, part: str, /) -> bool:
    return occurs_at(code_points(text), code_points(part), len(text) - len(part))


def str_count(text: str, part: str, /) -> int:
    whole, wanted, found, at = code_points(text), code_points(part), 0, 0
    while at <= len(whole):
        hit = occurs_at(whole, wanted, at)
        found, at = found + hit, at + (len(wanted) if hit and wanted else 1)
    return found


def str_join(separator: str, texts: Iterable[str], /) -> Any:
    result = new(tuple, 8)
    for at, text in enumerate(texts):
        for part in (separator if at else "") if separator else "", text:
            for number in code_points(part):
                grow(result, number)
    return spelled(result)
