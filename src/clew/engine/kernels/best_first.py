"""The loop that enters the cheapest state next. `walkers/best_first.py` has the same in Python.

A record that waits is on a stack if its price is at most the floor, and else in a heap. One that
has been entered is in the table, and its tag then says how large a tree it stands for.
"""

from clew.compiler.raw import Cells, moved
from clew.compiler.records import record
from clew.engine.abi import MOST_SPARED, Status
from clew.engine.kernels.cells import copy
from clew.engine.kernels.priced import (
    AMOUNTS,
    LABEL_BITS,
    LINK,
    NEXT,
    NUMBER,
    PRICE,
    TAG,
    Layout,
    Places,
    PricedControl,
    ask_for,
    chain,
    covers,
    mark_of,
    numbered,
    offspring,
    places_of,
    rehash,
    slot_for,
)


@record
class Control(PricedControl):
    """Where the loop stands. Records go by their numbers from 1, and 0 is none."""

    floor: int
    top: int  # of the stack
    free: int  # the first record that can be used again
    queued: int  # the entries of the heap
    pushed: int  # all that ever were
    goal: int  # the solution that it has stopped on
    last: int  # the record last entered
    spanned: int  # the states that a search with no table would have entered
    gauges: int  # whether to keep that count, which takes depth-first order
    by_amount: int  # whether the heap goes by the first amount, there being no bound
    has_stalled: int  # whether a state has been dropped for its own parent


def is_sooner(price: int, turn: int, entry: Cells) -> bool:
    """An entry is a price, and a turn above a record's number. Of equals, the newest is first."""
    return bool((price < entry[0]) | (price == entry[0]) & (turn > entry[1]))


def rise(queue: Cells, at: int, price: int, turn: int) -> None:
    while at and is_sooner(price, turn, moved(queue, 16 * (at - 1 >> 1))):
        copy(moved(queue, 16 * at), moved(queue, 16 * (at - 1 >> 1)), 2)
        at = at - 1 >> 1
    queue[2 * at], queue[2 * at + 1] = price, turn


def dequeue(control: Control, queue: Cells) -> int:
    """Take the first entry. Its gap sinks to the bottom, where the last entry fills it."""
    number, at, control.queued = queue[1] & NUMBER, 0, control.queued - 1
    last = control.queued
    while (child := 2 * at + 1) < last:
        right = moved(queue, 16 * (child + 1))
        child += is_sooner(right[0], right[1], moved(queue, 16 * child)) & (child + 1 < last)
        copy(moved(queue, 16 * at), moved(queue, 16 * child), 2)
        at = child
    rise(queue, at, queue[2 * last], queue[2 * last + 1])
    return int(number)


def wait(control: Control, places: Places, store: Cells, queue: Cells, child: Cells) -> None:
    if number := control.free:
        control.free = numbered(store, places, number)[NEXT]
    else:
        number = control.size = control.size + 1
    copy(kept := numbered(store, places, number), child, places.end >> 3)
    place = child[PRICE]
    if control.by_amount:  # with which the cost of a solution cannot be compared
        place = control.floor if child[LINK] & 1 else child[AMOUNTS]
    if place <= control.floor:
        kept[NEXT], control.top = control.top, number
    else:
        control.pushed, control.queued = control.pushed + 1, control.queued + 1
        rise(queue, control.queued - 1, place, control.pushed << 32 | number)


def leave(control: Control, places: Places, store: Cells, parent: int) -> None:
    """Back out to a parent. Until now, each tag on the way has had `spanned` as it was on entry."""
    while control.last != parent:
        left = numbered(store, places, control.last)
        left[TAG], control.last = control.spanned - ~left[TAG], left[LINK] >> LABEL_BITS


def best_first(
    layout: Layout,
    control: Control,
    heap: Cells,
    store: Cells,
    table: Cells,
    old: Cells,
    queue: Cells,
    children: Cells,
    work: Cells,
) -> int:
    """Enter states until one is a solution or none is left, and then return DONE."""
    rehash(control, table, old)
    places = places_of(layout, control)
    control.nodes = control.tests = control.goal = spent = 0
    while spent < control.budget:
        if number := control.top:
            control.top = numbered(store, places, number)[NEXT]
        elif control.queued:
            control.floor = queue[0]
            number = dequeue(control, queue)
        else:
            return Status.DONE
        node, spent = numbered(store, places, number), spent + 1
        is_wanted = node[PRICE] < control.ceiling
        if is_wanted and node[LINK] & 1:
            control.goal = number
            return Status.DONE
        if is_wanted:
            if control.gauges:
                leave(control, places, store, node[LINK] >> LABEL_BITS)
            slot = slot_for(control, places, table, store, node, mark := mark_of(node, places))
            rival = slot[0] & NUMBER
            while rival and not covers(numbered(store, places, rival), node, layout.amounts):
                rival = numbered(store, places, rival)[NEXT] if layout.amounts > 1 else 0
            control.has_stalled |= (rival > 0) & (rival == node[LINK] >> LABEL_BITS)
            spared = max(numbered(store, places, rival)[TAG], 1) if rival else 1
            node[TAG] = ~control.spanned
            control.spanned = min(control.spanned + spared, MOST_SPARED)
            if not rival:
                if number > 1 or not layout.has_key:  # No step has made the root's.
                    chain(control, slot, node, mark, number)
                told = offspring(layout, control, heap, node, children, work)
                if told.status:
                    return told.status
                for at in range(told.out):
                    child = moved(children, (told.out - 1 - at) * places.end)
                    child[LINK] |= number << LABEL_BITS
                    if child[PRICE] <= control.floor:
                        ask_for(table, control, mark_of(child, places))
                    wait(control, places, store, queue, child)
                control.nodes += told.nodes
                control.tests += told.tests
                control.last, spent = number, spent + told.tests
                continue
        node[NEXT], control.free = control.free, number
    return Status.PAUSED
