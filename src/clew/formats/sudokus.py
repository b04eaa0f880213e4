"""Finds sudokus in text: one a line, drawn row by row, or in OpenSudoku's XML."""

import re
from collections.abc import Iterator
from math import isqrt
from typing import NamedTuple

from clew.formats.files import File, line_error, parse_xml, plain_number
from clew.formats.rows import Line, Row, lines_of, split_rows, without_index, without_spare_rows
from clew.results import InputError

# The height and width of a box, for each size.
BOXES = {h * w: (h, w) for h in (2, 3, 4) for w in range(h, 16 // h + 1)}
AREAS = {size * size for size in BOXES}
BLANKS = {"", ".", "0", "_", "*", "-", "?", "X", "NONE", "NULL"}
SYMBOL = re.compile(r"[^\W_]|[._*?-]")  # All other punctuation is the frame.
WORD = re.compile(r"(?<![^\s:,;\"'=])[\w.*?!-]{16,}(?![^\s:,;\"'])")
FRAMED = re.compile(r"^[ \t]*#[^a-zA-Z\n]*#[ \t]*$", re.MULTILINE)  # and so it is no comment
SLIP = re.compile(r"^\d?[,;\t]+\S.*[,;\t]|^(?:NAN|INF|N/A|#\S+)[,;\t]")  # in a row of a spreadsheet
TITLES = "GRID", "PUZZLE", "SUDOKU", "QUIZ"


class Givens(NamedTuple):
    """A puzzle as it was read."""

    cells: list[int | None]  # a place in `symbols`, or None for a blank
    symbols: list[str]
    file: File
    lines: list[int]  # where each cell is


def parse_givens(text: str, file: File = "the grid", size: int | None = None) -> list[Givens]:
    """Every puzzle in a text. `size` settles what lines of 16 cells are."""
    if "<opensudoku" in text[:1000] or text.lstrip().startswith("<?xml"):
        rows = games(file, text)
    else:
        text = "\n".join(text.upper().replace("·", ".").splitlines())
        lines = lines_of(FRAMED.sub(lambda line: line[0].replace("#", "|"), text))
        whole = {
            at: Row(n, cells) for at, (n, line) in enumerate(lines) if (cells := grid_in(line))
        }
        drawn = drawn_rows(file, [line for at, line in enumerate(lines) if at not in whole])
        rows = sorted([*whole.values(), *drawn], key=lambda row: row.line)
    if not rows:
        raise InputError(f"{file} has no sudoku in it")
    sixteens = [cells for _, cells in rows if len(cells) == 16]
    small = all(BLANKS.union("1234").issuperset(cells) for cells in sixteens)
    if small and sixteens and len(sixteens) % 16 == 0 and size is None:
        raise InputError(f"{file} could be 4x4 puzzles or the rows of a 16x16: give --size")
    whole_lines = AREAS if size == 4 or (small and size != 16) else AREAS - {16}
    found = [givens(group, file) for group in groups(rows, whole_lines, file)]
    if size and any(len(puzzle.symbols) != size for puzzle in found):
        raise InputError(f"{file} has a puzzle that is not {size}x{size}")
    return found


def games(file: File, text: str) -> list[Row]:
    """The `data` of each <game>, with its line."""
    found = [game.get("data", "") for game in parse_xml(file, text).iter("game")]
    lines = (at for at, line in enumerate(text.split("\n"), 1) for _ in range(line.count("<game")))
    return [Row(at, [*data]) for at, data in zip(lines, found, strict=False)]


def grid_in(line: str) -> list[str]:
    """A whole grid in one word. The rest of its line is a name, a rating or a solution."""
    for word in WORD.finditer(line):
        placed = len(word[0]) > 16 or not line[: word.start()].strip(' \t"')
        ruled = "-" in word[0] and not any(map(str.isalnum, word[0]))
        if len(word[0]) in AREAS and placed and not (ruled or is_title(word[0])):
            return [*word[0]]
    return []


def is_title(line: str) -> bool:
    """Mostly letters, and not those of a large grid, which end at P."""
    symbols = SYMBOL.findall(line.replace("NONE", ".").replace("NULL", "."))
    letters = [symbol for symbol in symbols if symbol.isalpha() and symbol != "X"]
    if SLIP.search(line) and sum(map(line.count, ",;\t")) > 2:
        return False
    if line.endswith(("= [", "= {")):  # as in a program
        return True
    if len(letters) < 3 or (2 * len(letters) < len(symbols) and not line.startswith(TITLES)):
        return False
    large = len(symbols) in AREAS | {*BOXES} - {*range(10)} or sum(map(line.count, ",;|\t")) > 8
    return not (large and max(letters) <= "P") and not ("," in line and "]" in line)


def drawn_rows(file: File, lines: list[Line]) -> list[Row]:
    """The cells of grids that are drawn in any frame. A line with no symbol is part of the frame,
    unless it is as wide as the rows and has only their blanks."""
    lines = [(at, line) for at, line in lines if not is_title(line)]
    filled = [line for _, line in lines if any(map(str.isalnum, line))]
    for mark in "*-":  # which is no blank if every row has it alike, beside other blanks
        even = len({(line.find(mark), line.count(mark)) for line in filled}) == 1 < len(filled)
        if even and any(blank in filled[0] for blank in ".0_"):
            lines = [(at, line.replace(mark, "!")) for at, line in lines]
    rows = without_index(split_rows(file, lines))
    table = [cells for _, cells in rows if len(cells) > 1]
    size = len(table[0]) - 1 if table else 0
    whole = size in BOXES and 0 in (len(table) % size, len(filled) % size, size + 1 in BOXES)
    if whole and not any(cells[-1] for cells in table):
        rows = [Row(at, cells[:-1]) for at, cells in rows]  # A separator follows every cell.
    rows = [Row(at, cells_of(cells)) for at, cells in rows]
    rows = [row for row in rows if row.cells]
    if not filled:
        return rows
    marked = [row.cells for row in rows if any(map(str.isalnum, str(row)))]
    widths, used = {*map(len, marked)}, {"", "."}.union(*marked)
    ruled = {at for at, line in lines if "+" in line and not any(map(str.isalnum, line))}
    rows = [
        Row(at, cells)
        for at, cells in rows
        if len(cells) in widths and used.issuperset(cells) and at not in ruled
    ]
    return without_spare_rows(rows, *widths) if len(widths) == 1 and widths <= {*BOXES} else rows


def cells_of(fields: list[str]) -> list[str]:
    """A row's fields if each is a cell, or else its words if each is one, or else its symbols."""
    words = [word for word in " ".join(fields).replace("|", " ").split() if SYMBOL.search(word)]
    for cells in [*map(plain_number, fields)], [*map(plain_number, words)]:
        longest = 2 if len(cells) > 9 and len(cells) not in (36, 64, 81) else 1
        if len(cells) in AREAS | {*BOXES} and all(
            cell in BLANKS or (len(cell) <= longest and cell.isalnum()) for cell in cells
        ):
            return cells
    long = [field for field in fields if len(field) > 1]
    if len(fields) in BOXES and len(long) == 1 and long[0].strip("0123456789._*?-X"):
        return fields  # with a slip in one
    return SYMBOL.findall("".join(fields))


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
