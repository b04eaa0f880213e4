"""The compiled depth-first loop."""

from clew.engine.abi import Control, Frame, Status, Tally
from clew.engine.kernels.hooks import Cells, hook, layout, moved

expand, enter, retract = hook("expand"), hook("enter"), hook("retract")
NEXT, END, ARENA_TOP, NODE = map(int, Frame)
STATUS, OUT, _, TESTS, _, LOW, HIGH, SOLVED, OPEN = map(int, Tally)


def depth_first(control: Cells, heap: Cells, frames: Cells, choices: Cells, found: Cells) -> int:
    """Search on from `control[DEPTH]`, which is -1 before the root has been expanded.

    Whatever it returns, frames 0 to DEPTH hold exactly the choices that are still to be tried.
    """
    node_cells, choice_cells, allocates, keeps = layout()
    stride = 8 * (NODE + node_cells)
    budget, limit = control[Control.BUDGET.value], control[Control.DEPTH_LIMIT.value]
    keep, cut = control[Control.KEEP.value], control[Control.CUT.value]
    room, depth = control[Control.CHOICE_ROOM.value], control[Control.DEPTH.value]
    opening, depth = depth < 0, max(depth, 0)
    frame = moved(frames, depth * stride)
    at, end = frame[NEXT], frame[END]
    nodes = tests = low = high = kept = used = 0
    status = Status.PAUSED.value
    while True:
        if opening:
            node, out = moved(frame, 8 * NODE), moved(choices, 8 * end)
            told = expand(control, heap, node, node, out, out, 1, (room - end) // choice_cells)
            if told[STATUS]:
                status = told[STATUS]
                if depth:  # put the choice that led here back
                    depth, frame, nodes = depth - 1, moved(frame, -stride), nodes - 1
                    at, end = frame[NEXT] - choice_cells, frame[END]
                break
            tests += told[TESTS]
            end += told[OUT] * choice_cells
            if allocates:
                frame[ARENA_TOP] = control[Control.ARENA_TOP.value]
        if nodes == budget:
            break
        while at == end and depth:
            parent = moved(frame, -stride)
            choice = moved(choices, 8 * (parent[NEXT] - choice_cells))
            told = retract(control, heap, moved(parent, 8 * NODE), choice, found, found, 1, 1)
            if told[STATUS]:
                status = told[STATUS]
                break
            depth, frame = depth - 1, parent
            at, end = frame[NEXT], frame[END]
        if at == end:
            status = status if depth else Status.DONE.value
            break
        if depth >= limit:
            status = Status.TOO_DEEP.value
            break
        if allocates:
            floor = control[Control.ARENA_FLOOR.value]
            control[Control.ARENA_TOP.value] = max(frame[ARENA_TOP], floor)
        node, child = moved(frame, 8 * NODE), moved(frame, stride + 8 * NODE)
        told = enter(control, heap, node, moved(choices, 8 * at), child, child, 1, 1)
        if told[STATUS]:
            status = told[STATUS]
            break
        frame[NEXT], frame[END] = at + choice_cells, end
        depth, frame, at = depth + 1, moved(frame, stride), end
        nodes, low, high = nodes + 1, low + told[LOW], high + told[HIGH]
        opening = told[OPEN] != 0
        if keeps and keep:
            if opening and depth >= cut:
                for cell in range(node_cells):
                    found[used + cell] = child[cell]
                opening, kept, used = False, kept + 1, used + node_cells
            elif told[SOLVED] and cut > limit:
                found[used] = depth
                for level in range(depth):
                    chosen = moved(frames, level * stride)[NEXT] - choice_cells
                    for cell in range(choice_cells):
                        found[used + 1 + level * choice_cells + cell] = choices[chosen + cell]
                kept, used = kept + 1, used + 1 + depth * choice_cells
            if kept == keep or used > control[Control.FOUND_ROOM.value]:
                break
    frame[NEXT], frame[END] = at, end
    control[Control.DEPTH.value] = depth
    control[Control.NODES.value], control[Control.TESTS.value] = nodes, tests
    control[Control.LOW.value], control[Control.HIGH.value] = low, high
    control[Control.KEPT.value], control[Control.FOUND.value] = kept, used
    return status
