"""`Tiles`: the puzzle with its options, and the table of ways to search it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from clew import InputError, Method, Portfolio
from clew.formats.files import File, line_error
from clew.formats.tiles import read_tiles
from clew.models.sets import settled
from clew.puzzles.tiles.indexed import Indexed, Multiplied
from clew.puzzles.tiles.matching import LabelError, Match
from clew.puzzles.tiles.pieces import Box
from clew.puzzles.tiles.reading_order import EveryArrangement, InReadingOrder, Plain
from clew.scene import Cell

EXAMPLE = (
    (-2, 2, 1, -4),
    (-4, -3, -2, -4),
    (-1, -4, 1, -3),
    (2, -3, 2, 1),
    (-2, 3, -1, 4),
    (4, 4, 1, -2),
    (-1, 3, -1, 2),
    (-3, -1, -1, -2),
    (1, 3, -3, -4),
)


class Tiles(InReadingOrder, Portfolio):
    """Lay square tiles on a board, each turned any way, so that touching edges match.

    A tile is four labels, clockwise from the top. `match` is the rule for edges, `board` is (rows,
    columns), and `border` says that the edges labeled 0 face outward; each is inferred if it can
    be. A solution gives each row's (tile, quarter turns). Turning the whole board or swapping
    identical tiles makes no new solution, unless `distinct` is False.

    >>> import clew
    >>> pair = [(1, 2, 3, 4), (5, 6, 7, -2)]
    >>> list(clew.solutions(Tiles(pair, board=(1, 2))))
    [(((0, 0), (1, 0)),)]
    >>> clew.count(Tiles(pair, board=(1, 2), distinct=False))
    2
    """

    checkpoint_version = 1

    def __init__(
        self,
        tiles: Iterable[Sequence[object]] = EXAMPLE,
        *,
        match: Match | None = None,
        board: Cell | None = None,
        border: bool | None = None,
        distinct: bool = True,
    ) -> None:
        super().__init__(Box(settled(tiles), match, board, border, distinct))

    def methods(self) -> list[Method]:
        return METHODS

    @classmethod
    def read(cls, file: File, *, board: Cell | None = None, **options: Any) -> Tiles:
        """The tiles in a file, one a line."""
        rows, size = read_tiles(file, board)
        tiles = [row.cells for row in rows]
        try:
            return cls(tiles, board=size, **options)
        except InputError as error:
            # It is about one label, or else about the set that the file ends with.
            label = error.label if isinstance(error, LabelError) else None
            line = next((row for row in rows if label in row.cells), rows[-1]).line
            raise line_error(file, line, str(error)) from None


METHODS = [
    Method("plain", lambda t: Plain(t.box), shown=lambda t, goal: True, compared=False),
    Method("every arrangement", lambda t: EveryArrangement(t.box)),
    Method("pruned by edges", lambda t: InReadingOrder(t.box)),
    Method("looked up by edges", lambda t: Indexed(t.box), chosen=lambda t, verb: True),
    Method(
        "multiplied",
        lambda t: Multiplied(t.box),
        verbs={"count"},
        fits=lambda t: not t.box.distinct,
        chosen=lambda t, verb: True,
        compared=False,
    ),
]
