"""Two ways through a maze that do not backtrack, as problems whose steps can be watched."""

from copy import copy
from dataclasses import dataclass

from clew.formats.mazes.plan import COMPASS, EAST, NORTH, SOUTH, WAYS, WEST, Plan, Route
from clew.problem import Path, Problem, Trusted
from clew.puzzles.maze.drawing import Report, draw
from clew.puzzles.maze.walking import OnPlan
from clew.results import Incomplete, InputError, Stats
from clew.scene import Cell, Color

Wave = tuple[int, ...]  # squares
TRIES = [[(heading + turn) % 4 for turn in (1, 0, 3, 2)] for heading in WAYS]  # right first


def follow_wall(plan: Plan) -> tuple[bytes, int]:
    """The moves, up to a finish or until they would repeat, and the square where they end."""
    floor, steps, scale, finishes = plan.floor, plan.steps, plan.scale, plan.finishes
    here, ways = plan.start, bytearray()
    while here not in finishes and len(plan.onward(here)) == 4:
        here += scale * steps[NORTH]
        ways.append(NORTH)
    anchor, approach = here, len(ways)
    if here not in finishes and plan.onward(here):
        way = next(way for way in WAYS if not floor[here + steps[way]]) - 1  # a wall on the right
        while here not in finishes:
            for way in TRIES[way]:  # noqa: B020 (the way that is open is the next heading)
                if floor[here + steps[way]]:
                    break
            if here == anchor and len(ways) > approach and way == ways[approach]:
                break
            here += scale * steps[way]
            ways.append(way)
    return bytes(ways), here


class RightHand(OnPlan, Trusted):
    """Keep your right hand on a wall, after going north to find one if need be.

    The route includes its detours. Where it would circle forever, `solve` raises `Incomplete`,
    since there may still be a path. A state is the number of moves made, and a choice is the next
    `stride` of them.

    >>> import clew
    >>> from clew.puzzles import Maze
    >>> clew.solve(RightHand(Maze())).moves
    21
    """

    runs = "interpreted"

    def __init__(self, maze: OnPlan) -> None:
        super().__init__(maze)
        self.ways, self.end = follow_wall(self.plan)
        self.stride, self.complains = 1, False

    def start(self) -> int:
        return 0

    def choices(self, moves: int) -> list[bytes]:
        if moves < len(self.ways):
            return [self.ways[moves : moves + self.stride]]
        if self.complains and moves:
            row, column = self.plan.cell(self.end)
            message = (
                f"the right-hand rule circles forever: after {moves} moves it is back at "
                f"{row},{column}, about to go the same way again"
            )
            raise Incomplete(message, "method", None, Stats(nodes=moves + 1))
        return []

    def extend(self, moves: int, ways: bytes) -> int:
        return moves + len(ways)

    def is_solution(self, moves: int) -> bool:
        return moves == len(self.ways) and self.end in self.plan.finishes

    def route(self, path: Path) -> Route:
        return self.plan.route(b"".join(path))

    def scene(self, path: Path) -> Report:
        route = self.route(path)
        going = path and not self.plan.is_finish(route[-1])
        arrow = {route[-1]: "^>v<"[route.ways[-1]]} if going else {}
        note = f"{route.moves} moves, through {len(set(route))} cells"
        return draw(self.plan, [route], arrow, {route[-1]: "current"}, note)

    def label(self, path: Path) -> str:
        return COMPASS[path[-1][-1]]

    def for_verb(self, verb: str) -> Problem:
        only("the right-hand rule", verb, "solve")
        walk = copy(self)
        walk.stride, walk.complains = len(self.ways), True
        return walk

    def for_view(self, goal: str | None) -> Problem:
        only("the right-hand rule", "best" if goal == "best" else "solve", "solve")
        walk = copy(self)
        walk.complains = True
        return walk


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


class Clones(OnPlan, Trusted):
    """Send a clone down every branch at once. A choice is the next wave: all that they reach.

    >>> import clew
    >>> from clew.puzzles import Maze
    >>> print(clew.solve(Clones(Maze())).summary())
    11 steps, for 29 moves of work by up to 5 clones
    """

    revisit = False
    runs = "interpreted"

    def start(self) -> tuple[Wave, Wave]:
        return (), (self.plan.start,)

    def choices(self, state: tuple[Wave, Wave]) -> list[Wave]:
        # Cells alternate like a chessboard's, so a marked neighbor can only be in the last wave.
        (last, wave), floor, scale = state, self.plan.floor, self.plan.scale
        reached = {s + scale * step for step in self.plan.steps for s in wave if floor[s + step]}
        reached.difference_update(last)
        return [tuple(sorted(reached))] if reached else []

    def extend(self, state: tuple[Wave, Wave], wave: Wave) -> tuple[Wave, Wave]:
        return state[1], wave

    def is_solution(self, state: tuple[Wave, Wave]) -> bool:
        return not self.plan.finishes.isdisjoint(state[1])

    def route(self, path: Path) -> Route:
        """Count down from the finish, to the first neighbor in reading order."""
        plan, waves = self.plan, [(self.plan.start,), *path]
        here, ways = min(plan.finishes.intersection(waves.pop())), []
        steps = [(way, plan.steps[way]) for way in (SOUTH, EAST, WEST, NORTH)]
        for wave in reversed(waves):
            for way, step in steps:
                if plan.floor[here - step] and here - plan.scale * step in wave:
                    here -= plan.scale * step
                    ways.append(way)
                    break
        return plan.route(ways[::-1])

    def solution(self, path: Path) -> Flood:
        sizes = [*map(len, path)]
        return Flood(super().solution(path), len(path), sum(sizes), max(sizes, default=1))

    def scene(self, path: Path) -> Report:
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
