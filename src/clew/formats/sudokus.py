"""Finds sudokus in text: one a line, or drawn row by row."""

import re
from collections.abc import Iterator
from math import isqrt
from typing import NamedTuple

from clew.formats.files import HASH, File, line_error, plain_number
from clew.results import InputError

# The height and width of a box, for each size.
BOXES = {h * w: (h, w) for h in (2, 3, 4) for w in range(h, 16 // h + 1)}
AREAS = {size * size for size in BOXES}
BLANKS = {"", ".", "0", "_", "*", "-", "?", "X"}
BORDER = r"|+\u2500-\u257f"
COMMENT = re.compile(rf"(^|\s)({HASH}|//).*")
# Rules between boxes, and titles such as "Grid 01" or "puzzle,solution"
IDLE = re.compile(rf"[-=\s{BORDER}]*|\W*(grid|puzzle|sudoku|quiz).*", re.IGNORECASE)
LETTER = re.compile(r"[^\W\d_xX]")
SEPARATOR = re.compile("[,;\t]")
ONE_CELL = re.compile(r"\S?|1[0-6]")
Row = tuple[int, list[str]]  # a line's number and its cells


class Givens(NamedTuple):
    """A puzzle as it was read."""

    cells: list[int | None]  # a place in `symbols`, or None for a blank
    symbols: list[str]
    file: File
    lines: list[int]  # where each cell is


def cells_in(line: str) -> list[str]:
    """A whole grid in one word, or else cells between separators, bars, spaces or nothing."""
    line = line.upper()
    for at, word in enumerate(re.split(r"[\s:,;]", line.strip().replace('"', ""))):
        if (
            len(word) in AREAS
            and (at == 0 or len(word) > 16)
            and not re.search(f"[{BORDER}]", word)
        ):
            return list(word)  # the rest is its name, count, rating or solution
    fields = [plain_number(field.strip(' "[]')) for field in SEPARATOR.split(line)]
    if len(fields) in BOXES.keys() | AREAS and max(map(len, fields)) < len(fields):
        return fields
    bars = re.sub(f"^[{BORDER}]|[{BORDER}]$", "", line.strip())
    fields = [field.strip() for field in re.split(f"[{BORDER}]", bars)]
    if len(fields) in BOXES and all(map(ONE_CELL.fullmatch, fields)):
        return fields
    words = re.findall(rf'[^\s,;"\[\]{BORDER}]+', line)
    return words if len(words) > 9 and all(map(ONE_CELL.fullmatch, words)) else [*"".join(words)]


def parse_givens(text: str, file: File = "the grid", size: int | None = None) -> list[Givens]:
    """Every puzzle in a text. `size` settles what lines of 16 cells are."""
    bare = enumerate((COMMENT.sub("", line) for line in text.splitlines()), 1)
    lines = {number: line.rstrip(" ") for number, line in bare if not is_idle(line)}
    if not lines:
        raise InputError(f"{file} has no sudoku in it")
    end = -1 if end_with_separators([*lines.values()]) else None
    rows = [(number, cells) for number, line in lines.items() if (cells := cells_in(line[:end]))]
    sixteens = [cells for _, cells in rows if len(cells) == 16]
    small = all(BLANKS.union("1234").issuperset(cells) for cells in sixteens)
    if small and sixteens and len(sixteens) % 16 == 0 and size is None:
        raise InputError(f"{file} could be 4x4 puzzles or the rows of a 16x16: give --size")
    whole_lines = AREAS if size == 4 or (small and size != 16) else AREAS - {16}
    found = [givens(group, file) for group in groups(rows, whole_lines, file)]
    if size and any(len(puzzle.symbols) != size for puzzle in found):
        raise InputError(f"{file} has a puzzle that is not {size}x{size}")
    return found


def end_with_separators(lines: list[str]) -> bool:
    """Whether a separator follows every cell, as opposed to the last column being blank."""
    counts = {len(SEPARATOR.findall(line)) if SEPARATOR.match(line[-1]) else 0 for line in lines}
    size = counts.pop()
    return not counts and size in BOXES and len(lines) % size == 0


def is_idle(line: str) -> bool:
    """A row of blanks between bars or tabs is not idle, though it shows nothing."""
    blank_row = not line.strip("| \t") and len(cells_in(line)) in BOXES
    return (bool(IDLE.fullmatch(line)) and not blank_row) or is_prose(line.strip(" ,;\t"))


def is_prose(line: str) -> bool:
    """Mostly letters, and not those of a large grid, which end at P."""
    letters = "".join(LETTER.findall(line)).upper()
    if len(letters) < 3 or 2 * len(letters) <= len(line):
        return False
    cells = len(cells_in(line))
    if cells in AREAS - {16}:
        return False
    return cells < 10 or max(letters) > "P" or (cells not in BOXES and " " in line)


def groups(rows: list[Row], whole_lines: set[int], file: File) -> Iterator[list[Row]]:
    """The lines of each puzzle."""
    at = 0
    while at < len(rows):
        line, width = rows[at][0], len(rows[at][1])
        if width not in whole_lines and width not in BOXES:
            raise line_error(
                file,
                line,
                f"{width} cells are neither a row nor a whole grid, such as 9 or 81; "
                "a blank is written . or 0",
            )
        group = rows[at : at + (1 if width in whole_lines else width)]
        for number, cells in group:
            if len(cells) != width:
                cause = f"this row has {len(cells)} cells, and line {line} has {width}"
                raise line_error(file, number, cause)
        if width not in whole_lines and len(group) < width:
            raise line_error(file, line, f"this grid has {len(group)} of its {width} rows")
        yield group
        at += len(group)


def givens(rows: list[Row], file: File) -> Givens:
    """The puzzle on these lines."""
    cells = [cell for _, row in rows for cell in row]
    symbols = alphabet(cells, isqrt(len(cells)))
    if symbols is None:
        raise line_error(file, rows[0][0], "0 could be a symbol or a blank: write blanks as .")
    numbers = {symbol: number for number, symbol in enumerate(symbols)}
    for line, row in rows:
        for cell in row:
            if cell not in numbers and cell not in BLANKS:
                cause = f"{cell!r} is neither a blank (.) nor from {symbols[0]} to {symbols[-1]}"
                raise line_error(file, line, cause)
    return Givens([*map(numbers.get, cells)], symbols, file, [at for at, row in rows for _ in row])


def alphabet(cells: list[str], size: int) -> list[str] | None:
    """The symbols that a puzzle is written in, or None if that is ambiguous."""
    used, digits = set(cells) - BLANKS, "0123456789ABCDEFG"
    if size <= 9:
        return [*digits[1 : size + 1]]
    if used and all(map(str.isalpha, used)):
        return [*"ABCDEFGHIJKLMNOP"[:size]]
    if any(len(cell) > 1 for cell in used):
        return [str(number) for number in range(1, size + 1)]
    if digits[size] in used or not 0 < cells.count("0") <= size:
        return [*digits[1 : size + 1]]
    return [*digits[:size]] if BLANKS.intersection(cells) != {"0"} else None
