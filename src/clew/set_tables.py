"""Reads, saves and restores a set exactly.

The order of a set depends on all that was ever added to it, and no method of it can bring an
order back. So this copies the hash table itself, as laid out in CPython's `setobject.h`.
"""

import ctypes
import functools
from array import array
from collections import deque
from itertools import repeat
from typing import Any, NamedTuple

SLOT_BYTES = 2 * ctypes.sizeof(ctypes.c_void_p)  # a member and its hash
UNUSED, ACTIVE, DUMMY = range(3)  # the state of a slot. A dummy is where a member was.


class Header(ctypes.Structure):
    """The fields of CPython's `PySetObject` that follow the object's own header."""

    _fields_ = (
        ("fill", ctypes.c_ssize_t),
        ("used", ctypes.c_ssize_t),
        ("mask", ctypes.c_ssize_t),
        ("table", ctypes.c_void_p),
        ("hash", ctypes.c_ssize_t),
        ("finger", ctypes.c_ssize_t),  # where `pop` looks next
    )


class Saved(NamedTuple):
    """All that it takes to give a set back its members, in their order."""

    members: list[Any]  # which keeps alive all that the table points to
    table: bytes
    fill: int
    finger: int


def header(members: set[Any]) -> Header:
    return Header.from_address(id(members) + object.__basicsize__)


def has_known_layout() -> bool:
    sample = {1, 2, 3}
    sample.pop()
    head = header(sample)
    return (head.fill, head.used, head.mask, head.hash, head.finger) == (3, 2, 7, -1, 2)


EXACT = has_known_layout()  # Otherwise a set regains its members, but perhaps not their order.
hold = ctypes.PYFUNCTYPE(None, ctypes.py_object)(("Py_IncRef", ctypes.pythonapi))


def table_of(members: set[Any]) -> bytes:
    if not EXACT:
        return repr([*map(id, set.__iter__(members))]).encode()
    head = header(members)
    return ctypes.string_at(head.table, (head.mask + 1) * SLOT_BYTES)


def save(members: set[Any]) -> Saved:
    head = header(members)
    return Saved([*set.__iter__(members)], table_of(members), head.fill, head.finger)


def slots(members: Any, blank: Any) -> list[tuple[int, int, Any]]:
    """Each slot of a set or frozenset: its state, its hash, and its member or else `blank`."""
    cells, keys = memoryview(table_of(members)).cast("q"), iter(members)
    return [
        (ACTIVE, code, next(keys)) if key and code != -1 else (DUMMY if key else UNUSED, 0, blank)
        for key, code in zip(cells[::2], cells[1::2], strict=True)
    ]


class Table(NamedTuple):
    """A set's table in plain terms."""

    members: list[Any]
    places: list[int]  # of those
    hashes: list[int]
    dummies: list[int]
    slots: int
    finger: int

    def saved(self) -> Saved:
        cells = array("q", bytes(self.slots * SLOT_BYTES))
        for at, member, code in zip(self.places, self.members, self.hashes, strict=True):
            cells[2 * at], cells[2 * at + 1] = id(member), code
        for at in self.dummies:
            cells[2 * at], cells[2 * at + 1] = dummy()
        fill = len(self.places) + len(self.dummies)
        return Saved(self.members, cells.tobytes(), fill, self.finger)


@functools.cache
def dummy() -> tuple[int, int]:
    """The cells of a slot where a member was."""
    sample = {0}
    sample.remove(0)
    key, code = memoryview(table_of(sample)).cast("q")[:2]
    return key, code


def new(cls: type, saved: Saved) -> Any:
    """A set or frozenset that has this very table."""
    for source in dict.fromkeys, iter:  # The first makes room beforehand, and the second does not.
        head = header(made := cls(source(saved.members)))
        if (head.mask + 1) * SLOT_BYTES == len(saved.table):  # and it holds the same references
            ctypes.memmove(head.table, saved.table, len(saved.table))
            head.fill, head.finger = saved.fill, saved.finger
            return made
    restore(made := set(), saved)
    # The two classes differ in nothing else, and no call makes a frozenset of a chosen size.
    ctypes.c_void_p.from_address(id(made) + object.__basicsize__ - SLOT_BYTES // 2).value = id(cls)
    return made


def restore(members: set[Any], saved: Saved) -> None:
    """Give a set the saved members, and where its layout is known, the very same table."""
    set.clear(members)
    if EXACT:
        # Let the set make a table of the right size, and leave it holding no references.
        filler = {*range(len(saved.table) // SLOT_BYTES // 4 + 1)}
        set.update(members, filler)
        deque(map(set.pop, repeat(members, len(filler))), maxlen=0)
    if not EXACT or len(table_of(members)) != len(saved.table):
        return set.update(members, saved.members)
    deque(map(hold, saved.members), maxlen=0)
    head = header(members)
    table = memoryview((ctypes.c_char * len(saved.table)).from_address(head.table)).cast("B")
    table[:], head.fill, head.used = saved.table, saved.fill, len(saved.members)
    head.finger = saved.finger
    return None
