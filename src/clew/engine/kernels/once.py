"""The loop that enters each state once, depth first or breadth first.

A state that has been entered has a number, which leads to its key in `seen` and to its parent's
number in `parents`. A child that waits is a record: its key, the choice that led there, and a word
for its parent's number, whose bits are inverted if the child is a solution.
"""

from typing import NamedTuple

from clew.compiler.raw import HALF, Cells, moved, prefetch, read, write
from clew.compiler.records import record
from clew.engine.abi import Status
from clew.engine.kernels import buckets
from clew.engine.kernels.buckets import MARK, after, first_of, home, line_of, matching, vacant
from clew.engine.kernels.cells import copy, hashed, same
from clew.engine.kernels.children import KeyedControl, Keys, children
from clew.engine.kernels.steps import step

moves = step("moves")
BATCH = 128  # children that are made, breadth first, before any is looked up
AHEAD = 16  # states between asking for a bucket of the table and needing it


class Layout(NamedTuple):
    """The constants that the loop is compiled for."""

    keys: Keys
    breadth_first: bool


@record
class Control(KeyedControl):
    """How full the loop's arrays are, and its orders for one call."""

    entered: int  # the states in `seen`
    expanded: int  # the first so many of those have had their children made
    indexed: int  # and the first so many are in the table or the bitmap
    waiting: int  # the records to try next: a stack, or breadth first a batch
    filled: int  # the marks in the table
    goal: int  # once a solution is entered, the state that its path has been traced back to
    tests: int  # in this call
    # Orders:
    buckets: int  # of the table
    numbers: int  # a mask for the bits of a mark that are a number
    dense: int  # one-word states below this go in the bitmap instead
    room: int  # the most children of one state
    budget: int  # the states to enter before a pause
    max_waiting: int  # pause once more records wait


def set_bit(bitmap: Cells, at: int) -> int:
    """Return 1 if it was not set before."""
    was_clear = ~bitmap[at >> 6] >> (at & 63) & 1
    bitmap[at >> 6] |= 1 << (at & 63)
    return int(was_clear)


def is_crowded(control: Control, more: int) -> bool:
    """Whether the table is too small for so many more marks."""
    return control.filled + more > buckets.MOST_FILLED * control.buckets


def reindex(keys: Keys, control: Control, seen: Cells, table: Cells, bitmap: Cells) -> bool:
    """Put the states that have been entered into a new table and bitmap, and say if they fit."""
    cells, tags = keys.cells or control.key_cells, MARK ^ control.numbers
    for number in range(control.indexed, control.entered):
        key = moved(seen, 8 * cells * number)
        if keys.cells == 1 and 0 <= key[0] < control.dense:
            set_bit(bitmap, key[0])
            continue
        if is_crowded(control, 1):
            return False
        ask_for(control, table, hashed(moved(key, 8 * cells * AHEAD), cells))
        bucket = home(mixed := hashed(key, cells), control.buckets)
        while not (free := vacant(line_of(table, bucket))):
            bucket = after(bucket, control.buckets)
        write(line_of(table, bucket), first_of(free), mixed & tags | number + 1, HALF)
        control.filled += 1
    return True


def ask_for(control: Control, table: Cells, mixed: int) -> None:
    """Start to fetch the bucket for a hash."""
    prefetch(line_of(table, home(mixed, control.buckets)))


def key_of(control: Control, line: Cells, marks: int, seen: Cells, cells: int) -> Cells:
    """The key that the first of some marks stands for."""
    return moved(seen, 8 * cells * ((read(line, first_of(marks), HALF) & control.numbers) - 1))


def add_mark(
    control: Control, table: Cells, mixed: int, number: int, key: Cells, seen: Cells, cells: int
) -> bool:
    """Give a key with this hash a number, unless it has one. Say whether it was new."""
    bucket, tags = home(mixed, control.buckets), MARK ^ control.numbers
    while True:
        free = vacant(line := line_of(table, bucket))
        marks = matching(line, mixed & MARK, tags) & ~free
        while marks:
            if same(key_of(control, line, marks, seen, cells), key, cells):
                return False
            marks &= marks - 1
        if free:
            write(line, first_of(free), mixed & tags | number + 1, HALF)
            control.filled += 1
            return True
        bucket = after(bucket, control.buckets)


def enter(
    keys: Keys,
    cells: int,
    control: Control,
    batch: Cells,
    size: int,
    entered: int,
    seen: Cells,
    parents: Cells,
    table: Cells,
    bitmap: Cells,
) -> int:
    """Enter the new states of a batch, up to any solution. Return how many there then are.

    A lookup misses the cache twice, at the bucket and at the key. So there are three passes, and
    each fetches for the whole batch what the next will need."""
    stride = 8 * (cells + keys.rest_cells)
    hashes = moved(batch, size * stride)
    for at in range(size):
        hashes[at] = hashed(moved(batch, at * stride), cells)
        ask_for(control, table, hashes[at])
    for at in range(size):
        line = line_of(table, home(hashes[at], control.buckets))
        marks = matching(line, hashes[at] & MARK, MARK ^ control.numbers)
        prefetch(key_of(control, line, marks, seen, cells * (marks != 0)))
    for at in range(size):
        child = moved(batch, at * stride)
        if keys.cells == 1 and 0 <= child[0] < control.dense:
            if not set_bit(bitmap, child[0]):
                continue
        elif not add_mark(control, table, hashes[at], entered, child, seen, cells):
            continue
        parent = child[cells + keys.rest_cells - keys.word_cells]
        copy(moved(seen, 8 * cells * entered), child, cells)
        write(parents, entered, parent ^ parent >> 63, HALF)
        entered += 1
        if parent < 0:
            control.goal = entered - 1
            break
    return entered


def once(
    layout: Layout,
    control: Control,
    heap: Cells,
    seen: Cells,
    parents: Cells,
    waiting: Cells,
    table: Cells,
    bitmap: Cells,
) -> int:
    """Enter states until one is a solution or none is left, and then return DONE. The records
    that then wait are the path, from its end. OVERFLOW asks for longer keys or a larger table."""
    keys, breadth_first = layout
    cells = keys.cells or control.key_cells
    record_cells = cells + keys.rest_cells
    parent, stride = record_cells - keys.word_cells, 8 * record_cells
    control.tests = 0
    if not reindex(keys, control, seen, table, bitmap):
        return Status.OVERFLOW
    entered, expanded, top, goal = control.entered, control.expanded, control.waiting, control.goal
    stop, tests, status = entered + control.budget, 0, int(Status.PAUSED)
    dense, room, solved = control.dense, control.room, top
    while entered < stop and top <= control.max_waiting:
        # A batch ends at a solution, where Python would stop.
        is_ready = breadth_first and top and (top >= BATCH or solved)
        if not goal and (is_ready or expanded == entered):
            size = top if breadth_first else 1
            if not top or is_crowded(control, size):
                status = Status.OVERFLOW if top else Status.DONE
                break
            top -= size
            batch = control, moved(waiting, top * stride), size, entered
            if not keys.cells and cells == 1:  # The usual length gets loops of its own.
                entered = enter(keys, 1, *batch, seen, parents, table, bitmap)
            else:
                entered = enter(keys, cells, *batch, seen, parents, table, bitmap)
            if goal := control.goal:
                top = 0
            continue
        number, out = read(parents, goal, HALF) if goal else expanded, moved(waiting, top * stride)
        told = children(moves, keys, control, heap, moved(seen, 8 * cells * number), out, room)
        if told.status:
            status = told.status
            break
        if goal:  # No choice was kept, so find again the first that leads there.
            at, key = 0, moved(seen, 8 * cells * goal)
            while at < told.out and not same(moved(out, at * stride), key, cells):
                at += 1
            if at < told.out:
                copy(out, moved(out, at * stride), parent)
                top, goal = top + 1, number
            if at == told.out or not goal:
                status = Status.DONE
                break
            continue
        solved = taken = 0  # children that are marked or dropped at once, with no branch to miss
        while breadth_first and keys.cells == 1 and top == 0 and taken < told.out:
            child = moved(out, taken * stride)
            if child[parent] or child[0] < 0 or child[0] >= dense:
                break
            seen[entered] = child[0]
            write(parents, entered, expanded, HALF)
            entered, taken = entered + set_bit(bitmap, child[0]), taken + 1
        if taken < told.out:  # Those that were taken wait too, and will prove not to be new.
            for at in range(told.out):
                child = moved(out, at * stride)
                solved |= child[parent]
                child[parent] = expanded ^ -child[parent]
                if not breadth_first:
                    ask_for(control, table, hashed(child, cells))
            top += told.out
        for at in range(0 if breadth_first else told.out // 2):  # the first goes on top
            one, other = moved(out, at * stride), moved(out, (told.out - 1 - at) * stride)
            for cell in range(record_cells):
                one[cell], other[cell] = other[cell], one[cell]
        expanded, tests = expanded + 1, tests + told.tests
    control.entered = control.indexed = entered
    control.expanded, control.waiting, control.goal, control.tests = expanded, top, goal, tests
    return status
