"""The loop that enters each state once, depth first or breadth first."""

from typing import NamedTuple

from clew.compiler.raw import Cells, moved, prefetch
from clew.compiler.records import record
from clew.engine.abi import Status
from clew.engine.kernels.cells import copy, hashed, same
from clew.engine.kernels.children import KeyedControl, Keys, children
from clew.engine.kernels.steps import step

moves = step("moves")
PLACE = (1 << 40) - 1  # the bits of a slot that say which record it is for; the rest are its hash's
BATCH = 32  # children that are made, breadth first, before any is looked up
AHEAD = 16  # records between asking for a slot of the table and needing it


class Layout(NamedTuple):
    """The constants that the loop is compiled for.

    A record is a key, the choice that led there, and a word for the number of its parent, whose
    bits are inverted if the state is a solution.
    """

    keys: Keys
    breadth_first: bool


@record
class Control(KeyedControl):
    """How full the loop's arrays are, its orders for one call, and its reports."""

    entered: int  # the records in `seen`
    expanded: int  # the first so many of those have had their children made
    indexed: int  # and the first so many are in the table or the bitmap
    waiting: int  # the records to try next: a stack, or breadth first a queue
    head: int  # of that queue
    filled: int  # the entries of the table
    # Orders:
    slots: int  # of the table, a power of two
    dense: int  # one-word states below this are marked in the bitmap instead
    room: int  # the most children of one state
    budget: int  # the states to enter before a pause
    max_waiting: int  # pause once more records wait
    # Reports:
    length: int  # of the path to a solution, whose choices are in the last records of `seen`
    tests: int


def once(
    layout: Layout,
    control: Control,
    heap: Cells,
    seen: Cells,
    waiting: Cells,
    table: Cells,
    marks: Cells,
) -> int:
    """Enter states until one is a solution or none is left, and then return DONE."""
    keys, breadth_first = layout
    key_cells = keys.cells or control.key_cells
    record_cells = key_cells + keys.rest_cells
    parent = record_cells - keys.word_cells
    stride, mask = 8 * record_cells, control.slots - 1
    entered, top, head = control.entered, control.waiting, control.head
    expanded, indexed = control.expanded, control.indexed
    stop, tests, status = entered + control.budget, 0, int(Status.PAUSED)
    dense, room, solved = control.dense, control.room, top
    while entered < stop and 4 * control.filled < 3 * mask:
        again = indexed < entered  # after the table has been replaced by a larger one
        # A batch's slots are fetched together. It ends at a solution, where Python would stop.
        wanted = not (breadth_first and top) or (top < BATCH and not (head or solved))
        if not again and expanded < entered and wanted:
            state, out = moved(seen, expanded * stride), moved(waiting, top * stride)
            told = children(moves, keys, control, heap, state, out, room)
            if told.status:
                status = told.status
                break
            solved = 0
            taken = 0  # children that are marked or dropped at once, with no branch to mispredict
            while breadth_first and keys.cells == 1 and top == 0 and taken < told.out:
                record = moved(out, taken * stride)
                key = record[0]
                if record[parent] or key < 0 or key >= dense:
                    break
                copy(moved(seen, entered * stride), record, parent)
                seen[entered * record_cells + parent] = expanded
                indexed = entered = entered + (~marks[key >> 6] >> (key & 63) & 1)
                marks[key >> 6] |= 1 << (key & 63)
                taken += 1
            for at in range(taken, told.out):
                record = moved(out, at * stride)
                solved |= record[parent]
                record[parent] = expanded ^ -record[parent]
                prefetch(moved(table, 8 * (hashed(record, key_cells) & mask)))
            for at in range(0 if breadth_first else told.out // 2):  # the first goes on top
                one, other = moved(out, at * stride), moved(out, (told.out - 1 - at) * stride)
                for cell in range(record_cells):
                    one[cell], other[cell] = other[cell], one[cell]
            if taken < told.out:
                top, head = top + told.out, taken
            expanded, tests = expanded + 1, tests + told.tests
            if top > control.max_waiting:
                break
            continue
        if not (again or top):
            status = Status.DONE
            break
        if again:
            record = moved(seen, indexed * stride)
        elif breadth_first:
            record, head = moved(waiting, head * stride), head + 1
            if head == top:
                head = top = 0
        else:
            top -= 1
            record = moved(waiting, top * stride)
        if keys.cells == 1 and 0 <= record[0] < dense:
            new = not marks[record[0] >> 6] >> (record[0] & 63) & 1
            marks[record[0] >> 6] |= 1 << (record[0] & 63)
        else:
            if indexed + AHEAD < entered:
                later = hashed(moved(record, AHEAD * stride), key_cells)
                prefetch(moved(table, 8 * (later & mask)))
            mixed = hashed(record, key_cells)
            slot, tag = mixed & mask, mixed & ~PLACE
            while table[slot]:
                at = (table[slot] ^ tag) - 1
                if 0 <= at < PLACE and same(moved(seen, at * stride), record, key_cells):
                    break
                slot = slot + 1 & mask
            new = table[slot] == 0
            if new:
                table[slot] = tag | indexed + 1
                control.filled += 1
        indexed += again or new
        if new and not again:
            copy(moved(seen, entered * stride), record, record_cells)
            entered += 1
            if record[parent] < 0:
                seen[(entered - 1) * record_cells + parent] = ~record[parent]
                at, length = entered - 1, 0
                while at:  # A parent comes before its child, so none is overwritten unread.
                    record, length = moved(seen, at * stride), length + 1
                    at = record[parent]
                    copy(moved(seen, (entered - length) * stride), record, parent)
                control.length, status = length, Status.DONE
                break
    control.entered, control.waiting, control.head = entered, top, head
    control.expanded, control.indexed = expanded, indexed
    control.tests = tests
    return status
