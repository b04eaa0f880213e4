"""Where a maze's walls are, and the routes through it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise, starmap
from typing import overload

from clew.problem import Shared
from clew.results import InputError
from clew.scene import Cell

MAX_SQUARES = 150_000_000
NORTH, EAST, SOUTH, WEST = WAYS = range(4)
COMPASS = "north", "east", "south", "west"
MOVES = (-1, 0), (0, 1), (1, 0), (0, -1)
DOWN, ACROSS = ([move[axis] for move in MOVES] for axis in (0, 1))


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
        return [square + self.scale * step for step in self.steps if self.floor[square + step]]

    def neighbors(self, cell: Cell) -> list[Cell]:
        return [self.cell(square) for square in self.onward(self.square(cell))]

    def is_finish(self, cell: Cell) -> bool:
        return self.square(cell) in self.finishes

    def route(self, ways: Iterable[int]) -> Route:
        return Route(self.cell(self.start), bytes(ways))

    def ways(self, squares: Iterable[int]) -> bytes:
        """The moves from each of some squares to the next."""
        way = {self.scale * step: way for way, step in enumerate(self.steps)}
        return bytes([way[there - here] for here, there in pairwise(squares)])


class Route(Sequence[Cell]):
    """The cells of a path, from the start to a finish, both included.

    >>> route = Route((0, 0), bytes([EAST, EAST, SOUTH]))
    >>> list(route), route.moves, route.turns
    ([(0, 0), (0, 1), (0, 2), (1, 2)], 3, 'east SSR')
    """

    def __init__(self, start: Cell, ways: bytes) -> None:
        self.start, self.ways, self.moves = start, ways, len(ways)

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(self)

    def __iter__(self) -> Iterator[Cell]:
        rows = accumulate(map(DOWN.__getitem__, self.ways), initial=self.start[0])
        columns = accumulate(map(ACROSS.__getitem__, self.ways), initial=self.start[1])
        return zip(rows, columns, strict=True)

    @property
    def turns(self) -> str:
        """The way to face, then each move: Straight on, or after turning Left, Right or Back."""
        pairs = pairwise(self.ways[:1] + self.ways)
        letters = "".join(["SRBL"[way - heading] for heading, way in pairs])
        return f"{COMPASS[self.ways[0]]} {letters}" if self.ways else ""

    @overload
    def __getitem__(self, index: int) -> Cell: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Cell]: ...
    def __getitem__(self, index: int | slice) -> Cell | Sequence[Cell]:
        return self.cells[index]

    def __len__(self) -> int:
        return self.moves + 1

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Route):
            return NotImplemented
        return (self.start, self.ways) == (other.start, other.ways)

    def __hash__(self) -> int:
        return hash((self.start, self.ways))

    def __str__(self) -> str:
        return " ".join(starmap(cell_name, self))

    def __repr__(self) -> str:
        return f"<Route of {self.moves} moves from {self.start} to {self[-1]}>"

    def tolist(self) -> list[Cell]:
        return list(self)


@lru_cache(1 << 16)  # a list prints the same cells over and over
def cell_name(row: int, column: int) -> str:
    return f"{row},{column}"


def check_size(name: object, height: int, width: int) -> None:
    if (height + 2) * (width + 2) > MAX_SQUARES:
        raise InputError(
            f"{name} is {height:,}x{width:,}, over the limit of {MAX_SQUARES:,} squares"
        )
