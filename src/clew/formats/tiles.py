"""Reads tiles, one a line, clockwise from the top."""

import math
import re
import unicodedata

from clew.formats.files import File, line_error, plain_number, read_text
from clew.formats.rows import MAX_TITLE, Row, is_numbering, lines_of, split_rows, without_rules
from clew.results import InputError
from clew.scene import Cell

MAX_BYTES = 1 << 20
INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
TYPESET = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{PRIME}\u2019", "--''")
COMMENT = re.compile(r"(?:^|\s)(?:#(?![0-9a-f]{3}(?:[0-9a-f]{3})?\b)|//).*", re.I)  # not #0f0
SIZE = re.compile(r"(\d{1,4})(?: ?[x ] ?(\d{1,4}))?", re.IGNORECASE)
NUMBERED = re.compile(r"^\s*+(?:\w{1,20} ?)?\d{1,9}[.):]\s")
NUMBERED_SIDE = re.compile(r"(edge|side)[ _]?[34d]", re.IGNORECASE)
SIDE_NAMES: list[tuple[str, ...]] = [
    ("top", "right", "bottom", "left"),
    ("north", "east", "south", "west"),
    ("up", "right", "down", "left"),
]
SIDE_NAMES += [tuple(name[0] for name in names) for names in SIDE_NAMES]


def tidy(label: object) -> str:
    """An edge's label, without what a word processor or a spreadsheet did to it."""
    text = unicodedata.normalize("NFKC", str(label)).translate(TYPESET)
    return plain_number(" ".join(text.split()))


def read_tiles(file: File, board: Cell | None) -> tuple[list[Row], Cell | None]:
    """The tiles' lines and edges, and the board's size if it is known."""
    text = read_text(file, MAX_BYTES)
    lines = [(at, NUMBERED.sub("", line)) for at, line in lines_of(text, COMMENT)]
    rows = split_rows(file, without_rules(lines))
    rows = [Row(at, labels(cells)) for at, cells in rows if any(cells)]
    if all(len(row.cells) == 8 for row in rows[len(rows) // 2 :]):  # as in `ant head ant tail`
        rows = [Row(at, in_twos(fields) if len(fields) == 8 else fields) for at, fields in rows]
    elif all(len(row.cells) == 1 for row in rows[len(rows) // 2 :]):  # as in `AbCd`
        rows = [Row(at, [*f[0]] if len(f) == 1 and len(f[0]) == 4 else f) for at, f in rows]
    start = first_tile(rows, board)
    heading, rows = rows[:start], rows[start:]
    named = next(filter(None, (side_columns(row.cells) for row in heading)), None)
    for row in heading:
        if size := SIZE.fullmatch(" ".join(row.cells)):
            board = board or stated_board(int(size[1]), size[2], len(rows))
    if not rows:
        raise InputError(f"{file} holds no tiles: write one a line, as its four edges clockwise")
    if not named:
        rows = without_last_numbers(rows)
    columns = named or ([1, 2, 3, 4] if have_names(rows) else None)
    tiles = [edges(file, row, columns, exactly=not heading) for row in rows]
    if not named and (order := commented_order(text.split("\n")[: rows[0].line])):
        tiles = [[tile[at] for at in order] for tile in tiles]
    return [Row(row.line, tile) for row, tile in zip(rows, tiles, strict=True)], board


def have_names(rows: list[Row]) -> bool:
    """Whether there are five columns, with a name or number first."""
    names = {row.cells[0] for row in rows}
    return len(names) == len(rows) < 2 * sum(len(row.cells) == 5 for row in rows)


def without_last_numbers(rows: list[Row]) -> list[Row]:
    """Drop a fifth column that numbers the tiles, unless the first does too."""
    firsts, lasts = [row.cell(0) for row in rows], [",".join(row.cells[4:]) for row in rows]
    if is_numbering(lasts) and not is_numbering(firsts):
        return [Row(line, fields[:4]) for line, fields in rows]
    return rows


def commented_order(lines: list[str]) -> list[int] | None:
    """The order of the edges, from a comment that just names the four sides."""
    for line in lines:
        if comment := COMMENT.search(line):
            words = re.findall(r"[^\s,;#]+", comment[0].rpartition(":")[2].lstrip(" /"))
            if len(words) == 4 and (order := side_columns(words)):
                return order
    return None


def labels(cells: list[str]) -> list[str]:
    """Without the empty cells around them, except one that could be the first edge."""
    cells = [*map(unquoted, cells)]
    filled = [at for at, cell in enumerate(cells) if cell] or [0]
    cells = cells[min(filled[0], max(filled[-1] - 3, 0)) : filled[-1] + 1]
    return cells[-1].split() if len(filled) == 1 else cells


def unquoted(field: str) -> str:
    """A quote only at the end is a prime."""
    field = tidy(field)
    return tidy(field[1:].removesuffix("'")) if field.startswith("'") else field


def in_twos(words: list[str]) -> list[str]:
    return [" ".join(words[at : at + 2]) for at in range(0, len(words), 2)]


def side_columns(header: list[str]) -> list[int] | None:
    """Where a header puts the top, right, bottom and left."""
    words = [re.sub(r"[\s_]*(edge|side)[\s_]*", "", field.casefold()) for field in header]
    for names in SIDE_NAMES:
        if set(names) <= set(words):
            return [*map(words.index, names)]
    return None


def first_tile(rows: list[Row], board: Cell | None) -> int:
    """Where the tiles begin, after any titles, header and size."""
    start = 0
    for at, (_, fields) in enumerate(rows[:MAX_TITLE]):
        later = {field for row in rows[at + 1 :] for field in row.cells}
        shared = sum(field in later for field in fields)
        if SIZE.fullmatch(" ".join(fields)) or is_header(fields, later):
            start = at + 1
        elif 2 * shared > len(fields) or at == len(rows) - 1:
            break
        elif start == at and is_title(fields, shared, len(rows) - at - 1, board):
            start += 1
    return start


def is_header(fields: list[str], later: set[str]) -> bool:
    """Names of sides, or any letters above numbers."""
    if later and all(map(INTEGER.fullmatch, later)) and all(map(str.isalpha, fields)):
        return True
    named = side_columns(fields) or NUMBERED_SIDE.fullmatch(fields[-1])
    return bool(named) and later.isdisjoint(fields)


def is_title(fields: list[str], shared: int, rows_after: int, board: Cell | None) -> bool:
    """Four or five words could be a tile. They are not if the rest fill the board without them."""
    if len(fields) not in (4, 5):
        return True
    wordy = sum(len(field) > 2 and field.isalpha() for field in fields) > 1
    needed = math.prod(board) if board else math.isqrt(rows_after) ** 2
    return wordy and shared <= 1 and 1 < rows_after == needed


def stated_board(first: int, second: str | None, tiles: int) -> Cell | None:
    """A single number is the side of a square, or the number of tiles."""
    if second:
        return first, int(second)
    return None if first == tiles else (first, first)


def edges(file: File, row: Row, columns: list[int] | None, exactly: bool) -> list[str]:
    wanted = max(columns) + 1 if columns else 4
    if len(row.cells) < wanted or (len(row.cells) > wanted and (exactly or not columns)):
        found = len(row.cells) - (wanted - 4)
        raise line_error(file, row.line, f"a tile has 4 edges, but this line has {max(found, 0)}")
    tile = [row.cells[at] for at in columns or range(4)]
    if not all(tile):
        raise line_error(file, row.line, "an edge of this tile is empty")
    return tile
