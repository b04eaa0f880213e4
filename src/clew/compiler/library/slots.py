"""Sets whose order is seen, for inlining. Each key goes in the slot that CPython would give it.

The table of keys is followed by their hashes. Then come two masks for each 64 slots: of those that
hold a key, and of those that are filled, with a key or with the dummy that one has left.
"""

from collections.abc import Iterator
from typing import Any

from clew.compiler.layouts import ACTIVE, FILL, FILLED, FINGER, ROOM
from clew.compiler.library.hashed import after_items
from clew.compiler.library.hashing import hash_for
from clew.compiler.library.primitives import (
    address_of,
    capacity,
    clear_words,
    duplicate,
    peek,
    plus,
    poke,
    relocate,
    require,
    set_length,
    set_word,
    word_at,
    wrapping,
)
from clew.compiler.shapes import CAPACITY

SMALLEST, LINEAR_PROBES, PERTURB_SHIFT = 8, 9, 5


def field(items: Any, name: int) -> Any:
    return word_at(items, plus(address_of(items), name))


def set_field(items: Any, name: int, value: int) -> None:
    set_word(plus(address_of(items), name), value)


def hash_address(items: Any, slot: int) -> Any:
    return plus(after_items(items, 0), slot)


def mask_address(items: Any, slot: int, mask: int) -> Any:
    return plus(after_items(items, 1), plus(slot >> 5 & -2, mask))


def bit(slot: int) -> Any:
    return wrapping("shl", 1, slot & 63)


def is_in(mask: int, items: Any, slot: int) -> Any:
    return word_at(items, mask_address(items, slot, mask)) & bit(slot) != 0


def occupy(items: Any, slot: int, key: Any, code: int) -> None:
    poke(items, slot, key)
    set_word(hash_address(items, slot), code)
    active, own = mask_address(items, slot, ACTIVE), bit(slot)
    set_word(active, word_at(items, active) | own)
    set_word(filled := plus(active, FILLED), word_at(items, filled) | own)


def probe(items: Any, code: int, *key: Any) -> tuple[int, int]:
    """The slot that holds the key, if one is given, or else the first unused slot on its way.
    Also the last dummy before that, or -1."""
    last, perturb, dummy = plus(capacity(items), -1), code, plus(0, -1)
    slot = first = code & last
    while True:
        if not is_in(FILLED, items, slot):
            return slot, dummy
        if key:
            if not is_in(ACTIVE, items, slot):
                dummy = slot
            elif word_at(items, hash_address(items, slot)) == code and peek(items, slot) == key[0]:
                return slot, dummy
        if slot < plus(first, LINEAR_PROBES) <= last:
            slot = plus(slot, 1)
        else:
            perturb = wrapping("lshr", perturb, PERTURB_SHIFT)
            slot = first = wrapping("add", 5 * first + 1, perturb) & last


def has(items: Any, key: Any) -> Any:
    return is_in(ACTIVE, items, probe(items, hash_for(items, key), key)[0])


def add(items: Any, key: Any) -> None:
    code = hash_for(items, key)
    slot, dummy = probe(items, code, key)
    if not is_in(FILLED, items, slot):
        occupy(items, slot if dummy < 0 else dummy, key, code)
        set_length(items, plus(len(items), 1))
        set_field(items, FILL, fill := plus(field(items, FILL), dummy < 0))
        if dummy < 0 and 5 * fill >= 3 * (capacity(items) - 1):
            resize(items, roomy(items))


def discard(items: Any, key: Any) -> Any:
    slot = probe(items, hash_for(items, key), key)[0]
    if was_there := is_in(ACTIVE, items, slot):
        vacate(items, slot)
    return was_there


def vacate(items: Any, slot: int) -> None:
    active = mask_address(items, slot, ACTIVE)
    set_word(active, word_at(items, active) ^ bit(slot))
    set_length(items, plus(len(items), -1))


def pop(items: Any) -> Any:
    require(items)
    slot = field(items, FINGER) & capacity(items) - 1
    while not is_in(ACTIVE, items, slot):
        slot = slot + 1 & capacity(items) - 1
    vacate(items, slot)
    set_field(items, FINGER, slot + 1)
    return peek(items, slot)


def each_slot(items: Any) -> Iterator[int]:
    """Those that hold a key."""
    slot = plus(0, 0)
    while slot < capacity(items):
        ahead = wrapping("lshr", word_at(items, mask_address(items, slot, ACTIVE)), slot & 63)
        if ahead:
            yield (slot := plus(slot, wrapping("cttz", ahead)))
        slot = plus(slot if ahead else slot | 63, 1)


def each(items: Any) -> Iterator[Any]:
    for slot in each_slot(items):
        yield peek(items, slot)


def in_order(items: Any) -> Iterator[Any]:
    """For the user's loop, which raises if it changes the set's size."""
    length = len(items)
    for item in each(items):
        yield item
        require(len(items) == length)


def clear(items: Any, slots: int = SMALLEST) -> None:
    """Its old room is used again if it will do, so that a long search needs no more."""
    set_length(items, 0)
    if slots > field(items, ROOM):
        relocate(items, slots)
        set_field(items, ROOM, slots)
    set_field(items, CAPACITY, slots)
    set_field(items, FILL, 0)
    clear_words(after_items(items, 1), (slots >> 5) + 2)


def refill(items: Any, others: Any, same_slots: bool) -> None:
    """Put another set's keys in one that is clear and has room for them."""
    for slot in each_slot(others):
        code = word_at(others, hash_address(others, slot))
        occupy(items, slot if same_slots else probe(items, code)[0], peek(others, slot), code)
    set_length(items, len(others))
    set_field(items, FILL, len(others))


def roomy(items: Any) -> int:
    return len(items) * (2 if len(items) > 50_000 else 4)


def resize(items: Any, keys: int) -> None:
    """Move to the smallest table that has more than so many slots."""
    slots = max(SMALLEST, 1 << keys.bit_length())
    if slots > SMALLEST or slots < capacity(items) or field(items, FILL) > len(items):
        old = duplicate(items, items)
        clear(items, slots)
        refill(items, old, False)


def expect(items: Any, more: int) -> None:
    """Make room before the keys of a set or dict are added."""
    if 5 * (field(items, FILL) + more) >= 3 * (capacity(items) - 1):
        resize(items, 2 * (len(items) + more))


def merge(items: Any, others: Any) -> None:
    """Add the keys of a set that is laid out the same way."""
    if others and address_of(items) != address_of(others):
        expect(items, len(others))
        if field(items, FILL):
            for key in each(others):
                add(items, key)
        else:
            fill_from(items, others)


def fill_from(items: Any, others: Any) -> None:
    is_clean = field(others, FILL) == len(others)
    refill(items, others, is_clean and capacity(items) == capacity(others))


def copy_into(items: Any, others: Any) -> None:
    """`merge`, into a new set."""
    if 5 * len(others) >= 3 * (SMALLEST - 1):
        clear(items, 2 << len(others).bit_length())
    fill_from(items, others)


def become(items: Any, others: Any) -> None:
    """Take on the table of a set that has no dummies."""
    clear(items, capacity(others))
    refill(items, others, True)


def drop_dummies(items: Any) -> None:
    """After a difference, if there are many."""
    if field(items, FILL) - len(items) > (capacity(items) - 1) // 4:
        resize(items, roomy(items))
