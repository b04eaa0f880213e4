"""The compiled walker for `revisit = False`."""

import threading
from collections.abc import Iterator
from contextlib import suppress

from clew.compiler.values import Kind
from clew.engine.abi import Status
from clew.engine.build import Code
from clew.engine.kernels.once import Control, Layout, once
from clew.engine.keyed import Again, KeyedProgram
from clew.engine.native import Array
from clew.engine.task import LimitReached
from clew.engine.walkers.moves import NeedsInterpreter, Tick
from clew.problem import Path, State

STRIDE = 1 << 19  # states between looks at the clock
LEAST_STRIDE = 256  # states that any `max_memory` has room for
FIRST_SIZE = 1 << 12  # of the table, and of a stride
DENSE_STATES = 1 << 30  # the most bits of the bitmap


def first_path(
    keyed: KeyedProgram, shortest: bool, tick: Tick, max_memory: int, stride: int
) -> Path | None:
    """The path to the first solution, depth first or, for the shortest, breadth first."""
    while True:
        with suppress(Again):
            visitor = Visitor(keyed, shortest, max_memory)
            while not visitor.done:
                tick(*visitor.advance(stride))
            return visitor.path()


def once_code(keyed: KeyedProgram, shortest: bool) -> Code:
    """The kernel around a problem's step."""
    return keyed.prepare(once, Layout(keyed.keys, shortest))


class Visitor:
    """Runs the kernel that enters each state once, and grows its arrays.

    Between strides, the search is the records of `seen`, of which some are expanded, and
    those of `waiting`. The table and the bitmap only index `seen`.
    """

    def __init__(self, keyed: KeyedProgram, shortest: bool, max_memory: int) -> None:
        self.keyed, self.max_memory, self.format = keyed, max_memory, keyed.formats[0]
        self.lock = threading.Lock()  # for a checkpoint, which may read `seen` from another thread
        self.done = self.restored = False
        self.code = once_code(keyed, shortest)
        self.keys = self.code.module.layout.keys
        self.key_cells = keyed.key_cells
        self.control, self.heap = keyed.machine(Control)
        self.control.room = keyed.room
        self.seen, self.waiting = Array(0, dense=True), Array(self.record_cells)
        self.waiting.bytes[: 8 * self.key_cells] = keyed.padded(keyed.key(keyed.program.root[0]))
        self.control.waiting = 1
        self.index(FIRST_SIZE)

    @property
    def record_cells(self) -> int:
        return int(self.key_cells + self.keys.rest_cells)

    @property
    def parent(self) -> int:
        """Where in a record the number of its parent is."""
        return int(self.record_cells - self.keys.word_cells)

    def advance(self, stride: int) -> tuple[int, int]:
        """Enter about so many states, and return the nodes and tests."""
        control = self.control
        before = control.entered
        with self.lock:
            self.make_room(stride)
            status = self.code.run(
                self.control, self.heap, self.seen, self.waiting, self.table, self.marks
            )
            self.done = status == Status.DONE
            if status == Status.OVERFLOW:
                self.lengthen_keys()
        self.keyed.check(status)
        return control.entered - before, control.tests

    def lengthen_keys(self) -> None:
        """Make room in every record for a key that did not fit, or stop at `max_memory`."""
        keyed, control, old = self.keyed, self.control, self.key_cells
        keyed.lengthen_keys(keyed.wanted_cells())
        more = keyed.key_cells - old
        self.spare_cells(needed=(control.entered + control.waiting) * more)
        self.index(control.slots)
        insert_cells(self.waiting, control.waiting, self.record_cells, old, more)
        insert_cells(self.seen, control.entered, self.record_cells, old, more)
        self.key_cells += more

    def spare_cells(self, needed: int = 0) -> int:
        """How many more `max_memory` has room for. Stop if that is fewer than are needed."""
        control = self.control
        records = (control.entered + control.waiting) * self.record_cells
        spare = self.max_memory // 8 - records - control.slots - control.dense // 64
        if control.entered and spare < needed:
            raise LimitReached("max_memory")
        return max(spare, 0)

    def index(self, slots: int) -> None:
        """Start a table and a bitmap, which the kernel fills from `seen` before it goes on."""
        control = self.control
        bits = min(slots**2, DENSE_STATES, self.max_memory) if self.keys.cells == 1 else 0
        control.slots, control.dense = slots, bits
        control.indexed = control.filled = 0
        self.table = self.marks = Array(0)  # The old ones go first.
        self.table, self.marks = Array(slots, dense=True), Array(bits // 64)

    def make_room(self, stride: int) -> None:
        """Grow the table and the arrays for one more stride, or stop at `max_memory`."""
        control, cells = self.control, self.record_cells
        if 4 * control.filled >= 3 * (control.slots - 1):
            self.index(2 * control.slots)
        entered, waiting = control.entered, control.waiting
        stride = min(stride, STRIDE, FIRST_SIZE + (entered + waiting) // 4)
        stride = min(stride, LEAST_STRIDE + self.spare_cells() // cells)
        control.budget, control.max_waiting = stride, waiting + stride
        # The last state to be expanded can take either array past its limit.
        self.seen.reserve((entered + stride + self.keyed.room + 1) * cells)
        self.waiting.reserve((waiting + stride + self.keyed.room + 1) * cells)

    def path(self) -> Path | None:
        """The choices that lead to the solution, or their numbers. None if there is no solution."""
        keyed, control, cells = self.keyed, self.control, self.record_cells
        if not control.length:
            return None
        end = control.entered * cells
        first = end - control.length * cells + self.key_cells
        shape, format = keyed.program.shape("label"), keyed.formats[0]
        if shape is Kind.INT and format == (64, True):
            return tuple(self.seen.cells[first:end:cells].tolist())
        width, seen = self.parent - self.key_cells, self.seen.cells
        words = (iter(format.unpack(seen[at : at + width])) for at in range(first, end, cells))
        return tuple(keyed.image.decode(one, shape, self.heap.cells, format) for one in words)

    # For the checkpoint of a breadth-first search, which keeps only keys and parents.

    def extent(self) -> tuple[int, int]:
        """How many states are entered, and how many of those have no child that still waits."""
        control = self.control
        if not (control.waiting and control.entered):
            return control.entered, control.expanded
        parent = self.waiting.cells[control.head * self.record_cells + self.parent]
        return control.entered, max(parent, ~parent)

    def packed(self, first: int, last: int, key_cells: int) -> bytes:
        """The key and parent of each of these records, as they were when keys had so many cells."""
        width = key_cells + 1
        pairs = memoryview(bytearray(8 * width * (last - first))).cast("q")
        with self.lock:
            if self.done:
                raise NeedsInterpreter("the path has overwritten its records")
            cells = self.record_cells
            for at, cell in enumerate([*range(key_cells), self.parent]):
                pairs[at::width] = self.seen.cells[first * cells + cell : last * cells : cells]
        return pairs.tobytes()

    def unpacked(self, packed: bytes, key_cells: int) -> Iterator[tuple[State, int]]:
        pairs = memoryview(packed).cast("q")
        for at in range(0, len(pairs), key_cells + 1):
            yield self.keyed.state(pairs[at : at + key_cells]), pairs[at + key_cells]

    def restore(self, packed: bytes, expanded: int) -> None:
        """Add saved records, before the first stride. They lack choices, and so would `path`."""
        control, cells, width = self.control, self.record_cells, self.key_cells + 1
        pairs, first = memoryview(packed).cast("q"), control.entered
        last = first + len(pairs) // width
        self.seen.reserve(last * cells)
        self.restored = True
        for at, cell in enumerate([*range(self.key_cells), self.parent]):
            self.seen.cells[first * cells + cell : last * cells : cells] = pairs[at::width]
        control.entered, control.expanded, control.waiting = last, expanded, 0

    def states_on_path(self) -> list[State]:
        """Those after the root, or none if there is no solution."""
        control, cells = self.control, self.record_cells
        end = control.entered * cells
        starts = range(end - control.length * cells, end, cells)
        return [self.keyed.state(self.seen.cells[at : at + self.key_cells]) for at in starts]


def insert_cells(array: Array, records: int, cells: int, at: int, more: int) -> None:
    """Put zeros into each record of an array, in place: the last records move first."""
    wide = cells + more
    array.reserve(records * wide)
    for first in reversed(range(0, records, FIRST_SIZE)):
        last = min(first + FIRST_SIZE, records)
        moved = memoryview(bytearray(8 * wide * (last - first))).cast("q")
        for cell in range(cells):
            column = slice(first * cells + cell, last * cells, cells)
            moved[cell + more * (cell >= at) :: wide] = array.cells[column]
        array.cells[first * wide : last * wide] = moved
