"""Edge matching that looks up the pieces for a square by the edges around it."""

import math
from collections.abc import Iterable

from clew import Trusted
from clew.puzzles.tiles.pieces import Box
from clew.puzzles.tiles.plain import BOTTOM, LEFT, RIGHT, TOP
from clew.puzzles.tiles.table import Table
from clew.scene import Cell

MAX_COLORS = 48  # in the index; any more share its shelves


class Indexed(Table, Trusted):
    """The state is the number of pieces laid, and the board changes in place."""

    def __init__(self, box: Box) -> None:
        super().__init__(box)
        self.laid, self.spare = [0] * box.size, [*box.copies]
        self.width = min(box.colors, MAX_COLORS)
        self.exact = box.colors <= MAX_COLORS
        # Squares with the same outer sides and the same neighbors laid share a part of the index.
        cells = [(r * box.columns + c, r > 0, c > 0) for r, c in self.cells()]
        zones = sorted({(box.rim[at], above, beside) for at, above, beside in cells})
        self.steps = [
            (at, zones.index((box.rim[at], above, beside)), above, beside)
            for at, above, beside in cells
        ]
        shelves: list[list[int]] = [[] for _ in range(len(zones) * self.width**2)]
        for zone, (rim, above, beside) in enumerate(zones):
            for piece in box.pieces:
                if box.outward[piece] == rim:
                    shows = box.shows[piece]
                    shelves[self.shelf(zone, above * shows[TOP], beside * shows[LEFT])].append(
                        piece
                    )
        self.shelves = shelves

    def cells(self) -> list[Cell]:
        """Squares with two neighbors come as early as they can."""
        cells = super().cells()
        if not self.box.border:
            return sorted(cells, key=max)
        return sorted(cells, key=lambda cell: cell[self.box.columns > self.box.rows])

    def shelf(self, zone: int, top: int, left: int) -> int:
        """Where the index keeps a zone's pieces with these two edges."""
        if not self.exact:
            top, left = top % MAX_COLORS, left % MAX_COLORS
        return (zone * self.width + top) * self.width + left

    def start(self) -> int:
        return 0

    def choices(self, step: int) -> Iterable[int]:
        if step == self.box.size:
            return ()
        at, zone, above, beside = self.steps[step]
        top = self.box.wants[self.laid[at - self.box.columns]][BOTTOM] if above else 0
        left = self.box.wants[self.laid[at - 1]][RIGHT] if beside else 0
        return self.shelves[self.shelf(zone, top, left)]

    def allows(self, step: int, piece: int) -> bool:
        return self.spare[piece >> 2] > 0 and (
            self.exact or self.box.fits(self.laid, self.steps[step][0], piece)
        )

    def extend(self, step: int, piece: int) -> int:
        self.laid[self.steps[step][0]] = piece
        self.spare[piece >> 2] -= 1
        return step + 1

    def retract(self, step: int, piece: int) -> None:
        self.laid[self.steps[step][0]] = 0
        self.spare[piece >> 2] += 1

    def is_solution(self, step: int) -> bool:
        return step == self.box.size and self.box.is_first_view(self.laid)


class Multiplied(Indexed, Trusted):
    """The raw count, from one solution for all that look the same."""

    def __init__(self, raw: Box) -> None:
        box = Box(raw.tiles, raw.match, (raw.rows, raw.columns), raw.border, distinct=True)
        self.family = math.prod(
            math.factorial(copies) * (4 // period) ** copies
            for copies, period in zip(box.copies, box.period, strict=True)
        )
        if not box.views:  # a tile is pinned
            self.family *= len(box.board_turns())
        box.views = []
        super().__init__(box)

    def weight(self, step: int, piece: int) -> int:
        return self.family if step == 0 else 1
