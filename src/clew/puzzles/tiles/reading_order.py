"""Edge matching a square at a time in reading order, with pruning and without."""

from dataclasses import replace

from clew import Grid
from clew.problem import Path
from clew.puzzles.tiles import plain
from clew.puzzles.tiles.pieces import Box
from clew.puzzles.tiles.table import TOPS, Placed, Table

Laid = tuple[int, ...]  # the numbers of pieces, in reading order


class InReadingOrder(Table):
    """Tries on each square one tile of every kind that is left."""

    def start(self) -> Laid:
        return ()

    def choices(self, laid: Laid) -> list[int]:
        box = self.box
        used = [box.kind[piece] for piece in laid]
        return [p for p in box.pieces if used.count(box.kind[p]) < box.copies[box.kind[p]]]

    def allows(self, laid: Laid, piece: int) -> bool:
        return self.box.fits(laid, len(laid), piece)

    def extend(self, laid: Laid, piece: int) -> Laid:
        return (*laid, piece)

    def is_solution(self, laid: Laid) -> bool:
        return len(laid) == self.box.size and self.box.is_first_view(laid)


class EveryArrangement(InReadingOrder):
    """Brute force: lay all the tiles, and only then look at their edges."""

    def allows(self, laid: Laid, piece: int) -> bool:
        return True

    def is_solution(self, laid: Laid) -> bool:
        return super().is_solution(laid) and all(
            self.box.fits(laid, *pair) for pair in enumerate(laid)
        )


class Plain(plain.Tiles):
    """The textbook's search, with a box's rule, border and `distinct`, and the picture."""

    def __init__(self, box: Box) -> None:
        super().__init__(box.faces, box.columns)
        self.box, self.table = box, InReadingOrder(box)
        self.mate = dict(zip(sum(box.shows, ()), sum(box.wants, ()), strict=True))
        # The box's number for each piece, but for those that `distinct` leaves out.
        self.number = {box.turned(t, p): p for p in box.pieces for t in box.tiles_of_kind[p // 4]}

    def match(self, edge: int, other: int) -> bool:
        return self.mate[edge] == other

    def allows(self, laid: plain.Laid, piece: plain.Piece) -> bool:
        if self.is_repeat(laid, piece):
            return False
        if self.box.outward[self.number[piece]] != self.box.rim[len(laid)]:
            return False
        return super().allows(laid, piece)

    def is_repeat(self, laid: plain.Laid, piece: plain.Piece) -> bool:
        """Whether another turn, or an equal tile that comes first, stands for this piece."""
        if piece not in self.number:
            return True
        used, pile = [tile for tile, _ in laid], self.box.tiles_of_kind[self.number[piece] // 4]
        return piece[0] != next(tile for tile in pile if tile not in used)

    def is_solution(self, laid: plain.Laid) -> bool:
        return super().is_solution(laid) and self.box.is_first_view(self.numbered(laid))

    def solution(self, path: Path) -> tuple[tuple[Placed, ...], ...]:
        return self.table.solution(self.numbered(path))

    def picture(self, path: Path) -> Grid:
        if path and self.is_repeat(path[:-1], path[-1]):
            caption = "That could only repeat a solution: turned, or with equal tiles swapped."
            return replace(self.picture(path[:-1]), caption=caption)
        return self.table.picture(self.numbered(path))

    def label(self, path: Path) -> str:
        return f"{path[-1][0]}{TOPS[path[-1][1]]}"

    def state_label(self, path: Path) -> str:
        return self.table.state_label(self.numbered(path))

    def numbered(self, laid: plain.Laid) -> Laid:
        return tuple(self.number[piece] for piece in laid)
