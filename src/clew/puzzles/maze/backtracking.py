"""The plain formulation on any maze, and the brute force that it improves on."""

from clew.formats.mazes.plan import Plan
from clew.problem import Path, Problem
from clew.puzzles.maze.drawing import Report
from clew.puzzles.maze.plain import PlainMaze
from clew.puzzles.maze.route import OnPlan, Route, Style, cell_name
from clew.scene import Cell


class Plain(OnPlan, PlainMaze):
    """The plain formulation on a `Plan`, whose walls may also be lines between the cells."""

    def __init__(self, maze: OnPlan) -> None:
        self.enter(maze.plan, maze.style)

    def enter(self, plan: Plan, style: Style) -> None:
        """Stand at the start of a plan."""
        self.plan, self.style = plan, style
        self.entrance, self.exits = plan.cell(plan.start), set(map(plan.cell, plan.finishes))
        self.marked = {self.entrance}

    def is_open(self, cell: Cell, neighbor: Cell) -> bool:
        step = (neighbor[0] - cell[0]) * self.plan.width + neighbor[1] - cell[1]
        square = self.plan.square(cell)
        return self.plan.floor[square + step] == 1 and self.plan.may_leave(square, step)

    def length(self, state: Cell) -> int:
        """The moves made, for a tally."""
        return len(self.marked) - 1

    def route(self, path: Path) -> Route:
        return self.follow(self.plan.ways([self.plan.start, *map(self.plan.square, path)]))

    def label(self, path: Path) -> str:
        return cell_name(*path[-1])

    def scene(self, path: Path) -> Report:
        scene = super().scene(path)
        if path and (path[-1] == self.entrance or path[-1] in path[:-1]):
            scene.caption = "That cell is already on the path."
        return scene


class MarksStay(Plain):
    """For the explorer: the same moves, while the engine keeps the marks and never rubs one out."""

    revisit = False
    allows, retract, cost = Problem.allows, Problem.retract, Problem.cost  # type: ignore[assignment]

    def extend(self, cell: Cell, neighbor: Cell) -> Cell:
        return neighbor  # revisit = False: the engine marks it, and the mark stays


class Wandering(Plain):
    """Generate and test: any walk that is no longer than a path can be, checked at its end."""

    def __init__(self, maze: OnPlan) -> None:
        super().__init__(maze)
        plan = self.plan
        self.longest = plan.floor.count(1) if plan.scale == 1 else plan.rows * plan.columns + 1
        self.trail = [self.entrance]

    def choices(self, cell: Cell) -> list[Cell]:
        over = len(self.trail) == self.longest or cell in self.exits
        return [] if over else super().choices(cell)

    def allows(self, cell: Cell, neighbor: Cell) -> bool:
        return True

    def extend(self, cell: Cell, neighbor: Cell) -> Cell:
        self.trail.append(neighbor)
        return neighbor

    def retract(self, cell: Cell, neighbor: Cell) -> None:
        self.trail.pop()

    def is_solution(self, cell: Cell) -> bool:
        return cell in self.exits and len(set(self.trail)) == len(self.trail)

    def cost(self, cell: Cell) -> int:
        return len(self.trail) - 1
