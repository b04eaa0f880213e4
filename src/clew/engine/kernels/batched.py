"""The batched loop: counts below many nodes at once, in vector lanes."""

from typing import NamedTuple

from clew.compiler.raw import Cells, moved
from clew.compiler.records import Runtime, record
from clew.engine.abi import ROW, Status
from clew.engine.kernels.steps import step

seed, descend = step("seed"), step("step")
BLOCK = 1024  # frames that make a level worth stepping
ROOM = ROW - 64  # a push writes a whole vector


class Layout(NamedTuple):
    """The constants that the batched loop is compiled for."""

    node_cells: int  # of a seed
    word_bytes: int
    rows: int  # the words of a frame
    take: int  # the most frames for one step


@record
class Control(Runtime):
    """The orders for one batch, and what the loop reports of it."""

    # Orders:
    seeds: int
    budget: int  # the nodes after which to give up
    max_depth: int  # below the seeds
    # Reports:
    nodes: int
    tests: int
    low: int
    high: int


def batched(
    layout: Layout, control: Control, heap: Cells, seeds: Cells, levels: Cells, sizes: Cells
) -> int:
    """Count below the seeds. Only DONE means that the reports are whole.

    Level d holds `sizes[d]` frames from d steps below the seeds. A step takes frames off the end
    of one level and adds their children to the next. Going down as soon as that has a block
    bounds the memory; going up to refill a level that runs low keeps the lanes full.
    """
    node_cells, word_bytes, rows, take = layout
    level_bytes = rows * ROW * word_bytes
    limit = control.max_depth
    for depth in range(limit + 1):
        sizes[depth] = 0
    depth = top = planted = nodes = tests = low = high = 0
    while True:
        while depth == 0 and sizes[0] < BLOCK and planted < control.seeds:
            node, out = moved(seeds, 8 * planted * node_cells), moved(levels, sizes[0] * word_bytes)
            told = seed(control, heap, node, out=out)
            if told.status:
                return told.status
            sizes[0], planted, tests = sizes[0] + told.out, planted + 1, tests + told.tests
            low, high = low + told.low, high + told.high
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
            return Status.TOO_DEEP
        elif nodes > control.budget:
            return Status.PAUSED
        else:
            first = max(size - take, 0)
            frames = moved(levels, depth * level_bytes + first * word_bytes)
            out = moved(levels, (depth + 1) * level_bytes + sizes[depth + 1] * word_bytes)
            count, room = size - first, ROOM - sizes[depth + 1]
            told = descend(control, heap, frames, out=out, back=frames, count=count, room=room)
            if told.status:
                return told.status
            sizes[depth], sizes[depth + 1] = first + told.back, sizes[depth + 1] + told.out
            nodes, tests = nodes + told.nodes, tests + told.tests
            low, high = low + told.low, high + told.high
            depth += sizes[depth + 1] >= BLOCK
    control.nodes, control.tests, control.low, control.high = nodes, tests, low, high
    return Status.DONE
