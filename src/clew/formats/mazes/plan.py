"""Where a maze's walls are."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from clew.problem import Shared
from clew.results import InputError
from clew.scene import Cell

MAX_SQUARES = 150_000_000
NORTH, EAST, SOUTH, WEST = WAYS = range(4)
COMPASS = "north", "east", "south", "west"
ARROWS = "^>v<"
MOVES = (-1, 0), (0, 1), (1, 0), (0, -1)


@dataclass(frozen=True)
class Plan(Shared):
    """A maze as a picture in squares, numbered in reading order, with a margin one square wide.

    Where walls are blocks, a cell is a square. Where they are lines, the `scale` is 2: walls
    and doors have squares of their own between the cells, and the margin has the cells outside.
    """

    floor: bytes = field(repr=False)  # 1 for each square that can be walked on
    width: int
    scale: int
    start: int
    finishes: frozenset[int]
    arrows: bytes = field(default=b"", repr=False)  # if any: for each square, 0 or 1 + its way out

    @property
    def rows(self) -> int:
        return (len(self.floor) // self.width - 2) // self.scale

    @property
    def columns(self) -> int:
        return (self.width - 2) // self.scale

    @property
    def steps(self) -> tuple[int, int, int, int]:
        """What to add to a square for the next one, each way."""
        return -self.width, 1, self.width, -1

    def square(self, cell: Cell) -> int:
        return self.scale * ((cell[0] + 1) * self.width + cell[1] + 1)

    def cell(self, square: int) -> Cell:
        row, column = divmod(square // self.scale, self.width)
        return row - 1, column - 1

    def onward(self, square: int) -> list[int]:
        """The squares of the cells that are one move away, clockwise from the north."""
        steps = (step for step in self.steps if self.floor[square + step])
        return [square + self.scale * step for step in steps if self.may_leave(square, step)]

    def may_leave(self, square: int, step: int) -> bool:
        """Whether no arrow points another way."""
        arrow = self.arrows[square] if self.arrows else 0
        return not arrow or self.steps[arrow - 1] == step

    def is_finish(self, cell: Cell) -> bool:
        return self.square(cell) in self.finishes

    def ways(self, squares: Iterable[int]) -> bytes:
        """The moves from each of some squares to the next."""
        way = {self.scale * step: way for way, step in enumerate(self.steps)}
        return bytes([way[there - here] for here, there in pairwise(squares)])


def check_size(name: object, height: int, width: int) -> None:
    """Refuse a maze that is too large to hold."""
    if (height + 2) * (width + 2) > MAX_SQUARES:
        raise InputError(
            f"{name} is {height:,}x{width:,}, over the limit of {MAX_SQUARES:,} squares"
        )
