"""The compiled walker: runs the depth-first kernel, and hands over where that faults."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from clew.compiler.ir import Fault
from clew.compiler.shapes import is_mutable, is_original, is_portable, parts, regions
from clew.compiler.values import Kind, as_row
from clew.engine.abi import LEFT, LOW_BITS, MAX_BUDGET, MAX_TOKENS, NODE, PIECE, Status
from clew.engine.bins import Bins, bins_for
from clew.engine.build import Build
from clew.engine.kernels.depth_first import Control
from clew.engine.kernels.paths import SLOT_BITS, SLOT_CELLS
from clew.engine.native import Array, blank
from clew.engine.task import UNLIMITED, Mismatch, Orders, Outcome, Task, Walker, disagreement
from clew.engine.undominated import table_bytes
from clew.engine.wrappers import Bounded
from clew.problem import Choice

READ = 4096  # choices, from one call
FOUND_CELLS = 1 << 16
MAX_WRITTEN = 1 << 22  # bytes, in one slice
MAX_CELLS = 1 << 27  # of the arena
PATIENCE = 12  # faults that the interpreter had to take over, before it keeps the search
UNBALANCED = "retract does not undo all that extend did to what allows reads"


class Compiled(Walker):
    """Holds one thread's frames and heap, and keeps them from one task to the next."""

    name = "compiled"
    stride = 1000
    status: int = Status.DONE  # of the kernel's last run
    floor = 0  # the depth at which it stops backing out, when a task is done

    def __init__(self, build: Build) -> None:
        self.build = build
        self.control = blank(Control)
        self.variant = build.first
        self.depth_room, self.room = 1 << 10, (1 << 18) + table_bytes(build.problem) // 8
        self.choice_shape = build.program.shape("choice")
        held = regions(self.choice_shape)
        self.fleeting = any(region.allocated for region in held)  # gone when the arena is reused
        is_odd = any(map(is_mutable, parts(self.choice_shape))) or build.program.why_local()
        self.key = self.frozen if is_odd else lambda choice: choice  # tells choices apart
        self.writes = not build.program.is_pure()
        self.unwritten = self.calls = 0  # solutions that were left to Python; runs of the kernel
        self.faults = 0
        self.searched = 0  # nodes of earlier outcomes, since a task was last replayed
        self.allocate()

    def frozen(self, choice: Choice) -> Hashable:
        """With its lists and records as tuples, and the user's own objects as their ids."""
        if type(choice) is frozenset:  # One that is made of constants is new at each call.
            return choice
        types = self.build.program.types
        _, region = types.constants.get(id(choice), (None, None))
        is_atom = type(choice) is not str and id(choice) in types.atom_words
        if is_atom or id(choice) in types.serials or (region and is_original(region)):
            return id, id(choice)
        row = as_row(tuple(choice) if type(choice) is list else choice, frozen_only=False)
        return tuple(map(self.frozen, row.items)) if row else choice

    def allocate(self) -> None:
        """Make the arrays for the current variant and sizes."""
        self.handed: Task | None = None  # the last `rest`, for as long as the frames hold it
        self.code = self.build.depth_first(self.variant)
        layout = self.code.module.layout
        self.node_cells, self.choice_cells = layout.node_cells, layout.choice_cells
        self.frame_cells = NODE + self.node_cells + layout.cursor_cells + self.choice_cells
        self.frames = Array((self.depth_room + 2) * self.frame_cells)
        longest = max((self.depth_room + READ) * self.choice_cells, MAX_TOKENS)
        self.found = Array(FOUND_CELLS + self.node_cells + longest + 1)
        self.tokens = self.seen = self.ends = self.found  # unless the kernel has a use for them
        if layout.token_cells:
            self.tokens = Array(MAX_TOKENS * layout.token_cells)
            self.seen = Array(SLOT_CELLS << SLOT_BITS)
            self.ends = Array(8 * FOUND_CELLS // PIECE + 1)
        self.heap = Array(len(self.code.heap) // 8 + self.room)
        self.heap.bytes[: len(self.code.heap)] = self.code.heap
        self.bins = bins_for(self.build.image, self.code.format)
        self.changing = self.build.image.changing(self.code.format) if self.writes else []

    def halt(self) -> None:
        super().halt()
        self.control.halt = 1

    def work(self, task: Task | None, orders: Orders) -> Outcome:
        return self.begin(task, orders)()

    def begin(self, task: Task | None, orders: Orders) -> Callable[[], Outcome]:
        """Run the kernel on a task, and give a function that does what needs Python."""
        build, python = self.build, self.build.python
        if orders.incumbent and not self.widen_for(orders.incumbent.cost):
            build.fallback_reason = f"a cost of {orders.incumbent.cost!r} does not compile"
        if task is None or task.witness is not None:
            return partial(python.work, task, replace(orders, nodes=min(orders.nodes, 1)))
        if build.fallback_reason or (build.program.in_turn and not orders.nodes):
            return partial(python.work, task, orders)
        self.status = Status.DONE
        outcome = super().work(task, orders)
        faulted = self.status >= Status.FAULT and not self.halted
        return self.conclude(task, outcome, orders, faulted)

    def conclude(
        self, task: Task, outcome: Outcome, orders: Orders, faulted: bool
    ) -> Callable[[], Outcome]:
        """Deal with how the kernel stopped, and give what is left for the caller's thread."""
        if self.status == Status.UNBALANCED:
            outcome.mismatch = UNBALANCED
        return partial(self.finish, task, outcome, orders, faulted and not self.recover(outcome))

    def finish(self, task: Task, outcome: Outcome, orders: Orders, faulted: bool) -> Outcome:
        """The part of `work` that runs the user's Python. The kernel may have moved on."""
        python = self.build.python
        python.present(outcome, orders)
        if outcome.leftover:
            python.retrace(task, outcome, orders)
        if not faulted or outcome.error or self.awaits_build(orders):
            return outcome
        return python.take_over(outcome, orders)

    def awaits_build(self, orders: Orders) -> bool:
        """Whether a fault is left to the next build, since the interpreter's way past it could add
        a key to a defaultdict, and that would be lost."""
        return orders.ordered and self.build.is_outgrown

    def snapshot(self) -> list[tuple[memoryview, bytes]]:
        """All that the depth-first kernel can change."""
        control, word, arena = self.control, self.code.format.bits // 8, len(self.code.heap)
        spans = [
            memoryview(control).cast("B"),
            self.frames.bytes[: 8 * (control.depth + 1) * self.frame_cells],
            *(self.heap.bytes[at] for at in self.changing),
            self.heap.bytes[arena : word * control.arena_top],
            self.heap.bytes[word * control.arena_end : arena + 8 * self.room],
        ]
        return [(span, span.tobytes()) for span in spans]

    def go_back(self, snapshot: list[tuple[memoryview, bytes]]) -> None:
        for span, saved in snapshot:
            span[:] = saved
        self.control.halt |= self.halted

    def back_out(self, depth: int, floor: int = 0) -> int:
        """The kernel retracts its way up through frames that have no choices left."""
        self.control.depth = depth
        for frame in range(floor, depth + 1):
            self.frames.cells[frame * self.frame_cells + LEFT] = 0
        return self.run(1, UNLIMITED, floor=floor)

    def widen_for(self, cost: Any) -> bool:
        """Make the words hold a cost that another walker found. Return whether they can."""
        while (field := self.build.field("incumbent", self.code.format)) and not field.holds(
            cost or 0
        ):
            if not (variant := self.build.after(Fault.WIDE, self.variant)):
                return False
            self.variant = variant
            self.allocate()
        return True

    def recover(self, outcome: Outcome, afresh: bool = False) -> bool:
        """Make the words wider or the arrays larger, if that is what a fault asks for."""
        fault, line = self.code.fault(self.status)
        nodes, self.last_fault = self.searched + outcome.nodes, f"{line} {fault.value}"
        if variant := self.build.after(fault, self.variant):
            self.variant = variant
        elif fault is Fault.KEY and line not in self.build.program.types.outgrown:
            self.build.space.outgrown.add(line)
            return False
        elif fault is Fault.ROOM and nodes > 10_000 and not afresh:
            return True  # loading the task again empties the arena
        elif fault is Fault.ROOM and self.room < MAX_CELLS:
            self.room *= 4
        else:
            self.faults = self.faults + 1 if nodes < 100_000 else 0
            if self.faults > PATIENCE:
                self.build.fallback_reason = self.last_fault
            return False
        self.allocate()
        return True

    def run(
        self, budget: int, limit: int, keep: int = 0, cut: int = UNLIMITED, floor: int = 0
    ) -> int:
        """Call the kernel, and return its status."""
        control = self.control
        control.budget = min(budget, MAX_BUDGET)
        control.max_depth = min(limit, self.depth_room)
        control.min_depth = floor
        control.wanted, control.cut, control.to_read = keep, cut, 0
        self.calls += 1
        control.stamp, control.unwritten = self.calls * (self.unwritten <= PATIENCE), 0
        if self.bins:
            self.bins.open(control)
        self.status = self.call()
        return self.status

    def call(self) -> int:
        arrays = self.heap, self.frames, self.found, self.tokens, self.seen, self.ends
        return self.code.run(self.control, *arrays)

    def restart(self) -> None:
        """Put the root in the first frame, with an empty arena."""
        control, format = self.control, self.code.format
        for at in self.changing:
            self.heap.bytes[at] = self.code.heap[at]
        words = len(self.build.image.words)
        control.arena_top = control.arena_floor = words
        control.arena_end = words + self.room * 64 // format.bits
        control.room = 8 * FOUND_CELLS
        control.depth, control.trail, self.searched = -1, 0, 0
        root = bytes(8 * NODE) + format.pack(self.build.image.root)
        self.frames.bytes[: len(root)] = root

    def load(self, task: Task | None, orders: Orders, outcome: Outcome) -> bool:
        """Make the frames hold a task, and the heap the incumbent."""
        assert task
        self.unloaded: Task | None = task
        handed, self.handed = self.handed, None
        if task is not handed and not self.replay(task, outcome):
            return False
        for name, value in Bounded.fields(orders.incumbent).items() if orders.incumbent else ():
            if field := self.build.field(name, self.code.format):
                self.heap.bytes[field.place] = field.encode(value)
        self.unloaded = None
        outcome.tests += sum(map(len, task.pending.values()))
        return True

    def make_room_for(self, task: Task) -> None:
        if 2 * len(task.path) > self.depth_room:
            self.depth_room = 4 * len(task.path)
            self.allocate()

    def replay(self, task: Task, outcome: Outcome) -> bool:
        """Enter the path one node at a time, narrowing each frame's choices to the task's."""
        self.make_room_for(task)
        self.restart()
        try:
            if self.run(0, UNLIMITED) >= Status.FAULT:
                return False
            for depth, choice in enumerate(task.path):
                self.arrive(depth)
                allowed = self.untried(depth)
                if not self.offer(task, depth, allowed, [choice]):
                    raise disagreement(task.path[:depth], choice)
                if self.halted or self.run(1, UNLIMITED) >= Status.FAULT:
                    return False
                if self.control.depth <= depth:  # It was tested only now.
                    raise disagreement(task.path[:depth], choice)
                later = allowed[[*map(self.key, allowed)].index(self.key(choice)) + 1 :]
                self.offer(task, depth, later, task.pending.get(depth))
            self.arrive(bottom := len(task.path))
            self.offer(task, bottom, self.untried(bottom), task.pending.get(bottom))
        except Mismatch as error:
            outcome.mismatch = str(error)
            return False
        return True

    def arrive(self, depth: int) -> None:
        """A replay has reached this depth."""

    def offer(
        self, task: Task, depth: int, allowed: list[Choice], wanted: list[Choice] | None
    ) -> int:
        """Narrow a frame that offers `allowed` to the run that is wanted, and count that."""
        keys = [*map(self.key, allowed)] if wanted else []
        run = [*filter(set(keys).__contains__, map(self.key, wanted or ()))]
        if run and self.build.program.types.shuffled:
            self.bring_forward(depth, allowed, keys, run)
        first = keys.index(run[0]) if run else 0
        if wanted and keys[first : first + len(run)] != run:
            raise disagreement(task.path[:depth], wanted[0])
        self.take(depth, first)
        self.frames.cells[depth * self.frame_cells + LEFT] = len(run)
        return len(run)

    def bring_forward(self, depth: int, allowed: list[Choice], keys: Any, run: list[Any]) -> None:
        """Put a run first among a frame's choices, which came from a set in the heap's order."""
        ranks, size = {key: at for at, key in enumerate(run)}, 8 * self.choice_cells
        order = sorted(range(len(keys)), key=lambda at: ranks.get(keys[at], len(run)))
        cursor = self.frames.cells[depth * self.frame_cells + NODE + self.node_cells]
        top = cursor * self.code.format.bits // 8  # from which they are stacked downward
        stored = [self.heap.bytes[top - (at + 1) * size : top - at * size] for at in order]
        self.heap.bytes[top - len(order) * size : top] = b"".join(stored[::-1])
        allowed[:], keys[:] = [allowed[at] for at in order], [keys[at] for at in order]

    def take(self, depth: int, count: int) -> list[Choice]:
        """Move a frame's cursor on, and return the choices that it passes."""
        control, choices = self.control, []
        bottom, control.depth = control.depth, depth
        for done in range(0, count, READ):
            self.read_out(size := min(READ, count - done))
            choices += self.read(self.found.cells[: size * self.choice_cells])
        control.depth = bottom
        return choices

    def read_out(self, count: int) -> None:
        """Move the current frame's next choices, from 1 to READ of them, to `found`."""
        self.control.to_read = count
        self.call()

    def node_at(self, depth: int) -> list[int]:
        """The words of a frame's state."""
        first = depth * self.frame_cells + NODE
        return self.code.format.unpack(self.frames.cells[first : first + self.node_cells])

    def untried(self, depth: int) -> list[Choice]:
        """A frame's choices that are left, without moving its cursor."""
        frame = slice(8 * depth * self.frame_cells, 8 * (depth + 1) * self.frame_cells)
        before = self.frames.bytes[frame].tobytes()
        choices = self.take(depth, self.frames.cells[depth * self.frame_cells + LEFT])
        self.frames.bytes[frame] = before
        return choices

    def read(self, cells: memoryview) -> list[Choice]:
        """The choices in a stretch of cells."""
        format = self.code.format
        words = format.unpack(cells)
        if self.choice_shape is Kind.INT:
            return words
        stream, decode = iter(words), self.build.image.decode
        count = cells.nbytes // (8 * self.choice_cells)
        return [decode(stream, self.choice_shape, self.heap.cells, format) for _ in range(count)]

    def collect(self, outcome: Outcome, control: Any, bins: Bins | None) -> None:
        """Add up what a kernel reports."""
        outcome.nodes += control.nodes
        outcome.tests += control.tests
        outcome.count += bins.total() if bins else control.low + (control.high << LOW_BITS)

    def advance(self, nodes: int, orders: Orders, outcome: Outcome) -> bool:
        """Call the kernel once, and read what it has found."""
        control, program, before = self.control, self.build.program, outcome.count
        keep = orders.keep and orders.keep - self.held(outcome)
        if orders.picks:
            keep = min(max(orders.picks) + 1 - before, FOUND_CELLS)
        writes = bool(program.writing) and self.unwritten <= PATIENCE
        keep = min(keep, 1) if self.fleeting and not writes else keep
        status = self.run(nodes, orders.max_depth, keep, floor=self.floor)
        self.collect(outcome, control, self.bins)
        if control.used and writes:
            ends = [0, *self.ends.cells[: -(-control.kept // PIECE)]]
            outcome.pieces += [self.found.memory[start:end] for start, end in pairwise(ends)]
        elif control.used:
            self.read_copied(before, orders, outcome)
        if control.unwritten:  # It ends the slice, since paths come after solutions.
            outcome.paths.append(tuple(self.path(control.depth)))
            self.unwritten += 1
        if status == Status.TOO_DEEP and self.depth_room >= orders.max_depth:
            if program.in_turn:  # The choices that are left may all be refused.
                self.build.fallback_reason = "it has come to max_depth"
            else:
                outcome.too_deep = orders.max_depth
        is_full = 0 < orders.keep <= self.held(outcome)
        is_full |= sum(map(len, outcome.pieces)) > MAX_WRITTEN
        return status == Status.PAUSED and not (is_full or control.unwritten)

    def held(self, outcome: Outcome) -> int:
        """How many solutions it will have. A listing has all that it has counted."""
        return outcome.count if self.build.program.listing else len(outcome.paths)

    def read_copied(self, first_rank: int, orders: Orders, outcome: Outcome) -> None:
        """Decode the paths that are wanted, of those that the kernel has copied."""
        cells, paths, end, picks = self.found.cells, [], 0, orders.picks
        for rank in range(first_rank, first_rank + self.control.kept):
            start, end = end + 1, end + 1 + cells[end] * self.choice_cells
            if not picks or rank in picks:
                paths.append(cells[start:end])
        if orders.incumbent:
            field = self.build.field("incumbent", self.code.format)
            assert field
            paths, outcome.paths = paths[-1:], []
            if all(map(is_portable, parts(field.shape))):  # or a word does not tell 7 from 7.0
                outcome.cost = field.decode(self.heap.bytes[field.place])
        outcome.paths += [tuple(self.read(path)) for path in paths]

    def path(self, length: int) -> list[Choice]:
        ends = [(depth + 1) * self.frame_cells for depth in range(length)]
        return [self.read(self.frames.cells[end - self.choice_cells : end])[0] for end in ends]

    def rest(self, outcome: Outcome) -> Task | None:
        """Read the untried choices out of the frames, as a task."""
        if self.unloaded:
            return self.unloaded
        bottom, retry = self.control.depth, self.control.retry
        path = self.path(bottom + retry)
        pending = {}
        for depth in range(bottom + 1):
            again = [path.pop()] if retry and depth == bottom else []
            if again or self.frames.cells[depth * self.frame_cells + LEFT]:
                pending[depth] = again + self.untried(depth)
                outcome.tests -= len(pending[depth])  # whoever takes them tests them again
        rest = Task(path, pending) if pending or self.status >= Status.FAULT else None
        self.handed = rest if self.status == Status.PAUSED and not self.halted else None
        self.searched += outcome.nodes if self.handed else 0
        return rest
