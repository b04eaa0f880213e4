"""Polyominoes as an exact cover: an option is a piece in one place."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

from clew import ExactCover, Grid, InputError
from clew.formats.polyominoes import beside, can_add_up, parse_board, parse_pieces, parse_size
from clew.models.cover.plain import Position
from clew.models.symmetries import (
    QUARTER_TURNS,
    SYMMETRIES,
    normalized,
    orientations,
    symmetries_of,
)
from clew.problem import Path
from clew.puzzles.polyomino.plain import Placement, Shape
from clew.scene import Cell, Color

MAX_CELLS, MAX_SIDE = 10_000, 1000
MAX_WORK = 20_000_000  # cells of the board, times cells of the pieces in all their orientations
Pieces = str | Mapping[str, Iterable[Cell]]
PENTOMINOES = """
.FF  I  L.  .N  PP  TTT  U.U  V..  W..  .X.  .Y  ZZ.
FF.  I  L.  .N  PP  .T.  UUU  V..  WW.  XXX  YY  .Z.
.F.  I  L.  NN  P.  .T.       VVV  .WW  .X.  .Y  .ZZ
     I  LL  N.                               .Y
     I
"""


class Tiling(ExactCover):
    """The items are the cells and the kinds of piece, and option k is `placements[k]`.

    Equal pieces are one kind, which goes by the name of the first.
    """

    def __init__(
        self,
        board: tuple[int, int] | str | Iterable[Cell] = (4, 5),
        pieces: Pieces = PENTOMINOES,
        *,
        repeat: bool = False,
        distinct: bool = False,
        gaps: bool = False,
        one_sided: bool = False,
    ) -> None:
        if gaps and repeat:
            raise InputError("gaps are for pieces used once; with repeat, add a piece of one cell")
        drawn = parse_pieces(pieces) if isinstance(pieces, str) else pieces
        if not isinstance(drawn, Mapping):
            raise InputError("the pieces must be one drawing, or a dict from names to cells")
        self.pieces = {str(name): frozenset(map(as_cell, cells)) for name, cells in drawn.items()}
        if not all(self.pieces.values()):
            raise InputError("a piece must have at least one cell")
        area = sum(map(len, self.pieces.values()))
        if isinstance(board, str):
            board = parse_size(board) or parse_board(board, self.pieces.values(), repeat or gaps)
        self.board = as_board(board)
        self.repeat, self.distinct, self.gaps, self.one_sided = repeat, distinct, gaps, one_sided
        self.uses_all = gaps or area == len(self.board)
        moves = QUARTER_TURNS if one_sided else SYMMETRIES
        self.rows, self.columns = (max(cell[axis] for cell in self.board) + 1 for axis in (0, 1))
        alike = defaultdict(list)
        for name, cells in self.pieces.items():
            alike[tuple(orientations(cells, moves))].append(name)
        if len(self.board) * sum(len(form) for forms in alike for form in forms) > MAX_WORK:
            raise InputError(f"the placements may pass the limit of {MAX_WORK:,} cells in all")
        self.names = {names[0]: names for names in alike.values()}  # of the pieces of each kind
        self.forms = {names[0]: forms for forms, names in alike.items()}
        self.obstacle = self.wrong_area(area)
        self.placements = [
            (kind, cells)
            for kind, forms in (() if self.obstacle else self.forms.items())
            for form in forms
            for cells in placed(form, self.board)
        ]
        self.symmetries = symmetries_of(self.board, moves)
        if distinct and self.pivot:
            self.placements = [p for p in self.placements if p[0] != self.pivot or self.leads([p])]
        # Whether `distinct` has to compare each tiling with its images, for want of a pivot.
        self.compares = distinct and not self.pivot and len(self.symmetries) > 1
        super().__init__(*self.cover())

    def wrong_area(self, area: int) -> str | None:
        """Why the pieces, which have so many cells in all, cannot suit the board."""
        room = len(self.board)
        if self.gaps:
            return (
                f"the pieces have {area} cells, and the board only {room}" if area > room else None
            )
        if can_add_up(self.pieces.values(), room, self.repeat):
            return None
        if area < room and not self.repeat:
            return f"the pieces have {area} cells, which cannot fill {room}; --gaps allows that"
        sizes = " or ".join(map(str, sorted({*map(len, self.pieces.values())})))
        return f"no choice of these pieces, of {sizes} cells, adds up to the board's {room}"

    def cover(self) -> tuple[list[list[Any]], dict[Any, Any], list[Any]]:
        """The options and items. Cells go along the short side first, so that states merge."""
        cells = sorted(self.board, key=lambda cell: cell[:: 1 if self.rows > self.columns else -1])
        primary: dict[Any, Any] = dict.fromkeys(cells, 1)
        if self.repeat:
            return [sorted(shape) for _, shape in self.placements], primary, []
        stock = {name: len(names) for name, names in self.names.items()}
        options = [[name, *sorted(shape)] for name, shape in self.placements]
        if self.gaps:
            return options, stock, cells
        primary |= {k: (n * self.uses_all, n) for k, n in stock.items() if self.uses_all or n > 1}
        return options, primary, [name for name in stock if name not in primary]

    @cached_property
    def pivot(self) -> str | None:
        """A piece that is in every tiling once, and that every symmetry moves. Keeping one of
        each set of its mirror images keeps one of each set of tilings."""
        if self.repeat or not self.uses_all:
            return None
        places = {kind: [p for p in self.placements if p[0] == kind] for kind in self.names}
        for kind in sorted(places, key=lambda kind: len(places[kind])):
            mirrored = (self.images([p]) for p in places[kind])
            if len(self.names[kind]) == 1 and all(own not in others for own, *others in mirrored):
                return kind
        return None

    def images(self, placements: list[Placement]) -> list[list[list[Cell]]]:
        """What each symmetry of the board makes of some placements, in a form that sorts."""
        return [
            sorted(sorted(map(symmetry.__getitem__, cells)) for _, cells in placements)
            for symmetry in self.symmetries
        ]

    def leads(self, placements: list[Placement]) -> bool:
        """Whether they come first among their mirror images."""
        images = self.images(placements)
        return images[0] == min(images)

    def on_path(self, path: Path) -> list[Placement]:
        return [self.placements[option] for option in self.chosen(path)]

    def is_solution(self, position: Position) -> bool:
        covered = super().is_solution(position)
        return covered and (not self.compares or self.leads(self.on_path(position.path)))

    def tiles(self, path: Path) -> list[Placement]:
        """Each piece on the board by its own name. Equal pieces take theirs in reading order."""
        names = {
            kind: iter(names[: 0 if self.repeat else None]) for kind, names in self.names.items()
        }
        in_order = sorted(self.on_path(path), key=lambda placement: min(placement[1]))
        return [(next(names[kind], kind), cells) for kind, cells in in_order]

    def solution(self, path: Path) -> tuple[str, ...]:
        tiles = self.tiles(path)
        if self.repeat:  # names alone would not tell two touching copies apart
            tiles = [(f"{name}{number}", cells) for number, (name, cells) in enumerate(tiles, 1)]
        names = {cell: name for name, cells in tiles for cell in cells}
        gap = " " * any(len(name) != 1 for name, _ in tiles)
        rows = ([names.get((r, c), ".") for c in range(self.columns)] for r in range(self.rows))
        return tuple(map(gap.join, rows))

    def label(self, path: Path) -> str:
        for kind, cells in self.on_path(path[-1:]):
            return self.name_of(kind, cells)
        return super().label(path)

    def has_form(self, kind: str, cells: Collection[Cell]) -> bool:
        return tuple(normalized(sorted(cells))) in self.forms[kind]

    def name_of(self, kind: str, cells: Collection[Cell]) -> str:
        forms, form = self.forms[kind], tuple(normalized(sorted(cells)))
        turned = f"/{forms.index(form) + 1}" * (len(forms) > 1) if form in forms else " flipped"
        return "{}{} at {},{}".format(kind, turned, *min(cells))

    def state_label(self, path: Path) -> str:
        return f"{len(self.board) - sum(len(cells) for _, cells in self.on_path(path))} empty"

    def picture(self, path: Path) -> Grid:
        grid, tiles = Grid(self.rows, self.columns), self.tiles(path)
        shades: dict[str, Color] = {name: at for at, name in enumerate(self.pieces)}
        everywhere = product(range(self.rows), range(self.columns))
        grid.colors = {cell: "hole" for cell in everywhere if cell not in self.board}
        for number, (name, cells) in enumerate(tiles):
            grid.labels |= dict.fromkeys(cells, name)
            grid.colors |= dict.fromkeys(cells, number if self.repeat else shades[name])
            grid.walls += outline(cells) if self.repeat else ()
        if self.obstacle:
            grid.ending = f"There can be no tiling: {self.obstacle}."
        elif len(grid.labels) == len(self.board) or (self.gaps and len(tiles) == len(self.pieces)):
            grid.ending = (
                "This is a rotation or reflection of a tiling that is counted in its place."
            )
        return grid


def as_cell(cell: Any) -> Cell:
    try:
        row, column = cell
        return row.__index__(), column.__index__()
    except (TypeError, ValueError, AttributeError):
        raise InputError(f"{cell!r} is not a pair of whole numbers") from None


def as_board(board: Any) -> Shape:
    """The cells of a board that is given by its size or by its cells."""
    if not isinstance(board, Iterable):
        raise InputError(f"a board is (rows, columns), a drawing or some cells, not {board!r}")
    cells = [*board]
    if cells and hasattr(cells[0], "__index__"):
        rows, columns = as_cell(board)
        cells = [*product(range(min(rows, MAX_SIDE + 1)), range(min(columns, MAX_SIDE + 1)))]
    if 0 < len(cells) <= MAX_CELLS:
        cells = [*map(as_cell, cells)]
        if len({*cells}) < len(cells) and {*cells} <= {*product((0, 1), repeat=2)}:
            raise InputError("a cell is listed twice: if these are rows of 0 and 1, draw the board")
        cells = normalized(cells)
        if max(map(max, cells)) < MAX_SIDE:
            return frozenset(cells)
    raise InputError(f"a board has from 1 to {MAX_CELLS:,} cells, and at most {MAX_SIDE:,} a side")


@lru_cache(MAX_CELLS)
def outline(cells: Shape) -> list[tuple[Cell, Cell]]:
    """The walls around a shape, each as the cells on its two sides."""
    return [
        ((r, c), other) for r, c in sorted(cells) for other in beside(r, c) if other not in cells
    ]


def placed(form: tuple[Cell, ...], board: Shape) -> list[Shape]:
    """Each place on the board for one orientation of a piece."""
    top, left = form[0]
    moved = ([(r + row - top, c + column - left) for r, c in form] for row, column in sorted(board))
    return [frozenset(cells) for cells in moved if board.issuperset(cells)]
