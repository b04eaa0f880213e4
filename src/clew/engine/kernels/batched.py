"""The batched loop: counts below many nodes at once, in vector lanes."""

from clew.engine.abi import BLOCK, ROW, Control, Status, Tally
from clew.engine.kernels.hooks import Cells, hook, layout, moved

seed, step = hook("seed"), hook("step")
STATUS, OUT, BACK, TESTS, NODES, LOW, HIGH, _, _ = map(int, Tally)
ROOM = ROW - 64  # a push writes a whole vector


def batched(control: Cells, heap: Cells, seeds: Cells, levels: Cells, sizes: Cells) -> int:
    """Count below `control[KEPT]` seeds. Only DONE means that the tallies are whole.

    Level d holds `sizes[d]` frames from d steps below the seeds. A step takes frames off the end
    of one level and adds their children to the next. Going down as soon as that has a block
    bounds the memory; going up to refill a level that runs low keeps the lanes full.
    """
    node_cells, word_bytes, rows, take, _, _ = layout()
    level_bytes = rows * ROW * word_bytes
    limit = control[Control.DEPTH_LIMIT.value]
    for depth in range(limit + 1):
        sizes[depth] = 0
    depth = top = planted = nodes = tests = low = high = 0
    while True:
        while depth == 0 and sizes[0] < BLOCK and planted < control[Control.KEPT.value]:
            node, out = moved(seeds, 8 * planted * node_cells), moved(levels, sizes[0] * word_bytes)
            told = seed(control, heap, node, node, out, out, 1, 1)
            if told[STATUS]:
                return int(told[STATUS])
            sizes[0], planted, tests = sizes[0] + told[OUT], planted + 1, tests + told[TESTS]
        size = sizes[depth]
        if size < BLOCK // 2 and depth > top:
            depth -= 1
        elif size == 0:  # and all above is empty too
            depth = top = top + 1
            if depth > limit or sizes[depth] == 0:
                below = 0
                for level in range(depth, limit + 1):
                    below += sizes[level]
                if below == 0:
                    break
        elif depth >= limit:
            return Status.TOO_DEEP.value
        elif nodes > control[Control.BUDGET.value]:
            return Status.PAUSED.value
        else:
            first = max(size - take, 0)
            frames = moved(levels, depth * level_bytes + first * word_bytes)
            out = moved(levels, (depth + 1) * level_bytes + sizes[depth + 1] * word_bytes)
            room = ROOM - sizes[depth + 1]
            told = step(control, heap, frames, frames, out, frames, size - first, room)
            if told[STATUS]:
                return int(told[STATUS])
            sizes[depth], sizes[depth + 1] = first + told[BACK], sizes[depth + 1] + told[OUT]
            nodes, tests = nodes + told[NODES], tests + told[TESTS]
            low, high = low + told[LOW], high + told[HIGH]
            depth += sizes[depth + 1] >= BLOCK
    control[Control.NODES.value], control[Control.TESTS.value] = nodes, tests
    control[Control.LOW.value], control[Control.HIGH.value] = low, high
    return Status.DONE.value
