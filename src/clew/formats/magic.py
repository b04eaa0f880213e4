"""Reads a partly filled magic square."""

import re
from collections.abc import Callable

from clew.formats.files import File, blaming, line_error, read_text
from clew.formats.rows import Row, read_rows, without_index, without_spare_rows, without_titles
from clew.results import InputError
from clew.scene import Cell

MAX_BYTES = 1 << 16
CELL = re.compile(r"[._?*xX\u2013\u2014-]*|0+|None|null|(?P<number>[0-9]{1,9})")
Given = dict[Cell, int]


def read_square(file: File, check: Callable[[int, Given], None]) -> tuple[int, Given]:
    """The order of the square, and its numbers. What `check` refuses is blamed on its line."""
    text = read_text(file, MAX_BYTES)
    rows = without_heading(without_titles(without_index(read_rows(file, text)), CELL.fullmatch))
    if not rows:
        raise InputError(f"{file} holds no square: write a row to a line, with . for a blank")
    given, n = {}, len(rows)
    # Where a blank is nothing between tabs, an editor may have stripped those that end a line.
    stripped = "\t" in text and any("" in row.cells for row in rows)
    if stripped and any(len(row.cells) < n for row in rows):
        for at in sorted({*range(rows[0].line, rows[-1].line)} - {row.line for row in rows}):
            raise line_error(file, at, "this empty line could be a row: write . for its blanks")
    for row, (line, cells) in enumerate(rows):
        if n == 3 and len(cells) == 1 and len(cells[0]) == n:  # digits need nothing between them
            cells = [*cells[0]]
        if (len(cells) < n and not stripped) or any(cells[n:]):
            raise line_error(file, line, f"this row has {len(cells)} cells, but there are {n} rows")
        for column, cell in enumerate(cells):
            if not (match := CELL.fullmatch(cell)):
                raise line_error(file, line, f"{cell!r} is neither a whole number nor a blank (.)")
            if match["number"]:
                given[row, column] = int(cell)
        with blaming(file, line):
            check(n, given)
    return n, given


def without_heading(rows: list[Row]) -> list[Row]:
    """Drop a line that gives the order or numbers the columns, and a spreadsheet's spare rows."""
    width = len(rows[-1].cells) if rows else 0
    order, numbers = str(width), [*map(str, range(width + 1))]
    if len(rows) > width > 1:
        headings = [order], [order, order], numbers[:-1], numbers[1:]
        return without_spare_rows(rows[rows[0].filled() in headings :], width)
    return rows
