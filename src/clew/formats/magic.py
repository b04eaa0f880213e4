"""Reads a partly filled magic square."""

import csv
import re
from collections.abc import Callable
from typing import NamedTuple

from clew.formats.files import HASH, File, blaming, line_error, plain_number, read_text
from clew.results import InputError
from clew.scene import Cell

MAX_BYTES = 1 << 16
BLANK = re.compile(r"[._?*xX\u2013\u2014-]*|0+|None|null")
NUMBER = re.compile(r"[0-9]{1,9}")
DECORATION = re.compile(rf"({HASH}|//).*|\]+,?|\[")
BETWEEN_LISTS = re.compile(r"\] *, *\[")
DRAWN_RULE = re.compile(r"(?=.*[+=]|(?=.*\|).*---)[\s|:+=-]*|.*[─━═].*")
Given = dict[Cell, int]


class Row(NamedTuple):
    """A line of the file, by its number, split into cells."""

    line: int
    cells: list[str]
    tabbed: bool


def read_square(file: File, check: Callable[[int, Given], None]) -> tuple[int, Given]:
    """The order of the square, and its numbers. What `check` refuses is blamed on its line."""
    lines = re.sub("[│┃║]", "|", read_text(file, MAX_BYTES)).splitlines()
    bare = [
        (at, part.strip(" "))
        for at, line in enumerate(lines, 1)
        for part in DECORATION.sub("", BETWEEN_LISTS.sub("\n", line)).split("\n")
    ]
    rows = without_margins(
        [
            Row(at, split(line), "\t" in line)
            for at, line in bare
            if line and not DRAWN_RULE.fullmatch(line)
        ]
    )
    if not rows:
        raise InputError(f"{file} holds no square: write a row to a line, with . for a blank")
    given, n = {}, len(rows)
    # Where a blank is nothing between tabs, an editor may have stripped those that end a line.
    stripped = any(row.tabbed and "" in row.cells for row in rows)
    if stripped and any(len(row.cells) < n for row in rows):
        for at in range(rows[0].line, rows[-1].line):
            if not lines[at - 1].strip(" "):
                raise line_error(file, at, "this empty line could be a row: write . for its blanks")
    for row, (line, cells, _) in enumerate(rows):
        if n == 3 and len(cells) == 1 and len(cells[0]) == n:  # digits need nothing between them
            cells = [*cells[0]]
        if (len(cells) < n and not stripped) or any(cells[n:]):
            raise line_error(file, line, f"this row has {len(cells)} cells, but there are {n} rows")
        for column, cell in enumerate(cells):
            if BLANK.fullmatch(cell):
                continue
            if not NUMBER.fullmatch(cell):
                raise line_error(file, line, f"{cell!r} is neither a whole number nor a blank (.)")
            given[row, column] = int(cell)
        with blaming(file, line):
            check(n, given)
    return n, given


def split(line: str) -> list[str]:
    if line.startswith("|"):
        line = line.strip().removeprefix("|").removesuffix("|")
    for separator in ",;|\t":
        if separator in line:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            if not any(re.search(r"[\d.]\s+[\d.]", cell) for cell in cells):
                return [plain_number(cell.strip()) for cell in cells]
    return [*map(plain_number, line.split())]


def without_margins(rows: list[Row]) -> list[Row]:
    """Drop words above and below, a line that gives the order, and a spreadsheet's spare rows."""
    while len(rows) > 1 and is_words(rows[-1].cells) and len(rows) != len(rows[0].cells):
        rows = rows[:-1]
    width = len(rows[-1].cells) if rows else 0
    start = 0
    for at, row in enumerate(rows):
        if len(rows) - at == len(row.cells) == width:
            break  # the square is complete from here, so any text is a mistake in it
        if is_words(row.cells):
            start = at + 1
        elif any(row.cells):
            break
    rows = rows[start:]
    if len(rows) - 1 == width > 1:
        order, numbers = str(width), [*map(str, range(width + 1))]
        sizes_and_headers = [order], [order, order], numbers[:-1], numbers[1:]
        if [*filter(None, rows[0].cells)] in sizes_and_headers:
            return rows[1:]
    filled = [row for row in rows if any(row.cells)]
    return filled if len(rows) > width == len(filled) else rows


def is_words(cells: list[str]) -> bool:
    words = [cell for cell in cells if re.search(r"[^\W\d_]|=", cell) and not BLANK.fullmatch(cell)]
    return bool(words) and 2 * len(words) >= len([*filter(None, cells)])
