"""The compiled depth-first loop."""

from clew.engine.abi import Control, Frame, Status, Tally
from clew.engine.kernels.cells import copy
from clew.engine.kernels.hooks import Cells, hook, layout, moved
from clew.engine.kernels.paths import write_path

expand, take, enter, retract = map(hook, ("expand", "take", "enter", "retract"))
LEFT, ARENA_TOP, ARENA_END, NODE = map(int, Frame)
STATUS, _, _, TESTS, NODES, LOW, HIGH, SOLVED, OPEN = map(int, Tally)


def depth_first(control: Cells, heap: Cells, frames: Cells, found: Cells, seen: Cells) -> int:
    """Search on from `control[DEPTH]`, which is -1 before the root has been expanded.

    A frame holds a node, a cursor over its LEFT untried choices, and the choice taken from it.
    Whatever this returns, frames 0 to DEPTH hold exactly what is still to be searched, except
    that after a fault in `expand` or `enter` the choice taken at DEPTH must be tried again.
    """
    node_cells, cursor_cells, choice_cells, allocates, keeps, _ = layout()
    to_node, to_cursor = 8 * NODE, 8 * (NODE + node_cells)
    to_choice = to_cursor + 8 * cursor_cells
    stride = to_choice + 8 * choice_cells
    budget, limit = control[Control.BUDGET.value], control[Control.DEPTH_LIMIT.value]
    keep, cut = control[Control.KEEP.value], control[Control.CUT.value]
    depth = control[Control.DEPTH.value]
    opening, depth = depth < 0, max(depth, 0)
    frame = moved(frames, depth * stride)
    if limit < 0:  # Only read out one frame's next choices.
        for at in range(budget):
            cursor, out = moved(frame, to_cursor), moved(found, 8 * at * choice_cells)
            take(control, heap, cursor, cursor, out, cursor, 1, 1)
        return Status.PAUSED.value
    left, retry = frame[LEFT], 0
    nodes = tests = low = high = kept = used = 0
    status = Status.PAUSED.value
    while True:
        if opening:
            node, cursor = moved(frame, to_node), moved(frame, to_cursor)
            told = expand(control, heap, node, node, cursor, cursor, 1, 1)
            if told[STATUS]:
                status = told[STATUS]
                if depth:
                    depth, frame, nodes, retry = depth - 1, moved(frame, -stride), nodes - 1, 1
                    left = frame[LEFT]
                break
            left, tests = told[NODES], tests + told[TESTS]
            if allocates:
                frame[ARENA_TOP] = control[Control.ARENA_TOP.value]
                frame[ARENA_END] = control[Control.ARENA_END.value]
        if nodes == budget:
            break
        while left == 0 and depth:
            parent = moved(frame, -stride)
            node, choice = moved(parent, to_node), moved(parent, to_choice)
            told = retract(control, heap, node, choice, found, found, 1, 1)
            if told[STATUS]:
                status = told[STATUS]
                break
            depth, frame, left = depth - 1, parent, parent[LEFT]
        if left == 0:
            status = status if depth else Status.DONE.value
            break
        if depth >= limit:
            status = Status.TOO_DEEP.value
            break
        if allocates:
            floor = control[Control.ARENA_FLOOR.value]
            control[Control.ARENA_TOP.value] = max(frame[ARENA_TOP], floor)
            control[Control.ARENA_END.value] = frame[ARENA_END]
        node, cursor, choice = (
            moved(frame, to_node),
            moved(frame, to_cursor),
            moved(frame, to_choice),
        )
        child = moved(node, stride)
        take(control, heap, cursor, cursor, choice, cursor, 1, 1)
        left = frame[LEFT] = left - 1
        told = enter(control, heap, node, choice, child, child, 1, 1)
        if told[STATUS]:
            status, retry = told[STATUS], 1
            break
        depth, frame, left = depth + 1, moved(frame, stride), 0
        nodes, low, high = nodes + 1, low + told[LOW], high + told[HIGH]
        opening = told[OPEN] != 0
        if keeps and keep:
            if opening and depth >= cut:
                copy(moved(found, used), child, node_cells)
                opening, kept, used = False, kept + 1, used + 8 * node_cells
            elif told[SOLVED] and cut > limit:
                first, slots = moved(frames, to_choice), control[Control.SLOTS.value]
                used = write_path(found, used, first, stride, depth, choice_cells, seen, slots)
                kept += 1
            if kept == keep or used > control[Control.FOUND_ROOM.value]:
                break
    frame[LEFT] = left
    control[Control.DEPTH.value], control[Control.RETRY.value] = depth, retry
    control[Control.NODES.value], control[Control.TESTS.value] = nodes, tests
    control[Control.LOW.value], control[Control.HIGH.value] = low, high
    control[Control.KEPT.value], control[Control.FOUND.value] = kept, used
    return status
