"""The stages that take a beam from one level to the next. `walkers/beam.py` has the same in Python.

Each thread expands some parents into its outbox, and lists each child for the thread that its key
belongs to. That one absorbs it into its store, unless it is dominated. A record that proves to be
dominated later keeps its place, at a price that is under no ceiling.
"""

from clew.compiler.raw import Cells, moved, multiply_add, pointer, prefetch
from clew.compiler.records import record
from clew.engine.abi import HIGHEST_RANK, Status, tag_of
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
    home,
    mark_of,
    numbered,
    offspring,
    places_of,
    rehash,
    slot_for,
)

PICK, EXPAND, ABSORB, SWEEP = range(4)
AHEAD = 16  # children between asking for a slot of the table and needing it
TURN = 256  # parents that a thread takes in a row. The halves of a level are unlike in work
GLANCE = 4  # records of a chain that a newcomer is held against
DEAD = HIGHEST_RANK


@record
class Control(PricedControl):
    """Tells one call which stage to run, and takes its reports.

    A place in the order of a level is a price and a tag."""

    stage: int
    pieces: int  # in `source`, each an address and a length
    low_price: int  # the first place that is wanted
    low_tag: int
    high_price: int  # the first that is not, which `pick` reports
    high_tag: int
    # To pick:
    sampling: int  # the bits of a tag that are 0 in the sample
    rank: int  # of the place that is wanted, in the sample
    # To expand:
    first: int  # the next parent of the first piece
    thread: int
    threads: int  # that share this level
    workers: int  # all that have a trail
    batch: int  # the children after which to return
    made: int  # those in the outbox
    trodden: int  # the links in the trail
    least: int  # price of a child
    best_price: int  # of the solutions
    best_tag: int
    best_link: int
    # To sweep:
    dead: int


def is_before(one: Cells, price: int, tag: int) -> bool:
    return bool((one[PRICE] < price) | (one[PRICE] == price) & (one[TAG] < tag))


def precedes(one: Cells, other: Cells, first: int, cells: int) -> bool:
    """Compare two records by some cells, and then by their tags."""
    for at in range(first, first + cells):
        if one[at] != other[at]:
            return bool(one[at] < other[at])
    return bool(one[TAG] < other[TAG])


def in_order(store: Cells, places: Cells, count: int, first: int, cells: int) -> Cells:
    """Merge sort some records, which are given as distances from `store` in a list with room for
    twice as many. Return where the sorted list is."""
    spare, run = moved(places, 8 * count), 1
    while run < count:
        left = right = middle = end = 0
        for at in range(count):
            if at == end:
                middle, end = min(at + run, count), min(at + 2 * run, count)
                left, right = at, middle
            is_left = right == end
            if left < middle and not is_left:
                one, other = moved(store, places[left]), moved(store, places[right])
                is_left = precedes(one, other, first, cells)
            spare[at] = places[left if is_left else right]
            left, right = left + is_left, right + 1 - is_left
        places, spare, run = spare, places, 2 * run
    return places


def is_open(control: Control, parent: Cells) -> bool:
    is_done = is_before(parent, control.low_price, control.low_tag)
    return parent[PRICE] < control.ceiling and not is_done


def pick(control: Control, places: Places, source: Cells, work: Cells) -> None:
    """Find the place of some rank in a sample of a level."""
    count = 0
    for piece in range(control.pieces):
        for at in range(source[2 * piece + 1]):
            work[count] = address = source[2 * piece] + at * places.end
            if not pointer(address)[TAG] & control.sampling:
                count += is_open(control, pointer(address))
    control.high_price, control.high_tag = DEAD, 0
    if count > control.rank:
        cut = pointer(in_order(pointer(0), work, count, PRICE, 1)[control.rank])
        control.high_price, control.high_tag = cut[PRICE], cut[TAG]


def expand(
    layout: Layout,
    control: Control,
    heap: Cells,
    source: Cells,
    outbox: Cells,
    lists: Cells,
    trail: Cells,
    work: Cells,
) -> int:
    """Fill the outbox. `lists` has for each thread a count, and then where its children lie."""
    places, threads = places_of(layout, control), control.threads
    length, made, nodes, tests = control.batch + control.room + 1, 0, 0, 0
    for thread in range(threads):
        lists[thread * length] = 0
    at, least = control.first, control.least
    while at < source[1] and made < control.batch and tests < control.budget:
        parent, at = pointer(source[0] + at * places.end), at + 1
        at += 0 if at % TURN else TURN * (threads - 1)
        if not (
            is_open(control, parent) and is_before(parent, control.high_price, control.high_tag)
        ):
            continue
        children = moved(outbox, made * places.end)
        told = offspring(layout, control, heap, parent, children, work)
        if told.status:
            return told.status
        number = control.trodden * control.workers + control.thread
        for position in range(told.out):
            child = moved(children, position * places.end)
            child[TAG] = tag_of(parent[TAG], child[LINK], position)
            child[LINK] |= number << LABEL_BITS
            if not child[LINK] & 1:
                child[NEXT], least = mark_of(child, places), min(least, child[PRICE])
                listed = moved(lists, 8 * length * multiply_add(child[NEXT], threads, 0, 0)[1])
                listed[0] += 1
                listed[listed[0]] = (made + position) * places.end
            elif is_before(child, control.best_price, control.best_tag):
                control.best_price, control.best_tag = child[PRICE], child[TAG]
                control.best_link = child[LINK]
        trail[control.trodden] = parent[LINK]
        control.trodden += told.out > 0
        made, nodes, tests = made + told.out, nodes + told.nodes, tests + told.tests + 1
        control.tests += told.tests
    control.first, control.made, control.least = at, made, least
    control.nodes += nodes
    return Status.DONE


def beats(one: Cells, other: Cells, amounts: int) -> bool:
    """Whether a record dominates another of its key. Of two that are equal, the tag decides."""
    wins_ties = bool(one[TAG] <= other[TAG])
    return covers(one, other, amounts) & (wins_ties | (not covers(other, one, amounts)))


def absorb(layout: Layout, control: Control, source: Cells, store: Cells, table: Cells) -> None:
    """Take in the children of some outboxes. A piece is the address of one, and of a list."""
    places = places_of(layout, control)
    for piece in range(control.pieces):
        outbox, listed = pointer(source[2 * piece]), pointer(source[2 * piece + 1])
        count = listed[0]
        for at in range(1, count + 1):
            if at + 3 * AHEAD <= count:  # Fetch the child, its slot and its rival, each in time.
                prefetch(moved(outbox, listed[at + 3 * AHEAD]))
                ask_for(table, control, moved(outbox, listed[at + 2 * AHEAD])[NEXT])
                held = home(table, control, moved(outbox, listed[at + AHEAD])[NEXT])[0]
                prefetch(numbered(store, places, held & NUMBER or 1))
            child = moved(outbox, listed[at])
            slot = slot_for(control, places, table, store, child, child[NEXT])
            number, is_new = slot[0] & NUMBER, True
            for _ in range(GLANCE if layout.amounts > 1 else 1):
                if not number:
                    break
                rival = numbered(store, places, number)
                number = rival[NEXT]
                if beats(rival, child, layout.amounts):
                    is_new = False
                    break
                if layout.amounts < 2 or beats(child, rival, layout.amounts):
                    copy(rival, child, places.end >> 3)
                    rival[NEXT], is_new = number, False
                    break
            if is_new:
                control.size += 1
                copy(kept := numbered(store, places, control.size), child, places.end >> 3)
                chain(control, slot, kept, child[NEXT], control.size)


def sweep(layout: Layout, control: Control, store: Cells, table: Cells, work: Cells) -> None:
    """Leave in each chain only the records that none dominates. Once they are sorted, only an
    earlier one can; and of two amounts, only the last that was kept."""
    places = places_of(layout, control)
    for slot in range(control.mask + 1):
        number, count = table[slot] & NUMBER, 0
        while number:
            work[count], count = (number - 1) * places.end, count + 1
            number = numbered(store, places, number)[NEXT]
        if count < 2:
            continue
        listed, kept = in_order(store, work, count, AMOUNTS, layout.amounts), 0
        for at in range(count):
            one, rival = moved(store, listed[at]), kept
            while rival and not covers(moved(store, listed[rival - 1]), one, layout.amounts):
                rival = rival - 1 if layout.amounts > 2 else 0
            if rival:
                one[PRICE], control.dead = DEAD, control.dead + 1
            else:
                listed[kept], kept = listed[at], kept + 1


def beam(
    layout: Layout,
    control: Control,
    source: Cells,
    work: Cells,
    store: Cells,
    table: Cells,
    trail: Cells,
    heap: Cells,
) -> int:
    """Run a stage. To expand, `store` is the outbox and `table` its lists. To absorb, `work` is
    any stale table."""
    if control.stage == EXPAND:
        return expand(layout, control, heap, source, store, table, trail, work)
    if control.stage == PICK:
        pick(control, places_of(layout, control), source, work)
    elif control.stage == ABSORB:
        rehash(control, table, work)
        absorb(layout, control, source, store, table)
    elif layout.amounts > 1:
        sweep(layout, control, store, table, work)
    return Status.DONE
