"""The compiled walker for `revisit = False`."""

from contextlib import suppress

from clew.engine.abi import DENSE_STATES, Control, Status
from clew.engine.build import Code
from clew.engine.compiler.values import Kind
from clew.engine.flat import Again, Flat
from clew.engine.native import Array
from clew.engine.task import LimitReached
from clew.engine.values import Tick
from clew.problem import Path

STRIDE = 1 << 19  # states between looks at the clock


def first_path(flat: Flat, shortest: bool, tick: Tick, max_memory: int, stride: int) -> Path | None:
    """The path to the first solution, depth first or, for the shortest, breadth first."""
    flat.room = 1 << 22  # the stack of states that wait; it costs nothing until it is used
    while True:
        with suppress(Again):
            return search(flat, shortest, tick, max_memory, min(stride, STRIDE))


def once_code(flat: Flat, shortest: bool) -> Code:
    """A record holds a key, a choice, whether that solves, and the parent."""
    solved = flat.key_cells + flat.build.cells("choice", flat.formats[0])
    parent = solved + flat.word_cells
    cells = parent + flat.word_cells
    return flat.prepare("once", flat.key_cells, cells, solved, parent, flat.allocates, shortest)


def search(flat: Flat, shortest: bool, tick: Tick, max_memory: int, stride: int) -> Path | None:
    code = once_code(flat, shortest)
    key, cells, solved = code.module.layout[:3]
    choice = solved - key
    control, heap = flat.machine()
    most = max_memory // (8 * cells + 48)  # with up to six slots a state, while the table grows
    records = most + stride + flat.room + 1
    seen, waiting = Array(records * cells, dense=True), Array((flat.room + 1) * cells)
    path = Array(records * choice)
    table, marks, orders = Array(0), Array(DENSE_STATES // 64), control.cells
    waiting.bytes[: 8 * key] = flat.key(flat.program.root[0])
    orders[Control.DEPTH], orders[Control.BUDGET] = 1, stride
    status: int = Status.PAUSED
    while status == Status.PAUSED:
        before = orders[Control.KEPT]
        if before > most:
            raise LimitReached("max_memory")
        if 2 * orders[Control.FILLED] >= orders[Control.CAPACITY] - 1:
            orders[Control.CAPACITY] = max(1 << 16, 2 * orders[Control.CAPACITY])
            orders[Control.FIRST] = orders[Control.FILLED] = 0
            table = Array(orders[Control.CAPACITY])
        status = code.run(control, heap, seen, waiting, table, marks, path)
        flat.check(status)
        tick(orders[Control.KEPT] - before, orders[Control.TESTS])
    if not orders[Control.FOUND]:
        return None
    shape, format = flat.program.shape("choice"), flat.formats[0]
    if shape is Kind.INT and format == (64, True):
        return tuple(path.cells[: orders[Control.FOUND]].tolist()[::-1])
    places = reversed(range(0, orders[Control.FOUND] * choice, choice))
    words = (iter(format.unpack(path.cells[at : at + choice])) for at in places)
    return tuple(flat.image.decode(one, shape, heap.cells, format) for one in words)
