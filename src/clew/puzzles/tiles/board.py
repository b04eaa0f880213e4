"""Edge-matching puzzles, a square at a time in reading order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from clew.formats.files import File, line_error
from clew.problem import Problem
from clew.puzzles.tiles.matching import LabelError, Match
from clew.puzzles.tiles.pieces import Box
from clew.puzzles.tiles.reading import read_tiles
from clew.puzzles.tiles.table import Table
from clew.results import InputError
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
Laid = tuple[int, ...]  # pieces, in reading order


class Tiles(Table):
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

    def __init__(
        self,
        tiles: Iterable[Sequence[object]] = EXAMPLE,
        *,
        match: Match | None = None,
        board: Cell | None = None,
        border: bool | None = None,
        distinct: bool = True,
    ) -> None:
        self.box = Box(tiles, match, board, border, distinct)

    def start(self) -> Laid:
        return ()

    def choices(self, laid: Laid) -> Iterable[int]:
        box = self.box
        used = [box.kind[piece] for piece in laid]
        return [p for p in box.pieces if used.count(box.kind[p]) < box.copies[box.kind[p]]]

    def allows(self, laid: Laid, piece: int) -> bool:
        return self.box.fits(laid, len(laid), piece)

    def extend(self, laid: Laid, piece: int) -> Laid:
        return (*laid, piece)

    def is_solution(self, laid: Laid) -> bool:
        return len(laid) == self.box.size and self.box.is_first_view(laid)

    def for_verb(self, verb: str) -> Problem:
        from clew.puzzles.tiles import indexed

        if type(self) is not Tiles:
            return self
        if verb == "count" and not self.box.distinct:
            return indexed.Multiplied(self.box)
        return indexed.Indexed(self.box)

    def ladder(self) -> dict[str, Problem]:
        from clew.puzzles.tiles import indexed

        return {
            "every arrangement": EveryArrangement(self.box),
            "pruned by edges": InReadingOrder(self.box),
            "looked up by edges": indexed.Indexed(self.box),
        }

    @classmethod
    def read(
        cls,
        file: File,
        *,
        match: Match | None = None,
        board: Cell | None = None,
        border: bool | None = None,
        distinct: bool = True,
    ) -> Tiles:
        """The tiles in a file, one a line."""
        rows, size = read_tiles(file, board)
        tiles = [row.fields for row in rows]
        try:
            return cls(tiles, match=match, board=size, border=border, distinct=distinct)
        except InputError as error:
            # It is about one label, or else about the set that the file ends with.
            label = error.label if isinstance(error, LabelError) else None
            line = next((row for row in rows if label in row.fields), rows[-1]).line
            raise line_error(file, line, str(error)) from None


class InReadingOrder(Tiles):
    """The plain search, whatever the verb."""

    def __init__(self, box: Box) -> None:
        self.box = box


class EveryArrangement(InReadingOrder):
    """Brute force: lay all the tiles, and only then look at their edges."""

    def allows(self, laid: Laid, piece: int) -> bool:
        return True

    def is_solution(self, laid: Laid) -> bool:
        return super().is_solution(laid) and all(
            self.box.fits(laid, *pair) for pair in enumerate(laid)
        )
