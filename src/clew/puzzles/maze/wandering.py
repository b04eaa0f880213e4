"""The lowest rungs of the ladder."""

from clew.problem import Problem
from clew.puzzles.maze.walking import Maze
from clew.scene import Cell


class Plain(Maze):
    """The teaching formulation, for every verb."""

    def __init__(self, maze: Maze) -> None:
        self.plan, self.style = maze.plan, maze.style

    def for_verb(self, verb: str) -> Problem:
        return self


class Wandering(Plain):
    """Generate and test: any walk that is no longer than a path can be, checked at its end."""

    def __init__(self, maze: Maze) -> None:
        super().__init__(maze)
        plan = self.plan
        self.longest = plan.floor.count(1) if plan.scale == 1 else plan.rows * plan.columns + 1

    def start(self) -> Cell:
        self.trail = [self.plan.cell(self.plan.start)]
        return self.trail[0]

    def choices(self, cell: Cell) -> list[Cell]:
        over = len(self.trail) == self.longest or self.plan.is_finish(cell)
        return [] if over else self.plan.neighbors(cell)

    def allows(self, cell: Cell, neighbor: Cell) -> bool:
        return True

    def extend(self, cell: Cell, neighbor: Cell) -> Cell:
        self.trail.append(neighbor)
        return neighbor

    def retract(self, cell: Cell, neighbor: Cell) -> None:
        self.trail.pop()

    def is_solution(self, cell: Cell) -> bool:
        return self.plan.is_finish(cell) and len(set(self.trail)) == len(self.trail)
