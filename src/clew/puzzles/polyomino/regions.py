"""Dancing links that never wall off a region of the wrong area.

On a large board the search may otherwise do that early, and find out only after it has tiled the
rest in every way.
"""

from collections.abc import Iterator
from math import gcd

from clew import Trusted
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
    beside = ([(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)] for r, c in cells)
    return [[place[cell] for cell in four if cell in place] for four in beside]


class Regions(Links, Trusted):
    """For pieces that repeat, so that the items are just the cells."""

    def __init__(self, tiling: Tiling) -> None:
        super().__init__(tiling)
        self.unit = unit_of_area(tiling)
        sides = enumerate(touching([*tiling.incidence.items]))
        self.beside = table(other for cell, near in sides for other in (near + [cell] * 4)[:4])

    def choices(self, position: Position) -> Iterator[int]:
        if self.areas_fit(position[2]):
            yield from super().choices(position)

    def areas_fit(self, cells: int) -> bool:
        """Flood each region of empty cells, and check its size."""
        is_dry = [self.room[cell] > 0 for cell in range(cells)]
        for first in range(cells):
            area, wet = 0, [first]
            while wet:
                if is_dry[cell := wet.pop()]:
                    is_dry[cell], area = False, area + 1
                    for side in range(4):
                        wet.append(self.beside[4 * cell + side])
            if area % self.unit:
                return False
        return True
