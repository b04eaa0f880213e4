"""Two ways through a maze that do not backtrack, as problems whose steps can be watched."""

from dataclasses import dataclass

from clew.problem import Path, Problem
from clew.puzzles.maze.drawing import Report, draw
from clew.puzzles.maze.marking import Marking
from clew.puzzles.maze.plan import COMPASS, NORTH, WAYS, Route
from clew.puzzles.maze.walking import OnPlan
from clew.results import Incomplete, InputError, Stats
from clew.scene import Cell, Color

Walker = tuple[int, int, int]  # a square, the way it was entered, and the moves so far
Wave = tuple[int, ...]  # squares
STUCK = -1  # the way out of a cell with four walls


class RightHand(OnPlan):
    """Keep your right hand on a wall, after going north to find one if need be.

    The route includes its detours. Where it would circle forever, `solve` raises `Incomplete`,
    since there may still be a path.

    >>> import clew
    >>> from clew.puzzles import Maze
    >>> clew.solve(RightHand(Maze())).moves
    21
    """

    revisit = False

    def __init__(self, maze: OnPlan) -> None:
        super().__init__(maze)
        plan, self.complains = self.plan, False
        self.squares = Marking(maze)
        self.anchor, self.approach = plan.start, 0  # where a wall is met, and after how many moves
        while self.anchor not in plan.finishes and len(plan.onward(self.anchor)) == 4:
            self.anchor, self.approach = plan.onward(self.anchor)[NORTH], self.approach + 1
        walls = [] if self.anchor in plan.finishes else self.walls(self.anchor)
        self.grip = (min(walls, default=0) + 3) % 4  # the heading that has that wall on the right

    def walls(self, square: int) -> list[int]:
        return [way for way in WAYS if not self.plan.floor[square + self.plan.steps[way]]]

    def start(self) -> Walker:
        return self.plan.start, NORTH, 0

    def choices(self, state: Walker) -> range:
        square, heading, moves = state
        if moves < self.approach:
            return range(NORTH, NORTH + 1)
        way = self.way(square, self.grip if moves == self.approach else heading)
        again = moves > self.approach and square == self.anchor
        if way != STUCK and not (again and way == self.way(square, self.grip)):
            return range(way, way + 1)
        if self.complains and way != STUCK:
            self.complain(moves)
        return range(0)

    def way(self, square: int, heading: int) -> int:
        """The first that is open of right, straight on, left and back."""
        doors = self.squares.doors(square)
        for turn in 1, 0, 3, 2:
            if doors >> (heading + turn) % 4 & 1:
                return (heading + turn) % 4
        return STUCK

    def extend(self, state: Walker, way: int) -> Walker:
        square, _, moves = state
        return self.squares.extend(square, 1 << way), way, moves + 1

    def is_solution(self, state: Walker) -> bool:
        return self.squares.is_solution(state[0])

    def complain(self, moves: int) -> None:
        row, column = self.plan.cell(self.anchor)
        message = (
            f"the right-hand rule circles forever: after {moves} moves it is back at "
            f"{row},{column}, about to go the same way again"
        )
        raise Incomplete(message, "method", None, Stats(nodes=moves + 1))

    def scene(self, path: Path) -> Report | None:
        route = self.route(path)
        arrow = {route[-1]: "^>v<"[path[-1]]} if path and not self.plan.is_finish(route[-1]) else {}
        note = f"{route.moves} moves, through {len(set(route))} cells"
        return draw(self.plan, [route], arrow, {route[-1]: "current"}, note)

    def label(self, path: Path) -> str:
        return COMPASS[path[-1]]

    def for_verb(self, verb: str) -> Problem:
        only("the right-hand rule", verb, "solve")
        walk = RightHand(self)
        walk.complains = True
        return walk

    def for_view(self, goal: str | None) -> Problem:
        return self.for_verb("best" if goal == "best" else "solve")


@dataclass(frozen=True)
class Flood:
    """A shortest path, the `steps` that it took in parallel, and the `work`: all clones' moves."""

    path: Route | str
    steps: int
    work: int
    clones: int  # the most at one time

    def summary(self) -> str:
        return f"{self.steps} steps, for {self.work} moves of work by up to {self.clones} clones"

    def __str__(self) -> str:
        return f"{self.path}\n{self.summary()}"


class Clones(OnPlan):
    """Send a clone down every branch at once. A choice is the next wave: all that they reach.

    >>> import clew
    >>> from clew.puzzles import Maze
    >>> print(clew.solve(Clones(Maze())).summary())
    11 steps, for 29 moves of work by up to 5 clones
    """

    revisit = False

    def start(self) -> tuple[Wave, Wave]:
        return (), (self.plan.start,)

    def choices(self, state: tuple[Wave, Wave]) -> list[Wave]:
        # Cells alternate like a chessboard's, so a marked neighbor can only be in the last wave.
        last, wave = state
        reached = {square for here in wave for square in self.plan.onward(here)}.difference(last)
        return [tuple(sorted(reached))] if reached else []

    def extend(self, state: tuple[Wave, Wave], wave: Wave) -> tuple[Wave, Wave]:
        return state[1], wave

    def is_solution(self, state: tuple[Wave, Wave]) -> bool:
        return not self.plan.finishes.isdisjoint(state[1])

    def route(self, path: Path) -> Route:
        """Count down from the finish."""
        plan, waves = self.plan, [(self.plan.start,), *path]
        squares = [min(plan.finishes.intersection(waves.pop()))]
        for wave in reversed(waves):
            near = (here for here in wave if abs(here - squares[-1]) // plan.scale in plan.steps)
            squares.append(next(here for here in near if squares[-1] in plan.onward(here)))
        return plan.route(plan.ways(squares[::-1]))

    def solution(self, path: Path) -> Flood:
        sizes = [*map(len, path)]
        return Flood(super().solution(path), len(path), sum(sizes), max(sizes, default=1))

    def scene(self, path: Path) -> Report | None:
        plan, waves = self.plan, [(self.plan.start,), *path]
        numbers = {plan.cell(s): str(step) for step, wave in enumerate(waves) for s in wave}
        colors: dict[Cell, Color] = dict.fromkeys(numbers, "visited")
        colors.update((plan.cell(square), "current") for square in waves[-1])
        if not self.is_solution(((), waves[-1])):
            grid = draw(plan, [], numbers, colors)
            if grid and path:
                grid.caption = f"Clones now: {len(waves[-1])}. Moves so far: {len(numbers) - 1}."
            return grid
        return draw(plan, [self.route(path)], numbers, colors, self.solution(path).summary())

    def label(self, path: Path) -> str:
        return f"step {len(path)}"

    def for_verb(self, verb: str) -> Problem:
        only("sending clones", verb, "solve", "best")
        return self


def only(method: str, verb: str, *verbs: str) -> None:
    if verb not in verbs:
        raise InputError(f"{method} finds one path, so it answers only {' and '.join(verbs)}")
