"""Reads drawings of polyominoes, and of the boards that they tile."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import count
from string import ascii_letters
from textwrap import dedent

from clew.formats.files import File, line_error, plain_number
from clew.formats.rows import SPACE, lines_of, separator_of, split_rows
from clew.models.symmetries import normalized
from clew.results import InputError
from clew.scene import Cell

Shape = frozenset[Cell]
GAPS = " .0_"
PUNCTUATION = ",;:-=|/()[]\"'"
# A comment or a title has a word of letters that differ, which no row of pieces begins with.
WORD = r"([^\W\d_])(?!\1)([^\W\d_])(?!\1|\2)[^\W\d_]"
TEXT = re.compile(rf"\s*(?://|(?:# ?(?=\w)|(?=[A-Z][a-z])).*?{WORD}|\d+ ?x ?\d+\s*$)")


def marks(drawing: str, file: File) -> dict[Cell, str]:
    """The characters of a drawing, by line and column from 0. Each may have a space after it."""
    lines = dedent("\n".join("" if TEXT.match(x) else x for x in drawing.splitlines())).split("\n")
    for number, line in enumerate(lines, 1):
        if "\t" in line.rstrip():
            raise line_error(file, number, "a tab has no clear width, so use spaces")
    found = {
        (row, column): mark
        for row, line in enumerate(lines)
        for column, mark in enumerate(line)
        if not mark.isspace()
    }
    if len({column % 2 for _, column in found}) == 1:
        return {(row, column // 2): mark for (row, column), mark in found.items()}
    return found


def table_marks(drawing: str, file: File) -> dict[Cell, str]:
    """As `marks`, if separators part cells of one character. An empty cell is a gap."""
    lines = lines_of(drawing, re.compile("^//.*"))
    if (separator := separator_of([line for _, line in lines])) == SPACE:
        return {}
    found: dict[Cell, str] = {}
    row = -1
    for line, cells in split_rows(file, lines, separator):
        row = max(row + 1, line - 1)  # A nested list has all its rows on one line.
        found |= {(row, column): plain_number(cell) for column, cell in enumerate(cells)}
    fits = max(map(len, found.values()), default=0) == 1
    return {cell: mark or "." for cell, mark in found.items()} if fits else {}


def board_marks(drawing: str, file: File) -> dict[Cell, str]:
    """A board is in one case and one piece, and may come from a spreadsheet."""
    lines = ["" if TEXT.match(line) else line.upper() for line in drawing.splitlines()]
    found = table_marks("\n".join(lines), file) or marks("\n".join(lines), file)
    if not (rows := {row for row, _ in found}):
        raise InputError(f"{file} has no cells")
    if empty := {*range(min(rows), max(rows))} - rows:
        cause = "is this line a row of gaps? Fill it with dots, or take it out"
        raise line_error(file, min(empty) + 1, cause)
    kinds = Counter(mark for mark in found.values() if mark not in GAPS)
    usual = max(kinds, key=kinds.__getitem__, default="")
    for (row, _), mark in found.items():
        if mark not in GAPS + usual:
            cause = f"there are both {usual!r} and {mark!r}: draw cells as #, gaps as ."
            raise line_error(file, row + 1, cause)
    return found


def parse_size(text: str) -> tuple[int, int] | None:
    """The rows and columns in a text such as 6x10."""
    size = re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})\s*", text)
    return (int(size[1]), int(size[2])) if size else None


def can_add_up(pieces: Iterable[Shape], area: int, repeat: bool) -> bool:
    """Whether some of the pieces have an area between them."""
    areas = 1
    for size in map(len, pieces):
        for doubling in range(area.bit_length() if repeat else 1):
            areas |= areas << (size << doubling) & (2 << area) - 1
    return bool(areas >> area)


def parse_board(
    drawing: str, pieces: Collection[Shape], any_area: bool, file: File = "the board"
) -> Shape:
    """Spaces and dots are gaps. But dots are the cells if there is nothing else, or if the pieces
    fill just them, as where # marks the holes; which tells nothing if they suit `any_area`."""
    found = board_marks(drawing, file)
    cells = frozenset(cell for cell, mark in found.items() if mark not in GAPS)
    dots = frozenset(cell for cell, mark in found.items() if mark in GAPS)
    if not cells or any_area or not len(dots) == sum(map(len, pieces)) != len(cells):
        return cells or dots
    if can_add_up(pieces, len(cells), repeat=False):
        row, column = min(cells)
        cause = f"the pieces could fill the {found[row, column]!r} or what is around them"
        raise line_error(file, row + 1, f"{cause}: draw the gaps as spaces")
    return dots


def parse_pieces(drawing: str, file: File = "the pieces") -> dict[str, Shape]:
    """A piece is a patch of one character, named by that if it is the first with its letter."""
    found = marks(drawing, file)
    left = {cell: mark for cell, mark in found.items() if mark not in GAPS}
    if not left:
        raise InputError(f"{file} has no pieces")
    used = set(left.values())
    if len(used) > 1:
        refuse_cuts(left, file)
    spare = (name for n in count() if (name := ascii_letters[n : n + 1] or str(n)) not in used)
    pieces: dict[str, Shape] = {}
    singles: dict[Cell, str] = {}
    for first in [*left]:
        if mark := left.pop(first, None):
            patch = [first]
            for r, c in patch:
                for cell in beside(r, c):
                    if left.get(cell) == mark:
                        del left[cell]
                        patch.append(cell)
            name = mark if mark.isalnum() and mark not in pieces else next(spare)
            pieces[name] = frozenset(normalized(patch))
            singles |= {first: mark} if len(patch) == 1 else {}
    refuse_text(found, singles, file)
    return dict(sorted(pieces.items()))


def refuse_cuts(found: dict[Cell, str], file: File) -> None:
    """Where letters name the pieces, one that goes on below an empty line was meant as one."""
    rows = {row for row, _ in found}
    for (row, column), mark in found.items():
        if row + 1 not in rows and mark.isalpha() and found.get((row + 2, column)) == mark:
            cause = f"this line cuts the piece {mark} in two: take it out, or rename one part"
            raise line_error(file, row + 2, cause)


def refuse_text(found: dict[Cell, str], singles: dict[Cell, str], file: File) -> None:
    """A title, a label or a rule would pass for more pieces, most of them `singles` of one cell."""
    drawn = {mark for cell, mark in found.items() if cell not in singles and mark not in GAPS}
    unnamed = bool(drawn) and not any(map(str.isalnum, drawn))
    for (row, column), mark in found.items():
        single = (row, column) in singles
        in_a_word = single and (row, column + 1) in singles
        if mark in PUNCTUATION or in_a_word or (single and unnamed and mark.isalnum()):
            cause = (
                f"{mark!r} looks like text, not a piece: leave out titles and labels, "
                "draw gaps as spaces or dots, and keep pieces of one cell apart"
            )
            raise line_error(file, row + 1, cause)


def beside(row: int, column: int) -> tuple[Cell, ...]:
    """The four cells that share a side with this one."""
    return (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
