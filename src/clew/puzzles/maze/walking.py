"""The puzzle as users give it: a drawing, an array, a file, or a maze to carve."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path as FilePath
from typing import Any, get_args

from clew.engine.variants import check_max_cost
from clew.formats.files import File
from clew.formats.mazes import arrays, reading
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

    `maze` is a drawing, its lines, or rows of numbers with 0 for wall. `wall` and `floor` name
    other characters for those, or `wall` another number. With the `style` "cells" a picture has no
    text, and with "turns" a solution is also just its `Route.turns`.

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
        wall: Any = None,
        floor: str = "",
        style: Style = "maze",
    ) -> None:
        if style not in get_args(Style):
            raise InputError(
                f"the style must be one of {', '.join(get_args(Style))}, not {style!r}"
            )
        ends = [end for end in (start, finish) if end is not None]
        self.enter(sketch_of(maze, wall, floor, ends).plan(start, finish), style)

    def methods(self) -> list[Method]:
        return TABLE

    def up_to_cost(self, max_cost: Any) -> ShortPaths:
        check_max_cost(max_cost, 0)
        return ShortPaths(self, max_cost)

    @classmethod
    def read(
        cls,
        file: File,
        *,
        scenario: int | None = None,
        wall: str = "",
        floor: str = "",
        **options: Any,
    ) -> Maze:
        """From a drawing, an image, or a Moving AI map or scenario."""
        return cls(reading.read(file, scenario, str(wall), str(floor)), **options)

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


def sketch_of(maze: Any, wall: Any, floor: str, ends: list[Cell]) -> Sketch:
    """From a drawing, its lines, an array, or what a reader has made."""
    if isinstance(maze, Sketch):
        return maze
    walls = "" if wall is None else str(wall)
    if isinstance(maze, str):
        if "\n" not in maze and maze.strip(f"SAEBGF#@.- <>{walls}{floor}"):
            raise InputError(f"{maze!r} is not a drawing: for a file, use Maze.read")
        return reading.from_text("the drawing", maze, walls, floor)
    if isinstance(maze, Iterable) and not hasattr(maze, "shape"):
        maze = list(maze)
    try:
        text = "\n".join("".join(row).rstrip("\r\n") for row in maze)
    except TypeError:  # since it has numbers
        if floor:
            raise InputError("floor= names characters: for numbers, give wall=") from None
        return arrays.from_array(maze, wall, ends)
    if not text.strip():
        return arrays.from_array(maze, wall, ends)  # which says what a maze is
    return reading.from_text("the drawing", text, walls, floor)
