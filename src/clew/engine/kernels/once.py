"""The loop that enters each state once, depth first or breadth first."""

from clew.engine.abi import Control, Status, Tally
from clew.engine.kernels.cells import copy, hashed, same
from clew.engine.kernels.hooks import Cells, hook, layout, moved

moves = hook("moves")
STATUS, OUT, _, TESTS, _, _, _, _, _ = map(int, Tally)


def once(
    control: Cells, heap: Cells, seen: Cells, waiting: Cells, table: Cells, marks: Cells
) -> int:
    """Enter states until one is a solution, and then return DONE with the choices of its path in
    the last FOUND records of `seen`. Pause once more than DEPTH_LIMIT records wait.

    A record is a state, the choice that led there, whether it is a solution, and the number of
    its parent. `seen` has the KEPT records that were entered, and `waiting` the DEPTH to try next.
    Small one-word states are marked by a bit, and others are in the table. Records from FIRST on
    are in neither yet, and those from LAST on have not been expanded.
    """
    key_cells, record_cells, solved, parent, allocates, breadth_first = layout()
    stride, mask = 8 * record_cells, control[Control.CAPACITY.value] - 1
    entered, top = control[Control.KEPT.value], control[Control.DEPTH.value]
    expanded, indexed = control[Control.LAST.value], control[Control.FIRST.value]
    stop, tests, status = entered + control[Control.BUDGET.value], 0, Status.PAUSED.value
    dense, room = control[Control.DENSE.value], control[Control.FOUND_ROOM.value]
    while entered < stop and 2 * control[Control.FILLED.value] < mask:
        again = indexed < entered  # after the table has been replaced by a larger one
        if not again and expanded < entered and not (breadth_first and top):
            if allocates:
                control[Control.ARENA_TOP.value] = control[Control.ARENA_FLOOR.value]
            state, out = moved(seen, expanded * stride), moved(waiting, top * stride)
            told = moves(control, heap, state, state, out, out, 1, room)
            if told[STATUS]:
                return int(told[STATUS])
            taken = 0  # children that are marked or dropped at once, with no branch to mispredict
            while breadth_first and key_cells == 1 and taken < told[OUT]:
                record = moved(out, taken * stride)
                key = record[0]
                if record[solved] or key < 0 or key >= dense:
                    break
                copy(moved(seen, entered * stride), record, parent)
                seen[entered * record_cells + parent] = expanded
                indexed = entered = entered + (~marks[key >> 6] >> (key & 63) & 1)
                marks[key >> 6] |= 1 << (key & 63)
                taken += 1
            for at in range(taken, told[OUT]):
                out[at * record_cells + parent] = expanded
            for at in range(told[OUT] // 2 if taken < told[OUT] else 0):  # the first goes on top
                one, other = moved(out, at * stride), moved(out, (told[OUT] - 1 - at) * stride)
                for cell in range(record_cells):
                    one[cell], other[cell] = other[cell], one[cell]
            top, expanded, tests = top + told[OUT] - taken, expanded + 1, tests + told[TESTS]
            if top > control[Control.DEPTH_LIMIT.value]:
                break
            continue
        if not (again or top):
            status = Status.DONE.value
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
                control[Control.FILLED.value] += 1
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
                control[Control.FOUND.value], status = length, Status.DONE.value
                break
    control[Control.KEPT.value], control[Control.DEPTH.value] = entered, top
    control[Control.LAST.value], control[Control.FIRST.value] = expanded, indexed
    control[Control.TESTS.value] = tests
    return status
