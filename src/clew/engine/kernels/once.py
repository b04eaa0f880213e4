"""The loop that enters each state once, depth first or breadth first."""

from typing import NamedTuple

from clew.compiler.raw import Cells, moved
from clew.compiler.records import Runtime, record
from clew.engine.abi import Status
from clew.engine.kernels.cells import copy, hashed, same
from clew.engine.kernels.steps import step

moves = step("moves")


class Layout(NamedTuple):
    """The constants that the loop is compiled for, most of which lay out a record.

    A record is a state, the choice that led there, whether it solves, and its parent.
    """

    key_cells: int
    record_cells: int
    solved: int  # where in a record
    parent: int
    allocates: bool  # whether the step uses the arena
    breadth_first: bool


@record
class Control(Runtime):
    """How full the loop's arrays are, its orders for one call, and its reports."""

    entered: int  # the records in `seen`
    expanded: int  # the first so many of those have had their children made
    indexed: int  # and the first so many are in the table or the bitmap
    waiting: int  # the records to try next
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
    key_cells, record_cells, solved, parent, allocates, breadth_first = layout
    stride, mask = 8 * record_cells, control.slots - 1
    entered, top = control.entered, control.waiting
    expanded, indexed = control.expanded, control.indexed
    stop, tests, status = entered + control.budget, 0, Status.PAUSED
    dense, room = control.dense, control.room
    while entered < stop and 2 * control.filled < mask:
        again = indexed < entered  # after the table has been replaced by a larger one
        if not again and expanded < entered and not (breadth_first and top):
            if allocates:
                control.arena_top = control.arena_floor
            state, out = moved(seen, expanded * stride), moved(waiting, top * stride)
            told = moves(control, heap, state, out=out, room=room)
            if told.status:
                return told.status
            taken = 0  # children that are marked or dropped at once, with no branch to mispredict
            while breadth_first and key_cells == 1 and taken < told.out:
                record = moved(out, taken * stride)
                key = record[0]
                if record[solved] or key < 0 or key >= dense:
                    break
                copy(moved(seen, entered * stride), record, parent)
                seen[entered * record_cells + parent] = expanded
                indexed = entered = entered + (~marks[key >> 6] >> (key & 63) & 1)
                marks[key >> 6] |= 1 << (key & 63)
                taken += 1
            for at in range(taken, told.out):
                out[at * record_cells + parent] = expanded
            for at in range(told.out // 2 if taken < told.out else 0):  # the first goes on top
                one, other = moved(out, at * stride), moved(out, (told.out - 1 - at) * stride)
                for cell in range(record_cells):
                    one[cell], other[cell] = other[cell], one[cell]
            top, expanded, tests = top + told.out - taken, expanded + 1, tests + told.tests
            if top > control.max_waiting:
                break
            continue
        if not (again or top):
            status = Status.DONE
            break
        top -= not again
        record = moved(seen, indexed * stride) if again else moved(waiting, top * stride)
        if key_cells == 1 and 0 <= record[0] < dense:
            new = not marks[record[0] >> 6] >> (record[0] & 63) & 1
            marks[record[0] >> 6] |= 1 << (record[0] & 63)
        else:
            slot = hashed(record, key_cells) & mask
            while table[slot] and not same(moved(seen, table[slot] - 1), record, key_cells):
                slot = slot + 1 & mask
            new = table[slot] == 0
            if new:
                table[slot] = indexed * stride + 1
                control.filled += 1
        indexed += again or new
        if new and not again:
            copy(moved(seen, entered * stride), record, record_cells)
            entered += 1
            if record[solved]:
                at, length = entered - 1, 0
                while at:  # A parent comes before its child, so none is overwritten unread.
                    record, length = moved(seen, at * stride), length + 1
                    at = record[parent]
                    copy(moved(seen, (entered - length) * stride), record, solved)
                control.length, status = length, Status.DONE
                break
    control.entered, control.waiting = entered, top
    control.expanded, control.indexed = expanded, indexed
    control.tests = tests
    return status
