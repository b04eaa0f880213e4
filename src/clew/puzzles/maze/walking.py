"""The paths through a maze, as Theseus found them: mark each cell, and unmark it going back."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path as FilePath
from typing import Any, Literal, get_args

from clew.formats.files import File
from clew.formats.mazes.plan import Plan, Route, cell_name
from clew.problem import Path, Problem
from clew.puzzles.maze.drawing import Report, draw, to_text
from clew.results import InputError
from clew.scene import Cell, Grid

Style = Literal["maze", "cells", "turns"]
MAX_DRAWN = 300_000  # cells
EXAMPLE = """
+-+-+-+-+-+-+
|S    |     |
+ +-+ + +-+ +
|   |     | |
+-+ +-+-+ + +
|   |     | |
+ +-+ + +-+-+
| |   |     |
+ + +-+-+ + +
|       | |E|
+-+-+-+-+-+-+
"""


class OnPlan(Problem):
    """What all formulations share. Each says which route a path of its choices takes."""

    def __init__(self, maze: OnPlan) -> None:
        self.plan: Plan = maze.plan
        self.style: Style = maze.style

    def route(self, path: Path) -> Route:
        return self.plan.route(path)

    def solution(self, path: Path) -> Any:
        return self.route(path).turns if self.style == "turns" else self.route(path)

    def picture(self, path: Path) -> Grid | None:
        if self.plan.rows * self.plan.columns > MAX_DRAWN:
            return None
        return replace(self.scene(path), printed=self.style == "maze")

    def scene(self, path: Path) -> Report:
        route = self.route(path)
        return draw(self.plan, [route], colors={route[-1]: "current"})


class Maze(OnPlan):
    """Go from the start to a finish, never entering a cell twice. A solution is a `Route`.

    `maze` is a drawing, or rows of values that are true for floor. With the `style` "cells" a
    picture has no text, and with "turns" a solution is also just its `Route.turns`.

    >>> import clew
    >>> clew.count(Maze()), clew.best(Maze()).cost
    (2, 11)
    >>> print(clew.solve(Maze([[1, 1, 0], [0, 1, 1]])))
    0,0 0,1 1,1 1,2
    """

    def __init__(
        self,
        maze: Any = EXAMPLE,
        *,
        start: Cell | None = None,
        finish: Cell | None = None,
        style: Style = "maze",
    ) -> None:
        if style not in get_args(Style):
            raise InputError(
                f"the style must be one of {', '.join(get_args(Style))}, not {style!r}"
            )
        self.plan, self.style = plan_of(maze, start, finish), style

    def start(self) -> Cell:
        cell = self.plan.cell(self.plan.start)
        self.marked = {cell}
        return cell

    def choices(self, cell: Cell) -> list[Cell]:
        return self.plan.neighbors(cell)

    def allows(self, cell: Cell, neighbor: Cell) -> bool:
        return neighbor not in self.marked

    def extend(self, cell: Cell, neighbor: Cell) -> Cell:
        self.marked.add(neighbor)
        return neighbor

    def retract(self, cell: Cell, neighbor: Cell) -> None:
        self.marked.remove(neighbor)

    def is_solution(self, cell: Cell) -> bool:
        return self.plan.is_finish(cell)

    def route(self, path: Path) -> Route:
        return self.plan.route(self.plan.ways([self.plan.start, *map(self.plan.square, path)]))

    def label(self, path: Path) -> str:
        return cell_name(*path[-1])

    def for_verb(self, verb: str) -> Problem:
        from clew.puzzles.maze import corridors, counting, marking

        if verb in ("solve", "best"):
            return marking.Marking(self)
        return corridors.LookAhead(self) if verb == "solutions" else counting.Frontier(self)

    def for_view(self, goal: str | None) -> Problem:
        return self.for_verb("solve") if goal in ("first", "best") else self

    def ladder(self) -> dict[str, Problem]:
        from clew.puzzles.maze import corridors, counting, wandering

        return {
            "any walk": wandering.Wandering(self),
            "mark the path": wandering.Plain(self),
            "fill dead ends": corridors.Corridors(self),
            "look ahead": corridors.LookAhead(self),
            "merge frontiers": counting.Frontier(self),
        }

    @classmethod
    def read(cls, file: File, *, scenario: int | None = None, **options: Any) -> Maze:
        """From a drawing, an image, or a Moving AI map or scenario."""
        from clew.formats.mazes.reading import read

        return cls(read(file, scenario), **options)

    @classmethod
    def generate(
        cls, rows: int, columns: int, *, seed: int | None = None, loops: int = 0, **options: Any
    ) -> Maze:
        """A random maze with one path, until `loops` more walls are knocked down."""
        from clew.puzzles.maze.carving import carve

        return cls(carve(rows, columns, seed, loops), **options)

    def __str__(self) -> str:
        return to_text(self.plan)

    def save(self, file: File) -> None:
        if self.plan.start in self.plan.finishes:
            raise InputError("a drawing cannot show a start that is also a finish")
        try:
            FilePath(file).write_text(str(self), encoding="utf-8")
        except OSError as error:
            raise InputError(f"{file}: {error.strerror}") from None


def plan_of(maze: Any, start: Cell | None, finish: Cell | None) -> Plan:
    from clew.formats.mazes import reading, sketch

    if isinstance(maze, str) and "\n" not in maze and maze.strip("SAEBGF#@.- "):
        raise InputError(f"{maze!r} is not a drawing: for a file, use Maze.read")
    if isinstance(maze, str):
        maze = reading.from_text("the drawing", maze)
    elif not isinstance(maze, sketch.Sketch):
        maze = reading.from_array(maze)
    plan: Plan = maze.plan(start, finish)
    return plan
