"""Rows of 0 and 1, as in an adjacency matrix or an exact cover."""

from typing import NamedTuple

from clew.formats.files import plain_number
from clew.formats.rows import MAX_TITLE, Row, is_numbering


class Matrix(NamedTuple):
    """The columns that hold a 1 in each row. Names that the file does not give are missing."""

    ones: list[list[int]]
    width: int
    columns: list[str]
    rows: list[str]


def are_bits(cells: list[str]) -> bool:
    return {*map(plain_number, {*cells})} <= {"0", "1"}


def bit_matrix(rows: list[Row]) -> Matrix | None:
    """None unless the rows are a matrix, below any titles, its size and the columns' names."""
    places = {at: tuple(n for n, cell in enumerate(cells) if cell) for at, cells in rows}
    rows = [Row(row.line, cells) for row in rows if (cells := unpacked(row.filled()))]
    last = rows[-1].cells if rows else []
    fits = (len(row.cells) == len(last) and is_body(row) for row in rows[:MAX_TITLE])
    top = next((at for at, fit in enumerate(fits) if fit), len(rows))
    heading, body = rows[:top], rows[top:]
    # The same places, since an empty cell must not shift the others.
    layouts = {(places[at], len(cells)) for at, cells in body}
    if len(layouts) != 1 or not all(map(is_body, body)):
        return None
    names = [] if are_bits(firsts := [cells[0] for _, cells in body]) else firsts
    width, columns = len(last) - bool(names), []
    for _, cells in heading:
        if {*cells} <= {str(len(body)), str(width)}:
            continue
        if len(cells) in (width, width + 1) and are_names(cells[-width:]):
            columns = cells[-width:]
        elif 2 * sum(map(str.isdecimal, cells)) > len(cells):  # so it is no title
            return None
    rows_of_bits = (cells[-width:] for _, cells in body)
    ones = [[at for at, bit in enumerate(bits) if float(bit)] for bits in rows_of_bits]
    return Matrix(ones, width, columns, names) if are_names(names) else None


def is_body(row: Row) -> bool:
    return are_bits(row.cells[1:] or row.cells)


def are_names(cells: list[str]) -> bool:
    """As opposed to bits with a slip among them."""
    return is_numbering(cells) or len({*cells} - {"0", "1"}) == len(cells)


def unpacked(cells: list[str]) -> list[str]:
    """Bits need nothing between them."""
    return [*cells[0]] if len(cells) == 1 and len(cells[0]) > 2 and are_bits([*cells[0]]) else cells
