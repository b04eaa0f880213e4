"""The memoized loop: counts the solutions below a state, and remembers every count it can."""

from clew.engine.abi import Control, Status, Tally
from clew.engine.kernels.cells import add_multiple, copy, hashed, same
from clew.engine.kernels.hooks import Cells, hook, layout, moved

successors = hook("successors")
STATUS, OUT, _, TESTS, NODES, LOW, _, _, _ = map(int, Tally)


def memo(
    control: Cells, heap: Cells, frames: Cells, stack: Cells, table: Cells, spare: Cells
) -> int:
    """Count into frame 0, whose state is on top of `stack`.

    A frame is where its children begin and end on the stack, then a count. A child leaves the
    stack once it is counted. An entry of the table is a mark, a state and a count.
    """
    key_cells, _, _, allocates, _, _ = layout()
    limbs, mask = control[Control.LIMBS.value], control[Control.CAPACITY.value] - 1
    depth, nodes, tests = control[Control.DEPTH.value], 0, 0
    status = Status.PAUSED.value
    while nodes < control[Control.BUDGET.value]:
        frame = moved(frames, 8 * depth * (2 + limbs))
        finished = frame[0] == frame[1]
        if finished and depth == 0:
            status = Status.DONE.value
            break
        state = moved(stack, 8 * (frame[1] - 1) * key_cells)
        slot = hashed(state, key_cells)
        while True:
            entry = moved(table, 8 * (slot & mask) * (1 + key_cells + limbs))
            if not entry[0] or same(moved(entry, 8), state, key_cells):
                break
            slot += 1
        count = moved(entry, 8 * (1 + key_cells))
        if finished:  # and `state` is its own, since its children are gone
            if not entry[0] and 4 * control[Control.KEPT.value] < 3 * mask:
                entry[0], control[Control.KEPT.value] = 1, control[Control.KEPT.value] + 1
                copy(moved(entry, 8), state, key_cells)
                copy(count, moved(frame, 16), limbs)
            depth, count, frame = depth - 1, moved(frame, 16), moved(frame, -8 * (2 + limbs))
        if finished or entry[0]:
            frame[1] -= 1
            if add_multiple(moved(frame, 16), limbs, count, limbs, 1):
                return Status.OVERFLOW.value
            continue
        if depth >= control[Control.DEPTH_LIMIT.value]:
            return Status.TOO_DEEP.value
        if allocates:
            control[Control.ARENA_TOP.value] = control[Control.ARENA_FLOOR.value]
        room = control[Control.FOUND_ROOM.value] - frame[1]
        told = successors(control, heap, state, state, moved(state, 8 * key_cells), spare, 1, room)
        if told[STATUS]:
            return int(told[STATUS])
        child = moved(frame, 8 * (2 + limbs))
        child[0], child[1] = frame[1], frame[1] + told[OUT]
        for limb in range(limbs):
            child[2 + limb] = 0 if limb else told[LOW]
        depth, nodes, tests = depth + 1, nodes + 1 + told[NODES], tests + told[TESTS]
    control[Control.DEPTH.value] = depth
    control[Control.NODES.value], control[Control.TESTS.value] = nodes, tests
    return status
