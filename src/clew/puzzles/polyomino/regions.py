"""Dancing links that never wall off a region of the wrong area.

On a large board the search may otherwise do that early, and find out only after it has tiled the
rest in every way.
"""

from collections.abc import Iterator
from math import gcd

from clew import Trusted
from clew.formats.polyominoes import beside
from clew.models.cover.links import Links, Position
from clew.models.formulation import table
from clew.models.graph import components
from clew.puzzles.polyomino.tiling import Tiling
from clew.scene import Cell


def unit_of_area(tiling: Tiling) -> int:
    """What the area of any region that can be tiled is a multiple of."""
    pieces = tiling.pieces.values()
    is_whole = all(len([*components(touching([*piece]))]) == 1 for piece in pieces)
    return gcd(*map(len, pieces)) if is_whole else 1


def touching(cells: list[Cell]) -> list[list[int]]:
    """For each cell, the places in the list of those beside it."""
    place = {cell: at for at, cell in enumerate(cells)}
    return [[place[other] for other in beside(*cell) if other in place] for cell in cells]


class Regions(Links, Trusted):
    """For pieces that repeat, so that the items are just the cells."""

    def __init__(self, tiling: Tiling) -> None:
        super().__init__(tiling)
        self.unit = unit_of_area(tiling)
        sides = enumerate(touching([*tiling.incidence.items]))
        self.beside = table(other for cell, near in sides for other in (near + [cell] * 4)[:4])
        self.is_dry, self.wet = table(room=len(tiling.board)), table(room=len(tiling.board))

    def choices(self, position: Position) -> Iterator[int]:
        if position[2]:
            yield from super().choices(position)

    def extend(self, position: Position, choice: int) -> Position:
        """A position that claims to have no cells is a dead end."""
        item, height, cells, options = super().extend(position, choice)
        return item, height, cells if self.areas_fit(cells) else 0, options

    def areas_fit(self, cells: int) -> bool:
        """Flood each region of empty cells, and check its size."""
        is_dry, wet = self.is_dry, self.wet
        for cell in range(cells):
            is_dry[cell] = self.room[cell]
        for first in range(cells):
            if is_dry[first]:
                is_dry[first], wet[0], area, done = 0, first, 1, 0
                while done < area:
                    for side in range(4):
                        if is_dry[cell := self.beside[4 * wet[done] + side]]:
                            is_dry[cell], wet[area], area = 0, cell, area + 1
                    done += 1
                if area % self.unit:
                    return False
        return True
