"""A set of tiles as tables of numbers. Identical tiles are one kind, and a piece is a kind at one
of its turns: piece 4 * k + t is kind k, turned t times."""

import math
from collections.abc import Hashable, Iterable, Sequence

from clew import InputError
from clew.formats.tiles import tidy
from clew.models.symmetries import QUARTER_TURNS, image, turns
from clew.problem import Shared
from clew.puzzles.tiles.matching import RULES, infer
from clew.puzzles.tiles.plain import BOTTOM, LEFT, RIGHT, TOP
from clew.scene import Cell

MAX_TILES = 1024
SIDES = range(4)


class Box(Shared):
    """The tiles of a puzzle and its board."""

    def __init__(
        self,
        tiles: Iterable[Sequence[object]],
        match: str | None,
        board: Cell | None,
        border: bool | None,
        distinct: bool,
    ) -> None:
        self.tiles = [tuple(map(tidy, tile)) for tile in tiles]
        self.size, self.distinct = len(self.tiles), distinct
        self.rows, self.columns = checked_board(self.tiles, board)
        labels = [*dict.fromkeys(label for tile in self.tiles for label in tile)]
        self.match = match or infer(labels)
        if self.match not in RULES:
            raise InputError(f"the rule must be one of {', '.join(RULES)}, not {match!r}")
        edges = RULES[self.match](labels)
        numbers: dict[Hashable, int] = {}
        shows, wants = (
            {label: numbers.setdefault(edges[label][part], len(numbers)) for label in labels}
            for part in (0, 1)
        )
        self.colors = len(numbers)
        self.faces = [tuple(shows[label] for label in tile) for tile in self.tiles]

        kinds: dict[Hashable, list[int]] = {}
        for tile, face in enumerate(self.faces):
            kinds.setdefault(min(turns(face)) if distinct else tile, []).append(tile)
        self.tiles_of_kind = [*kinds.values()]
        self.copies = [*map(len, self.tiles_of_kind)]
        pieces = [self.labels(tiles[0], t) for tiles in self.tiles_of_kind for t in SIDES]
        self.kind = [piece // 4 for piece in range(len(pieces))]
        self.shows = [tuple(shows[label] for label in piece) for piece in pieces]
        self.wants = [tuple(wants[label] for label in piece) for piece in pieces]
        # How many different ways up each kind has.
        self.period = [len({*turns(face)}) if distinct else 4 for face in self.shows[::4]]

        self.outward = [sum((piece[side] == "0") << side for side in SIDES) for piece in pieces]
        self.rim = [self.outer_sides(*divmod(at, self.columns)) for at in range(self.size)]
        self.border = self.has_border() if border is None else border
        if not self.border:
            self.outward, self.rim = [0] * len(pieces), [0] * self.size

        self.pieces = [p for p in range(len(pieces)) if p % 4 < self.period[p // 4]]
        # The other ways to look at the board: the turns, and where each cell comes from.
        self.views = [(t, self.sources(t)) for t in self.board_turns()[1:]] if distinct else []
        if self.views:
            self.pin_a_tile()

    def labels(self, tile: int, quarters: int) -> tuple[str, ...]:
        return turns(self.tiles[tile])[quarters]

    def turned(self, tile: int, piece: int) -> tuple[int, int]:
        """A tile, and the turns that make it a piece of its kind."""
        if tile == self.tiles_of_kind[piece // 4][0]:
            return tile, piece % 4
        return tile, turns(self.faces[tile]).index(self.shows[piece])

    def outer_sides(self, row: int, column: int) -> int:
        """A mask of the sides of a square that are on the rim."""
        outer = row == 0, column == self.columns - 1, row == self.rows - 1, column == 0
        return sum(is_outer << side for side, is_outer in enumerate(outer))

    def has_border(self) -> bool:
        """Whether the edges labeled 0 are just those of a frame, as in Eternity II."""
        zeros = sorted(tile.count("0") for tile in self.tiles)
        frame = sorted(sides.bit_count() for sides in self.rim)
        if (
            zeros != frame
            and self.match == "equal"
            and abs(sum(zeros) - sum(frame)) <= sum(frame) // 4
        ):
            raise InputError(
                f"the edges labeled 0 nearly make a frame ({sum(zeros)} of them, for a rim of "
                f"{sum(frame)}): correct them, or pass --no-border if 0 is an ordinary color"
            )
        return zeros == frame

    def board_turns(self) -> range:
        """The quarter turns that leave the board its shape."""
        return range(0, 4, 1 if self.rows == self.columns else 2)

    def sources(self, quarters: int) -> tuple[int, ...]:
        """For each square of the turned board, the one that its piece came from."""
        cells = [divmod(at, self.columns) for at in range(self.size)]
        moved = image(cells, QUARTER_TURNS[quarters])
        return tuple(sorted(range(self.size), key=moved.__getitem__))

    def pin_a_tile(self) -> None:
        """A tile that is like no other, and unlike itself when turned, shows which way up the board
        is. Keeping it one way up then skips the other views without searching them."""
        unique = [k for k, copies in enumerate(self.copies) if copies == 1 and self.period[k] == 4]
        if unique:
            kind = max(unique, key=lambda k: self.outward[4 * k].bit_count())
            first = next((t for t in SIDES if self.outward[4 * kind + t] == self.rim[0]), 0)
            kept = {(first + t) % 4 for t in range(self.board_turns().step)}
            self.pieces = [p for p in self.pieces if p // 4 != kind or p % 4 in kept]
            self.views = []

    def fits(self, laid: Sequence[int], at: int, piece: int) -> bool:
        """Whether a piece suits the square's place, and the pieces above it and to its left."""
        shows, wants, columns = self.shows[piece], self.wants, self.columns
        return (
            (at < columns or shows[TOP] == wants[laid[at - columns]][BOTTOM])
            and (at % columns == 0 or shows[LEFT] == wants[laid[at - 1]][RIGHT])
            and self.outward[piece] == self.rim[at]
        )

    def is_first_view(self, laid: Sequence[int]) -> bool:
        """Whether no turn of the full board comes earlier, where no tile could be pinned."""
        for quarters, sources in self.views:
            for at, source in enumerate(sources):
                kind, t = divmod(laid[source], 4)
                seen = 4 * kind + (t + quarters) % self.period[kind]
                if seen < laid[at]:
                    return False
                if seen > laid[at]:
                    break
        return True


def checked_board(tiles: list[tuple[str, ...]], board: Cell | None) -> Cell:
    """The rows and columns, once it is clear that the tiles are whole and fill them."""
    count = len(tiles)
    if not 1 <= count <= MAX_TILES:
        raise InputError(f"there must be from 1 to {MAX_TILES:,} tiles, not {count:,}")
    for number, tile in enumerate(tiles):
        if len(tile) != 4 or not all(tile):
            raise InputError(f"tile {number} needs four edges, not {tile}")
    if board is None:
        side = round(math.sqrt(count))
        if side * side != count:
            raise InputError(
                f"{count} tiles make no square ({side}x{side} takes {side * side}): "
                "check the tiles, or give the size with --board ROWSxCOLS"
            )
        return side, side
    rows, columns = board
    if rows < 1 or columns < 1 or rows * columns != count:
        raise InputError(f"there are {count} tiles, which cannot fill a {rows}x{columns} board")
    return rows, columns
