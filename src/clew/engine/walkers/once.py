"""The compiled walker for `revisit = False`."""

import threading
from collections.abc import Iterator

from clew.compiler.values import Kind
from clew.engine.abi import Status
from clew.engine.build import Code
from clew.engine.kernels.buckets import BUCKET, MARK
from clew.engine.kernels.once import AHEAD, BATCH, Control, Layout, once
from clew.engine.keyed import KeyedProgram
from clew.engine.native import Array
from clew.engine.task import LimitReached
from clew.engine.walkers.moves import NeedsInterpreter
from clew.problem import Path, State

STRIDE = 1 << 19  # states between looks at the clock
LEAST_STRIDE = 256  # states that any `max_memory` has room for
FIRST_SIZE = 1 << 12  # of the table, and of a stride
LARGE_TABLE = 1 << 18  # buckets, from which it grows by only half
DENSE_STATES = 1 << 30  # the most bits of the bitmap


def once_code(keyed: KeyedProgram, shortest: bool) -> Code:
    """The kernel around a problem's step."""
    return keyed.prepare(once, Layout(keyed.keys, shortest))


class Visitor:
    """Runs the kernel that enters each state once, and grows its arrays.

    Between strides, the search is the states of `seen` and `parents`, of which some are expanded,
    and the records of `waiting`. The table and the bitmap only index `seen`.
    """

    def __init__(self, keyed: KeyedProgram, shortest: bool, max_memory: int) -> None:
        self.keyed, self.max_memory = keyed, max_memory
        self.lock = threading.Lock()  # for a checkpoint, which may read `seen` from another thread
        self.done = False
        self.code = once_code(keyed, shortest)
        self.keys = self.code.module.layout.keys
        self.key_cells = keyed.key_cells
        self.control, self.heap = keyed.machine(Control)
        self.control.room = keyed.room
        self.seen, self.parents = Array(0, dense=True), Array(0, dense=True)
        self.waiting = Array(self.record_cells)
        self.waiting.bytes[: 8 * self.key_cells] = keyed.root_key()
        self.control.waiting = 1
        self.index(FIRST_SIZE // BUCKET)

    @property
    def record_cells(self) -> int:
        return int(self.key_cells + self.keys.rest_cells)

    @property
    def parent(self) -> int:
        """Where in a record the number of its parent is."""
        return int(self.record_cells - self.keys.word_cells)

    def advance(self, stride: int) -> tuple[int, int]:
        """Enter about so many states, and trace any solution's path. Return the nodes and tests."""
        control = self.control
        before = control.entered
        self.run(stride)
        work = control.entered - before, control.tests
        while control.goal:
            if self.done:
                raise NeedsInterpreter("a saved path no longer leads where it did")
            self.run(STRIDE)
        return work

    def run(self, stride: int) -> None:
        """Call the kernel once, and grow what it asks for."""
        with self.lock:
            self.make_room(stride)
            arrays = self.heap, self.seen, self.parents, self.waiting
            status = self.code.run(self.control, *arrays, self.table, self.bitmap)
            self.done = status == Status.DONE
            if status == Status.OVERFLOW and self.keyed.wanted_cells():
                self.lengthen_keys()
            elif status == Status.OVERFLOW:
                buckets = self.control.buckets
                self.index(buckets + (buckets if buckets < LARGE_TABLE else buckets // 2))
        self.keyed.check(status)

    def lengthen_keys(self) -> None:
        """Make room in every key for one that did not fit, or stop at `max_memory`."""
        keyed, control, old = self.keyed, self.control, self.key_cells
        keyed.lengthen_keys(keyed.wanted_cells())
        more = keyed.key_cells - old
        self.spare_cells(needed=(control.entered + control.waiting) * more)
        self.index(control.buckets)
        insert_cells(self.waiting, control.waiting, self.record_cells, old, more)
        insert_cells(self.seen, control.entered, old, old, more)
        self.key_cells += more

    def spare_cells(self, needed: int = 0) -> int:
        """How many more `max_memory` has room for. Stop if that is fewer than are needed."""
        control = self.control
        records = control.entered * self.key_cells + control.waiting * self.record_cells
        halves = control.entered + BUCKET * control.buckets
        spare = self.max_memory // 8 - records - halves // 2 - control.dense // 64
        if control.entered and not control.goal and spare < needed:
            raise LimitReached("max_memory")
        return max(spare, 0)

    def index(self, buckets: int) -> None:
        """Start a table and a bitmap, which the kernel fills from `seen` before it goes on."""
        control, slots = self.control, BUCKET * buckets
        bits = min(slots**2, DENSE_STATES, self.max_memory) if self.keys.cells == 1 else 0
        control.buckets, control.dense = buckets, bits
        control.indexed = control.filled = 0
        self.table = self.bitmap = Array(0)  # The old ones go first.
        self.table, self.bitmap = Array(slots // 2, dense=True), Array(bits // 64)

    def make_room(self, stride: int) -> None:
        """Grow the arrays for one more stride, or stop at `max_memory`."""
        control, cells = self.control, self.record_cells
        entered, waiting = control.entered, control.waiting
        stride = min(stride, STRIDE, FIRST_SIZE + (entered + waiting) // 4)
        stride = min(stride, LEAST_STRIDE + self.spare_cells() // cells)
        control.budget, control.max_waiting = stride, waiting + stride
        most = stride + BATCH + 2 * self.keyed.room  # The last batch can go past either limit.
        if entered + most > MARK:
            raise LimitReached("max_memory")
        if entered + most > control.numbers and control.filled:  # The marks need shorter tags.
            self.index(control.buckets)
        if not control.filled:
            highest = entered + most + BUCKET * control.buckets
            control.numbers = (1 << highest.bit_length()) - 1 & MARK
        self.seen.reserve((entered + most + AHEAD) * self.key_cells)
        self.parents.reserve((entered + most) // 2)
        self.waiting.reserve((waiting + most) * (cells + 1))  # with the kernel's `hashes`

    def path(self) -> Path | None:
        """The choices that lead to the solution, or their numbers. None if there is no solution."""
        keyed, cells, records = self.keyed, self.record_cells, self.waiting.cells
        if not self.control.waiting:
            return None
        last = (self.control.waiting - 1) * cells + self.key_cells
        shape, format = keyed.program.shape("label"), keyed.formats[0]
        if shape is Kind.INT and format == (64, True):
            return tuple(records[last::-cells].tolist())
        width = self.parent - self.key_cells
        words = (iter(format.unpack(records[at : at + width])) for at in range(last, 0, -cells))
        return tuple(keyed.image.decode(one, shape, self.heap.cells, format) for one in words)

    # For the checkpoint of a breadth-first search, which keeps pairs of a key and a parent.

    def extent(self) -> tuple[int, int]:
        """How many states are entered, and how many of those have no child that still waits."""
        control = self.control
        if not (control.waiting and control.entered):
            return control.entered, control.expanded
        parent = self.waiting.cells[self.parent]
        return control.entered, max(parent, ~parent)

    def columns(self, first: int, last: int, key_cells: int) -> Iterator[memoryview]:
        """For some states, each half cell of their pairs in turn, but for the last, which is 0."""
        halves, seen = 2 * self.key_cells, self.seen.bytes.cast("I")
        for half in range(2 * key_cells):
            yield seen[first * halves + half : last * halves : halves]
        yield self.parents.bytes.cast("I")[first:last]

    def packed(self, first: int, last: int, key_cells: int) -> bytes:
        """The pairs of these states, as they were when keys had so many cells."""
        width = 2 * key_cells + 2
        pairs = memoryview(bytearray(4 * width * (last - first))).cast("I")
        with self.lock:
            for at, column in enumerate(self.columns(first, last, key_cells)):
                with column:  # or the array could not grow
                    pairs[at::width] = column
        return pairs.tobytes()

    def unpacked(self, packed: bytes, key_cells: int) -> Iterator[tuple[State, int]]:
        pairs = memoryview(packed).cast("q")
        for at in range(0, len(pairs), key_cells + 1):
            yield self.keyed.state(pairs[at : at + key_cells]), pairs[at + key_cells]

    def restore(self, packed: bytes, expanded: int) -> None:
        """Add saved pairs, before the first stride."""
        control, width = self.control, 2 * self.key_cells + 2
        pairs, first = memoryview(packed).cast("I"), control.entered
        last = first + len(pairs) // width
        self.seen.reserve(last * self.key_cells)
        self.parents.reserve(last // 2)
        for at, column in enumerate(self.columns(first, last, self.key_cells)):
            column[:] = pairs[at::width]
        control.entered, control.expanded, control.waiting = last, expanded, 0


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
