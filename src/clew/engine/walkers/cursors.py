"""Cursors look at single nodes anywhere in a tree, for a caller that picks which."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from clew.engine.abi import LEFT, Status
from clew.engine.data.outlines import is_plain
from clew.engine.task import UNLIMITED, Incumbent, Orders, Outcome, Rank, Task
from clew.engine.walkers.interpreted import Interpreter
from clew.engine.wrappers import Bounded
from clew.problem import Choice, State

if TYPE_CHECKING:
    from clew.engine.build import Build

GLANCE_SECONDS = 1e-5  # about what Python spends on a node anyway
SKIP = 1024  # choices at a time


class CursorLost(Exception):
    """A cursor cannot go on, but may get further if it begins again at the root."""


@dataclass(eq=False, slots=True)
class Node:
    """A node that a cursor has reached, and can come back to."""

    parent: Node | None
    rank: int  # its place among the allowed choices of its parent
    depth: int
    fanout: int = 0  # how many allowed choices it has
    held: Any = None  # whatever its cursor needs to go on from it


class NodeCursor(ABC):
    """Stands on one node at a time. The solutions that it meets leave the incumbent as it is."""

    replays = True  # each path in order, for hooks that change a board
    trail: list[Node]  # from the root to where the board stands

    @abstractmethod
    def root(self) -> Node: ...

    @abstractmethod
    def allowed(self, node: Node) -> list[Choice]:
        """The choices of the node that was reached last."""

    @abstractmethod
    def enter(self, parent: Node, child: Node) -> None: ...

    @abstractmethod
    def leave(self, parent: Node, child: Node) -> None: ...

    def glance(self, node: Node) -> int | None:
        """How many nodes are below the one that was reached last, if that is quick to tell."""
        return None

    def rest(self) -> None:  # noqa: B027 (optional)
        """Let the search go on for a while."""

    def child(self, parent: Node, rank: int) -> Node:
        child = Node(parent, rank, parent.depth + 1)
        if self.replays:
            self.stand(child)
        else:
            self.enter(parent, child)
        return child

    def stand(self, node: Node) -> None:
        """Retract and extend until the board stands at a node."""
        trail, ahead = self.trail, []
        while node.parent and (node.depth >= len(trail) or trail[node.depth] is not node):
            ahead.append(node)
            node = node.parent
        while trail[-1] is not node:
            self.leave(trail[-2], trail.pop())
        for node in reversed(ahead):
            if node.rank >= trail[-1].fanout:  # The path has changed since it was first played.
                raise CursorLost
            self.enter(trail[-1], node)
            trail.append(node)


class InterpretedCursor(NodeCursor):
    """Calls the hooks in Python, on the problem of a walker that does nothing else."""

    def __init__(self, walker: Interpreter, incumbent: Incumbent | None) -> None:
        self.walker, self.incumbent = walker, incumbent
        self.trail = [Node(None, 0, 0)]

    def root(self) -> Node:
        walker, root = self.walker, self.trail[0]
        weighted = walker.hooks is not walker.problem  # and weights add no nodes
        self.look(root, walker.state[0] if weighted else walker.state)
        return root

    def look(self, node: Node, state: State) -> None:
        problem = self.walker.problem
        if self.incumbent:
            self.walker.set_incumbent(self.incumbent)
        offered = [] if problem.is_solution(state) else list(problem.choices(state))
        allowed = [at for at, choice in enumerate(offered) if problem.allows(state, choice)]
        node.held, node.fanout = (state, [offered[at] for at in allowed], allowed), len(allowed)

    def allowed(self, node: Node) -> list[Choice]:
        pairs = zip(*node.held[1:], strict=True)
        return [c if self.walker.proved or is_plain(c) else Rank(at) for c, at in pairs]

    def enter(self, parent: Node, child: Node) -> None:
        state, allowed, _ = parent.held
        self.look(child, self.walker.problem.extend(state, allowed[child.rank]))

    def leave(self, parent: Node, child: Node) -> None:
        state, allowed, _ = parent.held
        self.walker.problem.retract(state, allowed[child.rank])

    def rest(self) -> None:
        self.stand(self.trail[0])


class CompiledCursor(NodeCursor):
    """Holds a node as a frame, which it hands to the depth-first kernel as the root's."""

    def __init__(self, build: Build, incumbent: Incumbent | None) -> None:
        from clew.engine.walkers.compiled import Compiled

        self.walker, self.incumbent = Compiled(build), incumbent
        self.control = self.walker.control
        self.reach = 8  # the nodes of a glance
        self.taken: dict[int, bytes] = {}  # the trail's frames, each with the choice taken from it

    def root(self) -> Node:
        """Load the kernel afresh, and list the root's choices."""
        walker, self.trail = self.walker, [root := Node(None, 0, 0)]
        if self.incumbent and not walker.widen_for(self.incumbent.cost):
            raise CursorLost
        walker.load(Task([], {}), Orders(incumbent=self.incumbent), Outcome(walker.name))
        self.incumbent_bytes = [
            (field.place, walker.heap.bytes[field.place].tobytes())
            for name in (Bounded.fields(self.incumbent) if self.incumbent else ())
            if (field := walker.build.field(name, walker.code.format))
        ]
        allocates = walker.code.module.layout.allocates
        self.size, self.replays = walker.frame_cells, bool(walker.writes or allocates)
        self.control.depth = -1  # to list its choices again, which `load` has narrowed to none
        self.run(0)
        self.look(root, 0)
        return root

    def run(self, nodes: int) -> int:
        return self.check(self.walker.run(nodes, UNLIMITED))

    def check(self, status: int) -> int:
        """Raise if the kernel faulted, and undo any change to the incumbent."""
        walker = self.walker
        if status >= Status.FAULT:
            walker.faults = 0  # so that it never gives up on the build
            walker.recover(Outcome(walker.name))
            raise CursorLost
        for place, data in self.incumbent_bytes:
            walker.heap.bytes[place] = data
        return status

    def look(self, node: Node, depth: int) -> None:
        cells = self.walker.frames.cells[depth * self.size : (depth + 1) * self.size]
        node.held, node.fanout = cells.tobytes(), cells[LEFT]

    def place(self, frame: bytes) -> None:
        self.walker.frames.bytes[: len(frame)], self.control.depth = frame, 0

    def allowed(self, node: Node) -> list[Choice]:
        self.place(node.held)
        return self.walker.take(0, node.fanout)

    def enter(self, parent: Node, child: Node) -> None:
        self.place(parent.held)
        for passed in range(0, child.rank, SKIP):
            self.walker.read_out(min(child.rank - passed, SKIP))
        self.run(1)
        self.look(child, 1)
        if self.replays:
            self.taken[parent.depth] = self.walker.frames.bytes[: 8 * self.size].tobytes()

    def leave(self, parent: Node, child: Node) -> None:
        self.place(self.taken[parent.depth])
        self.back_out(1)

    def back_out(self, depth: int) -> None:
        self.check(self.walker.back_out(depth))

    def glance(self, node: Node) -> int | None:
        began = time.perf_counter()
        self.place(node.held)
        if self.run(self.reach) == Status.DONE:
            return self.control.nodes
        if time.perf_counter() - began < GLANCE_SECONDS:
            self.reach = min(2 * self.reach, 1 << 14)
        if self.replays:
            self.back_out(self.control.depth)
        return None
