"""Breadth-first search a whole wave at a time, which shows what parallel work costs."""

from dataclasses import dataclass

from clew.formats.mazes.plan import EAST, NORTH, SOUTH, WEST
from clew.problem import Path, Trusted
from clew.puzzles.maze.drawing import Report, draw
from clew.puzzles.maze.route import OnPlan, Route, cell_name
from clew.scene import Cell, Color

Wave = tuple[int, ...]  # squares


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

    follows_arrows = False
    revisit = False
    runs = "interpreted"
    title = "Clones"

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
        return self.follow(ways[::-1])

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

    def state_label(self, path: Path) -> str:
        wave = path[-1] if path else [self.plan.start]
        return "at " + " ".join(cell_name(*self.plan.cell(square)) for square in wave)
