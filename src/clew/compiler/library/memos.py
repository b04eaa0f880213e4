"""The dicts that stand for the caches of functions, for inlining."""

from collections.abc import Callable
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.memory import allocate, displaced
from clew.compiler.frontend.registry import primitive
from clew.compiler.library.dicts import dict_clear, new_dict, put, replace_entry
from clew.compiler.library.primitives import position, value_at
from clew.compiler.shapes import Region
from clew.compiler.values import Ref, Value, Word

SLOTS = 64  # the functions that can have a memo
MOST_ENTRIES = 1 << 18  # beyond which a memo starts afresh at its next call from outside


def remembered(memo: Any, key: Any, compute: Callable[[], Any]) -> Any:
    at = position(memo, key)
    if at >= 0:
        return value_at(memo, at, key)
    result = compute()
    put(memo, key, result)
    return result


def recently_used(
    memo: Any, older: list[int], newer: list[int], limit: int, key: Any, compute: Callable[[], Any]
) -> Any:
    """`remembered`, for so many entries. They form a ring by age, with the one at position n
    in place n + 1 of the two lists, and both ends in place 0."""
    at = position(memo, key)
    if at >= 0:
        make_newest(older, newer, at + 1)
        return value_at(memo, at, key)
    result = compute()
    if position(memo, key) < 0:  # or a call inside has added it
        if len(memo) < limit:
            put(memo, key, result)
            older.append(place := len(memo))
            newer.append(place)
        else:
            replace_entry(memo, (place := newer[0]) - 1, key, result)
        make_newest(older, newer, place)
    return result


def make_newest(older: list[int], newer: list[int], place: int) -> None:
    newer[older[place]], older[newer[place]] = newer[place], older[place]
    older[place], newer[place] = older[0], 0
    newer[older[0]] = older[0] = place


def lasting_memo(slot: int, region: Region, may_clear: bool) -> Any:
    """A dict that lives until the arena is emptied. `Runtime.memos` leads to its address."""
    if not has_slots():
        make_slots()
    if not slot_address(slot):
        fill_slot(slot, new_dict(()), region)
    memo = slot_contents(slot, region)
    if may_clear and len(memo) > MOST_ENTRIES:
        dict_clear(memo)
    return memo


@primitive
def has_slots(b: Builder) -> Word:
    return Word(b.emit("get", note="memos"))


@primitive
def make_slots(b: Builder) -> None:
    b.effect("clear", slots := allocate(b, SLOTS), SLOTS)
    b.effect("set", slots, note="memos")
    b.effect("set", b.emit("get", note="arena_top"), note="arena_floor")


@primitive
def slot_address(b: Builder, slot: int) -> Word:
    return Word(b.emit("load", displaced(b, has_slots(b).reg, slot)))


@primitive
def slot_contents(b: Builder, slot: int, region: Region) -> Ref:
    return Ref(slot_address(b, slot).reg, region)


@primitive
def fill_slot(b: Builder, slot: int, memo: Value, region: Region) -> None:
    b.types.unify(region, memo.region, None)
    b.effect("store", displaced(b, has_slots(b).reg, slot), memo.address)
    b.effect("set", b.emit("get", note="arena_top"), note="arena_floor")
