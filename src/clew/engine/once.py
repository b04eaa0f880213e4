"""The compiled walker for `revisit = False`."""

from contextlib import suppress

from clew.compiler.values import Kind
from clew.engine.abi import Control, Status
from clew.engine.build import Code
from clew.engine.flat import Again, Flat
from clew.engine.native import Array
from clew.engine.task import LimitReached
from clew.engine.values import Tick
from clew.problem import Path

STRIDE = 1 << 19  # states between looks at the clock
FIRST_SIZE = 1 << 12  # of the table, and of a stride
DENSE_STATES = 1 << 30  # the most bits of the bitmap


def first_path(flat: Flat, shortest: bool, tick: Tick, max_memory: int, stride: int) -> Path | None:
    """The path to the first solution, depth first or, for the shortest, breadth first."""
    while True:
        with suppress(Again):
            return Visitor(flat, shortest, max_memory).search(tick, min(stride, STRIDE))


def once_code(flat: Flat, shortest: bool) -> Code:
    """A record holds a key, a choice, whether that solves, and the parent."""
    solved = flat.key_cells + flat.build.cells("choice", flat.formats[0])
    parent = solved + flat.word_cells
    cells = parent + flat.word_cells
    return flat.prepare("once", flat.key_cells, cells, solved, parent, flat.allocates, shortest)


class Visitor:
    """Between strides, the search is the KEPT records of `seen`, of which LAST are expanded, and
    the DEPTH records of `waiting`. The table and the bitmap only index `seen`."""

    def __init__(self, flat: Flat, shortest: bool, max_memory: int) -> None:
        self.flat, self.max_memory = flat, max_memory
        self.code = once_code(flat, shortest)
        self.key_cells, self.record_cells, self.solved = self.code.module.layout[:3]
        self.control, self.heap = flat.machine()
        self.seen, self.waiting = Array(0, dense=True), Array(self.record_cells)
        self.waiting.bytes[: 8 * self.key_cells] = flat.key(flat.program.root[0])
        self.control.cells[Control.DEPTH] = 1
        self.index(FIRST_SIZE)

    def search(self, tick: Tick, stride: int) -> Path | None:
        control = self.control.cells
        status: int = Status.PAUSED
        while status == Status.PAUSED:
            before = control[Control.KEPT]
            self.make_room(stride)
            status = self.code.run(
                self.control, self.heap, self.seen, self.waiting, self.table, self.marks
            )
            self.flat.check(status)
            tick(control[Control.KEPT] - before, control[Control.TESTS])
        return self.path() if control[Control.FOUND] else None

    def index(self, slots: int) -> None:
        """Start a table and a bitmap, which the kernel fills from `seen` before it goes on."""
        control = self.control.cells
        bits = min(slots**2, DENSE_STATES, self.max_memory) if self.key_cells == 1 else 0
        control[Control.CAPACITY], control[Control.DENSE] = slots, bits
        control[Control.FIRST] = control[Control.FILLED] = 0
        self.table = self.marks = Array(0)  # The old ones go first.
        self.table, self.marks = Array(slots), Array(bits // 64)

    def make_room(self, stride: int) -> None:
        control, cells = self.control.cells, self.record_cells
        if 2 * control[Control.FILLED] >= control[Control.CAPACITY] - 1:
            self.index(2 * control[Control.CAPACITY])
        entered, waiting = control[Control.KEPT], control[Control.DEPTH]
        used = (
            (entered + waiting) * cells + control[Control.CAPACITY] + control[Control.DENSE] // 64
        )
        if entered and 8 * used > self.max_memory:
            raise LimitReached("max_memory")
        stride = min(stride, FIRST_SIZE + (entered + waiting) // 4)
        control[Control.BUDGET], control[Control.DEPTH_LIMIT] = stride, waiting + stride
        # The last state to be expanded can take either array past its limit.
        self.seen.reserve((entered + stride + self.flat.room + 1) * cells)
        self.waiting.reserve((waiting + stride + self.flat.room + 1) * cells)

    def path(self) -> Path:
        flat, control, cells = self.flat, self.control.cells, self.record_cells
        end = control[Control.KEPT] * cells
        first = end - control[Control.FOUND] * cells + self.key_cells
        shape, format = flat.program.shape("choice"), flat.formats[0]
        if shape is Kind.INT and format == (64, True):
            return tuple(self.seen.cells[first:end:cells].tolist())
        width, seen = self.solved - self.key_cells, self.seen.cells
        words = (iter(format.unpack(seen[at : at + width])) for at in range(first, end, cells))
        return tuple(flat.image.decode(one, shape, self.heap.cells, format) for one in words)
