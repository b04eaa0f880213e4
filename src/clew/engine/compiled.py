"""The compiled walker: runs the depth-first kernel, and hands over where that faults."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from clew.engine.abi import LOW_BITS, MAX_BUDGET, Control, Frame, Status
from clew.engine.build import Build
from clew.engine.compiler.ir import Fault
from clew.engine.compiler.shapes import is_mutable, is_portable, parts, regions
from clew.engine.compiler.values import Kind, as_row
from clew.engine.interpreted import Interpreter
from clew.engine.native import Array
from clew.engine.paths import SLOTS, PathReader
from clew.engine.presenting import detached, is_trusted, present
from clew.engine.task import UNLIMITED, Bar, Orders, Outcome, Task, Walker, disagreement
from clew.engine.wrappers import Bounded
from clew.problem import Choice, Path, defines, tuned
from clew.results import ProblemError

READ = 4096  # choices, from one call
FOUND_CELLS = 1 << 16
MAX_CELLS = 1 << 27  # of the arena
PATIENCE = 12  # faults that the interpreter had to take over, before it keeps the search


def frozen(choice: Choice) -> Hashable:
    """With its lists and records as tuples."""
    row = as_row(tuple(choice) if type(choice) is list else choice, frozen_only=False)
    return tuple(map(frozen, row.items)) if row else choice


class Compiled(Walker):
    name = "compiled"
    stride = 1000

    def __init__(self, build: Build) -> None:
        self.build = build
        self.interpreter = Interpreter(build.problem)
        self.control = Array(len(Control))
        self.variant = build.first
        self.depth_room, self.room = 1 << 10, 1 << 18
        self.choice_shape = build.program.shape("choice")
        held = regions(self.choice_shape)
        self.fleeting = any(region.allocated for region in held)  # gone when the arena is reused
        self.mutable = any(map(is_mutable, parts(self.choice_shape)))  # so not to be shared
        self.control.cells[Control.SLOTS] = 0 if self.fleeting or self.mutable else SLOTS
        self.writes = not build.program.is_pure()
        self.of_choice = getattr(build.problem.solution, "of_choice", None)
        self.by_choice = bool(self.of_choice) or not defines(build.problem, "solution")
        self.faults = 0
        self.searched = 0  # nodes of earlier outcomes, since a task was last replayed
        self.allocate()

    @cached_property
    def stand_in(self) -> Any:
        """A user's `solution` may write to the problem, so each thread calls it on its own copy."""
        program = self.build.program
        if tuned(program.problem):
            return program.stand_in(program.problem)
        self.interpreter.state  # noqa: B018 (`start` may set fields)
        return program.stand_in(self.interpreter.problem)

    def allocate(self) -> None:
        self.handed: Task | None = None  # the last `rest`, for as long as the frames hold it
        self.code = self.build.depth_first(self.variant)
        self.node_cells, cursor_cells, self.choice_cells = self.code.module.layout[:3]
        self.frame_cells = Frame.NODE + self.node_cells + cursor_cells + self.choice_cells
        self.frames = Array((self.depth_room + 2) * self.frame_cells)
        longest = (self.depth_room + READ) * (self.choice_cells + 2)  # of a path as it is written
        self.found = Array(FOUND_CELLS + self.node_cells + longest)
        self.reader = PathReader(self.choice_cells, self.item)
        self.heap = Array(len(self.code.heap) // 8 + self.room)
        self.heap.bytes[: len(self.code.heap)] = self.code.heap

    def halt(self) -> None:
        super().halt()
        self.interpreter.halt()
        self.control.cells[Control.HALT] = 1

    def work(self, task: Task | None, orders: Orders) -> Outcome:
        if orders.bar and not self.can_hold(orders.bar.cost):
            self.build.complaint = f"a cost of {orders.bar.cost!r} does not compile"
        if task is None or self.build.complaint:
            return self.interpreter.work(task, orders if task else replace(orders, nodes=1))
        self.status: int = Status.DONE
        self.orders = orders  # whose pictures and printer stay the same for the whole search
        outcome = super().work(task, orders)
        if self.status < Status.FAULT or self.halted or self.recover(outcome):
            return outcome
        # The interpreter raises what Python raises here, or gets the search past this point.
        nodes = orders.nodes - outcome.nodes
        keep = orders.keep and orders.keep - len(outcome.solutions)
        picks = orders.picks and frozenset(pick - outcome.count for pick in orders.picks)
        bar = Bar(outcome.cost, False) if orders.bar and outcome.solutions else orders.bar
        seconds = min(orders.seconds, 0.01)
        orders = replace(orders, keep=keep, nodes=nodes, seconds=seconds, picks=picks, bar=bar)
        return outcome.followed_by(self.interpreter.work(outcome.rest, orders))

    def can_hold(self, cost: Any) -> bool:
        """Whether the words, widened if need be, can take a cost that another walker found."""
        while (field := self.build.field("bar", self.code.format)) and not field.holds(cost or 0):
            if not (variant := self.build.after(Fault.WIDE, self.variant)):
                return False
            self.variant = variant
            self.allocate()
        return True

    def recover(self, outcome: Outcome) -> bool:
        """Make the words wider or the arrays larger, if that is what a fault asks for."""
        fault, line = self.code.fault(self.status)
        nodes = self.searched + outcome.nodes
        if variant := self.build.after(fault, self.variant):
            self.variant = variant
        elif fault is Fault.ROOM and nodes > 20_000:
            return True  # loading the task again empties the arena
        elif fault is Fault.ROOM and self.room < MAX_CELLS:
            self.room *= 4
        else:
            self.faults = self.faults + 1 if nodes < 100_000 else 0
            if self.faults > PATIENCE:
                self.build.complaint = f"{line} {fault.value}"
            return False
        self.allocate()
        return True

    def run(self, budget: int, limit: int, keep: int = 0, cut: int = UNLIMITED) -> int:
        control = self.control.cells
        control[Control.BUDGET] = min(budget, MAX_BUDGET)
        control[Control.DEPTH_LIMIT] = min(limit, self.depth_room)
        control[Control.KEEP], control[Control.CUT] = keep, cut
        self.status = self.code.run(
            self.control, self.heap, self.frames, self.found, self.reader.seen
        )
        return self.status

    def restart(self) -> None:
        control, format = self.control.cells, self.code.format
        if self.writes:
            self.heap.bytes[: len(self.code.heap)] = self.code.heap
        words = len(self.build.image.words)
        control[Control.ARENA_TOP] = control[Control.ARENA_FLOOR] = words
        control[Control.ARENA_END] = words + self.room * 64 // format.bits
        control[Control.FOUND_ROOM] = 8 * FOUND_CELLS
        control[Control.DEPTH], self.searched = -1, 0
        root = bytes(8 * Frame.NODE) + format.pack(self.build.image.root)
        self.frames.bytes[: len(root)] = root

    def load(self, task: Task | None, orders: Orders, outcome: Outcome) -> bool:
        assert task
        self.unloaded: Task | None = task
        handed, self.handed = self.handed, None
        if task is not handed and not self.replay(task, outcome):
            return False
        for name, value in Bounded.fields(orders.bar).items() if orders.bar else ():
            if field := self.build.field(name, self.code.format):
                self.heap.bytes[field.place] = field.encode(value)
        self.unloaded = None
        outcome.tests += sum(map(len, task.pending.values()))
        return True

    def replay(self, task: Task, outcome: Outcome) -> bool:
        """Enter the path one node at a time, narrowing each frame's choices to the task's."""
        if 2 * len(task.path) > self.depth_room:
            self.depth_room = 4 * len(task.path)
            self.allocate()
        self.restart()
        try:
            if self.run(0, UNLIMITED) >= Status.FAULT:
                return False
            for depth, choice in enumerate(task.path):
                allowed = self.untried(depth)
                if not self.offer(task, depth, allowed, [choice]):
                    raise disagreement(task.path[:depth], choice)
                if self.halted or self.run(1, UNLIMITED) >= Status.FAULT:
                    return False
                self.offer(
                    task, depth, allowed[allowed.index(choice) + 1 :], task.pending.get(depth)
                )
            bottom = len(task.path)
            self.offer(task, bottom, self.untried(bottom), task.pending.get(bottom))
        except ProblemError as error:
            outcome.error = error
            return False
        return True

    def offer(
        self, task: Task, depth: int, allowed: list[Choice], wanted: list[Choice] | None
    ) -> int:
        """Narrow a frame that offers `allowed` to the run that is wanted, and count that."""
        key = frozen if self.mutable else lambda choice: choice
        keys = [key(choice) for choice in allowed] if wanted else []
        run = [*filter(set(keys).__contains__, map(key, wanted or ()))]
        if run and self.build.program.facts.shuffled:
            self.bring_forward(depth, allowed, keys, run)
        first = keys.index(run[0]) if run else 0
        if wanted and keys[first : first + len(run)] != run:
            raise disagreement(task.path[:depth], wanted[0])
        self.take(depth, first)
        self.frames.cells[depth * self.frame_cells + Frame.LEFT] = len(run)
        return len(run)

    def bring_forward(self, depth: int, allowed: list[Choice], keys: Any, run: list[Any]) -> None:
        """Put a run first among a frame's choices, which came from a set in the heap's order."""
        ranks, size = {key: at for at, key in enumerate(run)}, 8 * self.choice_cells
        order = sorted(range(len(keys)), key=lambda at: ranks.get(keys[at], len(run)))
        cursor = self.frames.cells[depth * self.frame_cells + Frame.NODE + self.node_cells]
        top = cursor * self.code.format.bits // 8  # from which they are stacked downward
        stored = [self.heap.bytes[top - (at + 1) * size : top - at * size] for at in order]
        self.heap.bytes[top - len(order) * size : top] = b"".join(stored[::-1])
        allowed[:], keys[:] = [allowed[at] for at in order], [keys[at] for at in order]

    def take(self, depth: int, count: int) -> list[Choice]:
        """Move a frame's cursor on, and return the choices that it passes."""
        control, choices = self.control.cells, []
        bottom, control[Control.DEPTH] = control[Control.DEPTH], depth
        for done in range(0, count, READ):
            control[Control.BUDGET], control[Control.DEPTH_LIMIT] = min(READ, count - done), -1
            self.code.run(self.control, self.heap, self.frames, self.found, self.reader.seen)
            choices += self.read(self.found.cells[: control[Control.BUDGET] * self.choice_cells])
        control[Control.DEPTH] = bottom
        return choices

    def untried(self, depth: int) -> list[Choice]:
        frame = slice(8 * depth * self.frame_cells, 8 * (depth + 1) * self.frame_cells)
        before = self.frames.bytes[frame].tobytes()
        choices = self.take(depth, self.frames.cells[depth * self.frame_cells + Frame.LEFT])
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

    def collect(self, outcome: Outcome) -> None:
        control = self.control.cells
        outcome.nodes += control[Control.NODES]
        outcome.tests += control[Control.TESTS]
        outcome.count += control[Control.LOW] + (control[Control.HIGH] << LOW_BITS)

    def advance(self, nodes: int, orders: Orders, outcome: Outcome) -> bool:
        keep, before = orders.keep and orders.keep - len(outcome.solutions), outcome.count
        if orders.picks:
            keep = min(max(orders.picks) + 1 - before, FOUND_CELLS)
        status = self.run(nodes, orders.max_depth, min(keep, 1) if self.fleeting else keep)
        self.collect(outcome)
        used = self.control.cells[Control.FOUND]
        paths = self.reader.read(self.found.bytes[:used]) if used else []
        if orders.picks:
            paths = [path for rank, path in enumerate(paths, before) if rank in orders.picks]
        if paths and orders.bar:
            field = self.build.field("bar", self.code.format)
            assert field
            paths, outcome.solutions = paths[-1:], []
            if all(map(is_portable, parts(field.shape))):
                outcome.cost = field.decode(self.heap.bytes[field.place])
            else:  # A word does not tell 7 from 7.0, nor from NumPy's 7.
                self.interpreter.set_bar(None)
                self.interpreter.seek(paths[0])
                outcome.cost = self.interpreter.state[2]
        if paths and self.by_choice and not orders.pictures:
            outcome.solutions += orders.printer.joined(paths) if orders.printer else paths
        elif paths:
            outcome.solutions += self.present(paths, orders, outcome)
            if outcome.error:
                return False
        if status == Status.TOO_DEEP and self.depth_room >= orders.max_depth:
            outcome.too_deep = orders.max_depth
        return status == Status.PAUSED and not 0 < orders.keep <= len(outcome.solutions)

    def item(self, cells: memoryview) -> Any:
        """A choice, or what it adds to a solution or a line if those are made choice by choice."""
        [item] = self.read(cells)
        if not self.by_choice or self.orders.pictures:
            return item
        if self.of_choice:
            item = self.of_choice(self.build.problem, item)
        return self.orders.printer.spell(item) if self.orders.printer else item

    def present(self, paths: list[Path], orders: Orders, outcome: Outcome) -> list[Any]:
        """The solutions or their lines, up to one whose hook raises."""
        pictures, printer = orders.pictures, orders.printer
        finish = printer.lines if printer else list
        if self.stand_in is not None:
            with suppress(Exception):
                made = map(self.stand_in.solution, paths)
                if not (is_trusted(self.build.problem) or (printer and printer.is_prompt)):
                    made = map(detached, made)
                drawings = map(self.stand_in.picture, paths)
                return finish(zip(made, drawings, strict=True) if pictures else made)
            self.stand_in = None
        solutions, interpreter = [], self.interpreter
        try:
            interpreter.set_bar(None)
            for path in paths:
                interpreter.seek(path, offering=False)  # `choices` compiles, so it writes nothing
                solutions.append(present(interpreter.problem, path, pictures))
        except Exception as error:
            interpreter.fail(error, outcome)
        return finish(solutions)

    def rest(self, outcome: Outcome) -> Task | None:
        if self.unloaded or outcome.error:
            return None if outcome.error else self.unloaded
        bottom, retry = self.control.cells[Control.DEPTH], self.control.cells[Control.RETRY]
        ends = [(depth + 1) * self.frame_cells for depth in range(bottom + retry)]
        path = [self.read(self.frames.cells[end - self.choice_cells : end])[0] for end in ends]
        pending = {}
        for depth in range(bottom + 1):
            again = [path.pop()] if retry and depth == bottom else []
            if again or self.frames.cells[depth * self.frame_cells + Frame.LEFT]:
                pending[depth] = again + self.untried(depth)
                outcome.tests -= len(pending[depth])  # whoever takes them tests them again
        rest = Task(path, pending) if pending or self.status >= Status.FAULT else None
        self.handed = rest if self.status == Status.PAUSED and not self.halted else None
        self.searched += outcome.nodes if self.handed else 0
        return rest

    def close(self) -> None:
        self.interpreter.close()
