"""What a solution is, and how every formulation presents one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise, starmap
from typing import Any, Literal, overload

from clew.formats.mazes.plan import COMPASS, MOVES, Plan
from clew.problem import Path, Problem
from clew.puzzles.maze.drawing import Report, draw
from clew.results import InputError
from clew.scene import Cell, Grid

Style = Literal["maze", "cells", "turns"]
MAX_DRAWN = 300_000  # cells
DOWN, ACROSS = ([move[axis] for move in MOVES] for axis in (0, 1))


class Route(Sequence[Cell]):
    """The cells of a path, from the start to a finish, both included.

    >>> from clew.formats.mazes.plan import EAST, SOUTH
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


class OnPlan(Problem):
    """What all formulations share. Each says which route a path of its choices takes."""

    follows_arrows = True

    def __init__(self, maze: OnPlan) -> None:
        if maze.plan.arrows and not self.follows_arrows:
            raise InputError(f"{type(self).__name__} needs a maze with no arrows")
        self.plan: Plan = maze.plan
        self.style: Style = maze.style

    def follow(self, ways: Iterable[int]) -> Route:
        """The route that makes these moves from the start."""
        return Route(self.plan.cell(self.plan.start), bytes(ways))

    def route(self, path: Path) -> Route:
        return self.follow(path)

    def solution(self, path: Path) -> Any:
        return self.route(path).turns if self.style == "turns" else self.route(path)

    def picture(self, path: Path) -> Grid | None:
        if self.plan.rows * self.plan.columns > MAX_DRAWN:
            return None
        return replace(self.scene(path), printed=self.style == "maze")

    def scene(self, path: Path) -> Report:
        """The picture, of a maze that is small enough to draw."""
        route = self.route(path)
        return draw(self.plan, [route], colors={route[-1]: "current"})
