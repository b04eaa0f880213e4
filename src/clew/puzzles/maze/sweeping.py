"""The shortest path through a large maze, by a loop that works on the plan's own bytes.

It finds the same path as `Marking` does breadth first. But it is compiled once for all mazes, and
spares the engine a table with millions of squares.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from clew.problem import Path, Shared, Trusted
from clew.puzzles.maze.plan import Plan, Route
from clew.puzzles.maze.walking import OnPlan

if TYPE_CHECKING:
    from clew.engine.native import Kernel

STRETCH = 1 << 19  # cells between looks at the clock
NEW, FINISH, WAY = 1, 2, 4  # in a square's byte. WAY times 1 to 4 says how it was entered
WIDTH, SCALE, HEAD, TAIL, MOVES = range(5)  # the kernel's orders
GOING, ARRIVED, SEALED = range(3)


class Sweeping(OnPlan, Trusted):
    """A choice is to flood one more stretch of cells, and the state counts those."""

    revisit = False
    runs = "threaded"

    def __init__(self, maze: OnPlan) -> None:
        super().__init__(maze)
        self.water = Water(self.plan)

    def start(self) -> int:
        return 0

    def choices(self, stretches: int) -> range:
        return range(self.water.after(stretches) == GOING)

    def extend(self, stretches: int, choice: int) -> int:
        return stretches + 1

    def is_solution(self, stretches: int) -> bool:
        return self.water.after(stretches) == ARRIVED

    def cost(self, stretches: int) -> int:
        return len(self.water.ways)

    def route(self, path: Path) -> Route:
        return self.plan.route(self.water.ways if self.is_solution(len(path)) else b"")


class Water(Shared):
    """One flood, which all copies of a problem share, since it only ever goes one way."""

    def __init__(self, plan: Plan) -> None:
        from clew.engine.native import Array

        size = len(plan.floor)
        self.orders = Array.of([plan.width, plan.scale, 0, 1, 0])
        self.squares, self.queue = Array(size // 8, dense=True), Array(size, dense=True)
        self.squares.bytes[:size] = plan.floor
        self.squares.bytes[plan.start], self.queue.cells[0] = WAY, plan.start
        for square in plan.finishes:
            self.squares.bytes[square] = FINISH | (WAY if square == plan.start else NEW)
        self.history, self.ways = [GOING], b""

    def after(self, stretches: int) -> int:
        while stretches >= len(self.history):
            self.history.append(kernel()(self.orders, self.squares, self.queue))
            self.ways = self.queue.bytes[8 : 8 + self.orders.cells[MOVES]].tobytes()[::-1]
        return self.history[stretches]


@functools.cache
def kernel() -> Kernel:
    from clew.compiler.image import Format
    from clew.engine.native import Kernel
    from clew.engine.translation.module import Module

    return Kernel(f"{__name__}:source", Module([], Format(64), set(), []))


def source() -> Callable[..., int]:
    """The kernel, in a function so that a cached one needs no Numba."""
    from clew.engine.kernels.cells import as_bytes

    def flood(orders: Any, cells: Any, queue: Any) -> int:
        """On arrival, the ways back from the finish overwrite the queue after its first cell."""
        squares, scale, width = as_bytes(cells), orders[SCALE], orders[WIDTH]
        head, tail, steps = orders[HEAD], orders[TAIL], (-width, 1, width, -1)
        stop = head + STRETCH
        while head < min(tail, stop):
            here, head = queue[head], head + 1
            if squares[here] & FINISH:
                ways, moves = as_bytes(queue), 0
                while here != queue[0]:
                    way = squares[here] // WAY - 1
                    ways[8 + moves] = way
                    here, moves = here - scale * steps[way], moves + 1
                orders[MOVES] = moves
                return ARRIVED
            for way in range(4):  # with no branch, since a maze cannot be predicted
                there = here + scale * steps[way]
                new = squares[there] & squares[here + steps[way]] & NEW
                squares[there] += new * (WAY * (way + 1) - NEW)
                queue[tail], tail = there, tail + new
        orders[HEAD], orders[TAIL] = head, tail
        return GOING if head < tail else SEALED

    return flood
