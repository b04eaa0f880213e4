"""Rows of 0 and 1, as in an adjacency matrix or an exact cover."""

from typing import NamedTuple

from clew.formats.files import plain_number
from clew.formats.rows import MAX_TITLE, Row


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
    fits = (
        len(cells) == len(last) and are_bits(cells[1:] or cells) for _, cells in rows[:MAX_TITLE]
    )
    top = next((at for at, fit in enumerate(fits) if fit), len(rows))
    heading, body = rows[:top], rows[top:]
    if not body or not all(are_bits(cells[1:] or cells) for _, cells in body):
        return None
    if len({places[at] for at, _ in body}) > 1:  # An empty cell must not shift the others.
        return None
    named = not are_bits([cells[0] for _, cells in body])
    width, columns = len(last) - named, []
    sizes = {str(len(body)), str(width)}
    for _, cells in heading:
        if (
            len(cells) in (width, width + 1)
            and len({*cells}) == len(cells)
            and not {*cells} <= sizes
        ):
            columns = cells[-width:]
        elif not any(map(str.isalpha, "".join(cells))) and not {*cells} <= sizes:
            return None
    names = [cells[0] for _, cells in body if named]
    if len({*names}) < len(names) or any(len(cells) != len(last) for _, cells in body):
        return None
    ones = [[at for at, bit in enumerate(cells[named:]) if float(bit)] for _, cells in body]
    return Matrix(ones, width, columns, names)


def unpacked(cells: list[str]) -> list[str]:
    """Bits need nothing between them."""
    return [*cells[0]] if len(cells) == 1 and len(cells[0]) > 2 and are_bits([*cells[0]]) else cells
