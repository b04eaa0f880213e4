"""The memoized loop: counts the solutions below a state, and remembers every count it can."""

from clew.compiler.raw import Cells, moved
from clew.compiler.records import record
from clew.engine.abi import Status
from clew.engine.kernels.cells import add_multiple, copy, hashed, same
from clew.engine.kernels.children import KeyedControl, Keys, children
from clew.engine.kernels.steps import step

successors = step("successors")


@record
class Control(KeyedControl):
    """Where the memoized loop stands, its orders for one call, and its reports."""

    depth: int  # of the current frame
    filled: int  # the entries of the table
    # Orders:
    slots: int  # of the table, a power of two
    limbs: int  # the cells of a count
    room: int  # the states that the stack can hold
    budget: int  # the nodes after which to pause
    max_depth: int
    # Reports:
    nodes: int
    tests: int


def memo(
    keys: Keys,
    control: Control,
    heap: Cells,
    frames: Cells,
    stack: Cells,
    table: Cells,
    spare: Cells,
) -> int:
    """Count into frame 0, whose state is on top of `stack`.

    A frame is where its children begin and end on the stack, then a count. A child leaves the
    stack once it is counted. An entry of the table is a mark, a state and a count.
    """
    key_cells = keys.cells or control.key_cells
    limbs, mask = control.limbs, control.slots - 1
    depth, nodes, tests = control.depth, 0, 0
    status = Status.PAUSED
    while nodes < control.budget:
        frame = moved(frames, 8 * depth * (2 + limbs))
        finished = frame[0] == frame[1]
        if finished and depth == 0:
            status = Status.DONE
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
            if not entry[0] and 4 * control.filled < 3 * mask:
                entry[0], control.filled = 1, control.filled + 1
                copy(moved(entry, 8), state, key_cells)
                copy(count, moved(frame, 16), limbs)
            depth, count, frame = depth - 1, moved(frame, 16), moved(frame, -8 * (2 + limbs))
        if finished or entry[0]:
            frame[1] -= 1
            if add_multiple(moved(frame, 16), limbs, count, limbs, 1):
                return Status.OVERFLOW
            continue
        if depth >= control.max_depth:
            return Status.TOO_DEEP
        above, room = moved(state, 8 * key_cells), control.room - frame[1]
        told = children(successors, keys, control, heap, state, above, room, spare)
        if told.status:
            return told.status
        child = moved(frame, 8 * (2 + limbs))
        child[0], child[1] = frame[1], frame[1] + told.out
        for limb in range(limbs):
            child[2 + limb] = 0 if limb else told.low
        depth, nodes, tests = depth + 1, nodes + 1 + told.nodes, tests + told.tests
    control.depth = depth
    control.nodes, control.tests = nodes, tests
    return status
