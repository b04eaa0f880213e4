"""How the formulations of an edge-matching puzzle show their pieces."""

from itertools import chain
from typing import NamedTuple

from clew import Grid, Problem
from clew.problem import Path
from clew.puzzles.tiles.pieces import Box
from clew.puzzles.tiles.plain import BOTTOM, LEFT, RIGHT, TOP
from clew.scene import Cell

TOPS = "↑→↓←"  # where a tile's top faces, by its turns


class Placed(NamedTuple):
    """What a solution has on one square."""

    tile: int  # its place in the list of tiles, from 0
    turns: int  # quarter turns clockwise

    def __repr__(self) -> str:
        return repr(tuple(self))


class Table(Problem):
    """A problem whose choices are the pieces of a box, laid on `cells` in turn."""

    def __init__(self, box: Box) -> None:
        self.box = box

    def placed(self, path: Path) -> dict[Cell, Placed]:
        """Identical tiles are laid in the order of the list. A pruned one may be one too many."""
        piles = [chain(tiles, tiles) for tiles in self.box.tiles_of_kind]
        return {
            cell: Placed(*self.box.turned(next(piles[self.box.kind[piece]]), piece))
            for cell, piece in sorted(zip(self.cells(), path, strict=False))
        }

    def cells(self) -> list[Cell]:
        """In the order that they are filled."""
        return [divmod(at, self.box.columns) for at in range(self.box.size)]

    def solution(self, path: Path) -> tuple[tuple[Placed, ...], ...]:
        placed, box = self.placed(path), self.box
        return tuple(tuple(placed[r, c] for c in range(box.columns)) for r in range(box.rows))

    def label(self, path: Path) -> str:
        tile, turns = self.placed(path)[self.cells()[len(path) - 1]]
        return f"{tile}{TOPS[turns]}"

    def state_label(self, path: Path) -> str:
        return " ".join(f"{tile}{TOPS[turns]}" for tile, turns in self.placed(path).values())

    def picture(self, path: Path) -> Grid:
        placed, box = self.placed(path), self.box
        labels = {cell: f"#{tile}" for cell, (tile, _) in placed.items()}
        sides = {cell: box.labels(*how) for cell, how in placed.items()}
        laid = dict(zip(self.cells(), path, strict=False))
        conflicts = [
            (neighbor, (r, c))
            for (r, c), piece in laid.items()
            for neighbor, side, facing in (((r - 1, c), TOP, BOTTOM), ((r, c - 1), LEFT, RIGHT))
            if neighbor in laid and box.shows[piece][side] != box.wants[laid[neighbor]][facing]
        ]
        grid = Grid(box.rows, box.columns, labels, sides=sides, conflicts=conflicts)
        if conflicts:
            grid.caption = "Tiles {} and {} do not match.".format(*map(labels.get, conflicts[-1]))
        elif any(box.outward[p] != box.rim[r * box.columns + c] for (r, c), p in laid.items()):
            grid.caption = "The border's edges, and only those, must face outward."
        if len(laid) == box.size:
            grid.ending = grid.caption or "This is a solution that is counted turned another way."
        return grid
