"""Reads a partly filled square."""

import csv
import re

from clew.puzzles.files import File, line_error, read_text
from clew.results import InputError
from clew.scene import Cell

MAX_BYTES = 1 << 20
BLANK = re.compile(r"[._?*xX\u2013\u2014-]*|0+")
NUMBER = re.compile(r"([0-9]{1,9})(\.0+)?")
RULE = re.compile(
    r"[\s|:+=-]*([+=]|---.*\||\|.*---)[\s|:+=-]*"
)  # between the rows of a drawn table
Row = tuple[int, list[str]]  # a line's number, and its cells


def read_square(file: File) -> tuple[int, dict[Cell, int]]:
    """The order of the square, and its numbers."""
    lines = enumerate(read_text(file, MAX_BYTES).splitlines(), 1)
    bare = [(at, line.partition("#")[0]) for at, line in lines]
    rows = [(at, split(line)) for at, line in bare if line.strip(" ") and not RULE.fullmatch(line)]
    rows = without_margins(rows)
    if not rows:
        raise InputError(f"{file} holds no square: write a row to a line, with . for a blank")
    given, n = {}, len(rows)
    # Editors strip the tabs at the end of a line, which only blanks can have had.
    tabbed = any("\t\t" in line or line.startswith("\t") for _, line in bare) and any(
        "" in cells for _, cells in rows
    )
    for row, (line, cells) in enumerate(rows):
        if (len(cells) < n and not tabbed) or any(cells[n:]):
            raise line_error(file, line, f"this row has {len(cells)} cells, but there are {n} rows")
        for column, cell in enumerate(cells):
            if BLANK.fullmatch(cell):
                continue
            if not (number := NUMBER.fullmatch(cell)):
                raise line_error(file, line, f"{cell!r} is neither a whole number nor a blank (.)")
            given[row, column] = int(number[1])
    return n, given


def split(line: str) -> list[str]:
    line = re.sub(r"\]+,?|\[", "", line).strip(" ")
    if line.startswith("|"):
        line = line.strip().removeprefix("|").removesuffix("|")
    for separator in ",;|\t":
        if separator in line:
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            if not any(re.search(r"\d\s+[\d.]", cell) for cell in cells):
                return [cell.strip() for cell in cells]
    return line.split()


def without_margins(rows: list[Row]) -> list[Row]:
    """Drop a title, a header, a line that gives the order, and a spreadsheet's spare rows."""
    while rows and is_words(rows[0][1]):
        rows = rows[1:]
    if (
        rows
        and len(rows) > 2
        and [*filter(None, rows[0][1])] == [str(len(rows) - 1)]
        and len(rows[1][1]) == len(rows) - 1
    ):
        return rows[1:]
    width = max((len(cells) for _, cells in rows), default=0)
    filled = [row for row in rows if any(row[1])]
    if len(rows) > width == len(filled):
        return filled
    return rows


def is_words(cells: list[str]) -> bool:
    """Whether a row starts with text. One that is mostly numbers has a mistake in it instead."""
    words = [cell for cell in cells if re.search(r"[^\W\d_]", cell) and not BLANK.fullmatch(cell)]
    return 2 * len(words) >= len([*filter(None, cells)]) and bool(words)
