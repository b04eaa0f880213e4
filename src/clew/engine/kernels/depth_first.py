"""The compiled depth-first loop."""

from typing import NamedTuple

from clew.compiler.raw import Cells, moved
from clew.compiler.records import Runtime, record
from clew.engine.abi import ARENA_END, ARENA_TOP, BALANCE, LEFT, MAX_TOKENS, NODE, PIECE, Status
from clew.engine.kernels.arena import release
from clew.engine.kernels.cells import copy
from clew.engine.kernels.paths import copy_path, join_tokens
from clew.engine.kernels.steps import step

expand, take, enter, retract = map(step, ("expand", "take", "enter", "retract"))
stack, write = step("stack"), step("write")


class Layout(NamedTuple):
    """The constants that the depth-first loop is compiled for."""

    node_cells: int
    cursor_cells: int
    choice_cells: int
    token_cells: int  # 0 if there are no steps to write solutions
    trail_cells: int  # those of a word, or 0 if the steps leave no trail
    allocates: bool  # whether the steps use the arena
    keeps: bool  # whether paths or nodes may be wanted, besides their count
    balances: bool  # whether `enter` and `retract` tally what they change
    in_turn: bool  # whether `enter` tests its choice, and may refuse it
    flags: tuple[tuple[int, int], ...]  # the stretches of the heap that go with a node in `found`


@record
class Control(Runtime):
    """Where the depth-first loop stands, its orders for one call, and its reports."""

    depth: int  # of the current frame; -1 before the root has been expanded
    # Orders:
    budget: int  # the nodes to enter, or choices to refuse, before a pause
    max_depth: int
    min_depth: int  # the search is done when this frame has no choices left
    wanted: int  # how many paths or nodes to put in `found`
    cut: int  # from this depth on, nodes go in `found` instead of being searched
    room: int  # the bytes of `found` after which to pause
    stamp: int  # if not 0, solutions are written and not copied; it is new for each call
    to_read: int  # if not 0, only move so many of the current frame's choices to `found`
    # Reports:
    retry: int  # whether the choice last taken is still to be searched
    kept: int  # the paths or nodes in `found`
    used: int  # their bytes
    unwritten: int  # whether it has stopped on a solution, because `write` faulted
    nodes: int
    tests: int
    low: int
    high: int


def depth_first(
    layout: Layout,
    control: Control,
    heap: Cells,
    frames: Cells,
    found: Cells,
    tokens: Cells,
    seen: Cells,
    ends: Cells,
) -> int:
    """Search on from the current frame.

    A frame holds a node, a cursor over its LEFT untried choices, and the choice taken from it.
    Whatever this returns, the frames down to the current one hold exactly what is still to be
    searched, except that after a fault in `expand` or `enter` the last choice must be tried again.
    """
    node_cells, cursor_cells, choice_cells, token_cells, trail_cells = layout[:5]
    allocates, keeps, balances, in_turn, flags = layout[5:]
    to_node, to_cursor = 8 * NODE, 8 * (NODE + node_cells)
    to_choice = to_cursor + 8 * cursor_cells
    stride = to_choice + 8 * choice_cells
    budget, limit, wanted, cut = control.budget, control.max_depth, control.wanted, control.cut
    floor = control.min_depth
    opening, depth = control.depth < 0, max(control.depth, 0)
    frame = moved(frames, depth * stride)
    if control.to_read:
        for at in range(control.to_read):
            cursor = moved(frame, to_cursor)
            take(control, heap, cursor, out=moved(found, 8 * at * choice_cells), back=cursor)
        return Status.PAUSED
    left, retry = frame[LEFT], 0
    nodes = tests = low = high = kept = used = 0
    status: int = Status.PAUSED
    while True:
        if opening:
            told = expand(control, heap, moved(frame, to_node), out=moved(frame, to_cursor))
            if told.status:
                status = told.status
                if depth:
                    depth, frame, nodes, retry = depth - 1, moved(frame, -stride), nodes - 1, 1
                    left = frame[LEFT]
                break
            left, tests = told.nodes, tests + told.tests
            low, high = low + told.low, high + told.high
            if allocates:
                frame[ARENA_TOP], frame[ARENA_END] = control.arena_top, control.arena_end
        if nodes == budget:
            break
        while left == 0 and depth > floor:
            parent = moved(frame, -stride)
            told = retract(control, heap, moved(parent, to_node), moved(parent, to_choice))
            if told.status:
                status = told.status
                break
            depth, frame, left = depth - 1, parent, parent[LEFT]
            if balances and told.lost - told.gained != parent[BALANCE]:
                status = Status.UNBALANCED
                break
        if balances and status == Status.UNBALANCED:
            break
        if left == 0:
            status = status if depth > floor else Status.DONE
            break
        if depth >= limit:
            status = Status.TOO_DEEP
            break
        if allocates:
            release(control, heap, trail_cells, frame[ARENA_TOP])
            control.arena_end = frame[ARENA_END]
        node, cursor = moved(frame, to_node), moved(frame, to_cursor)
        choice, child = moved(frame, to_choice), moved(node, stride)
        take(control, heap, cursor, out=choice, back=cursor)
        left = frame[LEFT] = left - 1
        told = enter(control, heap, node, choice, out=child)
        if told.status:
            status, retry = told.status, 1
            break
        if in_turn and not (told.solved or told.open):
            budget, opening, frame[stride // 8 + LEFT] = budget - 1, False, 0
            continue
        if balances:
            frame[BALANCE] = told.gained - told.lost
        depth, frame, left = depth + 1, moved(frame, stride), 0
        nodes, low, high = nodes + 1, low + told.low, high + told.high
        opening = told.open != 0
        if keeps and wanted:
            if opening and depth >= cut:
                copy(moved(found, used), child, node_cells)
                opening, kept, used = False, kept + 1, used + 8 * node_cells
                for start, length in flags:
                    moved(found, used)[0], used = low_bits(moved(heap, 8 * start), length), used + 8
            elif told.solved and cut > limit:
                first = moved(frames, to_choice)
                if token_cells and control.stamp:
                    top, end = control.arena_top, control.arena_end
                    count = tokens_for(control, heap, first, stride, depth, tokens)
                    release(control, heap, trail_cells, top)
                    control.arena_end = end
                    if count < 0:
                        control.unwritten = 1
                        break
                    used = join_tokens(found, used, tokens, count, token_cells, seen, control.stamp)
                    ends[kept // PIECE] = used
                else:
                    used += copy_path(moved(found, used), first, stride, depth, choice_cells)
                kept += 1
            if kept == wanted or used > control.room:
                break
    frame[LEFT] = left
    control.depth, control.retry, control.kept, control.used = depth, retry, kept, used
    control.nodes, control.tests, control.low, control.high = nodes, tests, low, high
    return status


def low_bits(cells: Cells, count: int) -> int:
    word = 0
    for at in range(count):
        word |= (cells[at] & 1) << at
    return word


def tokens_for(
    control: Control, heap: Cells, first: Cells, stride: int, depth: int, tokens: Cells
) -> int:
    """Have the steps write the solution of a path. Return the number of tokens, or -1."""
    status = 0
    for level in range(depth):
        status |= stack(control, heap, moved(first, (depth - 1 - level) * stride)).status
    count = -1
    if not status:
        told = write(control, heap, None, out=tokens, count=depth, room=MAX_TOKENS)
        count = -1 if told.status else told.out
    return count
