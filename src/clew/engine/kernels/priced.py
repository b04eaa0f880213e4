"""What the loops that compare states by price share: records, and a table of their keys.

A record has the cells that are named below, the ranks of its amounts, its state, and its key if
that is not the state. A slot of the table is half a hash over the number, from 1, of the first
record of a chain. Those in a chain have equal keys.
"""

from typing import NamedTuple

from clew.compiler.raw import Cells, moved, prefetch
from clew.compiler.records import record
from clew.engine.abi import CHOICE_BITS, Status, Tallies
from clew.engine.kernels.cells import copy, hashed, same
from clew.engine.kernels.children import KeyedControl
from clew.engine.kernels.steps import step

offers = step("offers")
LINK, NEXT, PRICE, TAG, AMOUNTS = range(5)
LABEL_BITS = CHOICE_BITS + 1  # A link has the parent's number above the label.
NUMBER = (1 << 32) - 1


class Layout(NamedTuple):
    """The constants that say how the step lays out a child."""

    state_cells: int  # or 0 if states and keys are packed, so that it is up to the control
    key_cells: int
    amounts: int
    has_key: bool  # besides the state
    word_cells: int
    allocates: bool


class Places(NamedTuple):
    """Where the parts of a record are, in bytes."""

    state: int
    key: int
    end: int


@record
class PricedControl(KeyedControl):
    """What both loops keep."""

    ceiling: int  # the rank that a price must be under
    beyond: int  # the least that was not
    room: int  # the most children of one state
    mask: int  # the slots of the table, less 1
    filled: int  # those in use
    stale: int  # the slots of an old table, which are to be moved to this one first
    size: int  # the records in the store
    budget: int  # the nodes after which to return
    nodes: int
    tests: int


def places_of(layout: Layout, control: PricedControl) -> Places:
    state = 8 * (AMOUNTS + layout.amounts)
    after = state + 8 * (layout.state_cells or control.key_cells)
    if not layout.has_key:
        return Places(state, state, after)
    return Places(
        state, after, after + 8 * (layout.key_cells if layout.state_cells else control.key_cells)
    )


def offspring(
    layout: Layout, control: PricedControl, heap: Cells, parent: Cells, out: Cells, work: Cells
) -> Tallies:
    """Write a record to `out` for each child under the ceiling, with its label for a link.

    The status is OVERFLOW if a key is longer than the records have room for."""
    cells, places = layout.word_cells, places_of(layout, control)
    state, word = moved(parent, places.state), 8 * cells
    states = moved(work, word)
    words = moved(states, 8 * control.room * (layout.state_cells or cells))
    for cell in range(cells):
        work[cell] = control.ceiling >> 63 if cell else control.ceiling
    if layout.allocates:
        control.arena_top = control.arena_floor
    for cell in range(0 if layout.state_cells else control.key_cells):
        heap[(control.parent_area + cell) * cells] = state[cell]
    area, room = control.parent_area, control.room
    told = offers(control, heap, work, state, out=states, back=words, count=area, room=room)
    at = made = wanted = 0
    if told.status:
        return told
    control.beyond = min(control.beyond, words[(told.back - 1) * cells])
    while at < told.back - 1:
        out[PRICE], out[LINK] = words[at * cells], words[(at + 1) * cells]
        at += 2
        if not out[LINK] & 1:
            for amount in range(layout.amounts):
                out[AMOUNTS + amount] = words[(at + amount) * cells]
            at += layout.amounts
            if layout.state_cells:
                copy(moved(out, places.key), moved(words, at * word), layout.key_cells)
                copy(moved(out, places.state), states, layout.state_cells)
                at, states = at + layout.key_cells // cells, moved(states, 8 * layout.state_cells)
            for part in range(0 if layout.state_cells else 1 + layout.has_key):
                length, key = words[at * cells], moved(out, places.state if part else places.key)
                for cell in range(control.key_cells):
                    key[cell] = states[cell * cells] if cell < length else 0
                at, states, wanted = at + 1, moved(states, length * word), max(wanted, length)
        out, made = moved(out, places.end), made + 1
    if wanted > control.key_cells:
        control.wanted_cells = wanted
        return told._replace(status=Status.OVERFLOW)
    return told._replace(out=made)


def mark_of(record: Cells, places: Places) -> int:
    """The high half of the hash of a record's key."""
    cells = places.end - places.key >> 3
    return hashed(moved(record, places.key), cells) & ~NUMBER if cells else 0


def home(table: Cells, control: PricedControl, mark: int) -> Cells:
    return moved(table, 8 * (mark >> 32 & control.mask))


def ask_for(table: Cells, control: PricedControl, mark: int) -> None:
    prefetch(home(table, control, mark))


def numbered(store: Cells, places: Places, number: int) -> Cells:
    """The record that has a number from 1."""
    return moved(store, (number - 1) * places.end)


def slot_for(
    control: PricedControl, places: Places, table: Cells, store: Cells, record: Cells, mark: int
) -> Cells:
    """The slot of the chain that has a record's key, or else an empty one."""
    key, cells = moved(record, places.key), places.end - places.key >> 3
    at = mark >> 32 & control.mask
    while held := table[at]:
        is_alike = held & ~NUMBER == mark
        if is_alike and same(moved(numbered(store, places, held & NUMBER), places.key), key, cells):
            break
        at = at + 1 & control.mask
    return moved(table, 8 * at)


def chain(control: PricedControl, slot: Cells, record: Cells, mark: int, number: int) -> None:
    """Put a record first in its chain."""
    control.filled += slot[0] == 0
    record[NEXT], slot[0] = slot[0] & NUMBER, mark | number


def rehash(control: PricedControl, table: Cells, old: Cells) -> None:
    for slot in range(control.stale):
        if held := old[slot]:
            at = held >> 32 & control.mask
            while table[at]:
                at = at + 1 & control.mask
            table[at] = held
    control.stale = 0


def covers(one: Cells, other: Cells, amounts: int) -> bool:
    """Whether one record's amounts are all at most the other's."""
    holds = True
    for at in range(AMOUNTS, AMOUNTS + amounts):
        holds &= one[at] <= other[at]
    return holds
