"""The puzzle as users give it: a drawing, an array, a file, or a maze to carve."""

from __future__ import annotations

from pathlib import Path as FilePath
from typing import Any, get_args

from clew.formats.files import File
from clew.formats.mazes import reading
from clew.formats.mazes.plan import Plan
from clew.formats.mazes.sketch import Sketch
from clew.problem import Method, Portfolio
from clew.puzzles.maze.backtracking import Plain
from clew.puzzles.maze.drawing import to_text
from clew.puzzles.maze.lengths import ShortPaths
from clew.puzzles.maze.methods import TABLE
from clew.puzzles.maze.route import Style
from clew.results import InputError
from clew.scene import Cell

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


class Maze(Plain, Portfolio):
    """Go from the start to a finish, never entering a cell twice. A solution is a `Route`.

    `maze` is a drawing, or rows of values that are true for floor. With the `style` "cells" a
    picture has no text, and with "turns" a solution is also just its `Route.turns`.

    >>> import clew
    >>> clew.count(Maze()), clew.best(Maze()).cost
    (2, 11)
    >>> print(clew.solve(Maze([[1, 1, 0], [0, 1, 1]])))
    0,0 0,1 1,1 1,2
    """

    checkpoint_version = 1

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
        self.enter(plan_of(maze, start, finish), style)

    def methods(self) -> list[Method]:
        return TABLE

    def up_to_cost(self, max_cost: Any) -> ShortPaths:
        return ShortPaths(self, max_cost)

    @classmethod
    def read(cls, file: File, *, scenario: int | None = None, **options: Any) -> Maze:
        """From a drawing, an image, or a Moving AI map or scenario."""
        return cls(reading.read(file, scenario), **options)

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
        """Write a drawing that `read` reads back."""
        if self.plan.start in self.plan.finishes:
            raise InputError("a drawing cannot show a start that is also a finish")
        try:
            FilePath(file).write_text(str(self), encoding="utf-8")
        except OSError as error:
            raise InputError(f"{file}: {error.strerror}") from None


def plan_of(maze: Any, start: Cell | None, finish: Cell | None) -> Plan:
    """From a drawing, an array, or what a reader has made."""
    if isinstance(maze, str) and "\n" not in maze and maze.strip("SAEBGF#@.- "):
        raise InputError(f"{maze!r} is not a drawing: for a file, use Maze.read")
    if isinstance(maze, str):
        maze = reading.from_text("the drawing", maze)
    elif not isinstance(maze, Sketch):
        maze = reading.from_array(maze)
    plan: Plan = maze.plan(start, finish)
    return plan
