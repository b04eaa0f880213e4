"""Sudoku as an exact cover: each cell once, and each symbol once in each row, column and box."""

from functools import cache

from clew.formats.sudokus import BOXES


@cache
def items_of(size: int) -> list[tuple[int, ...]]:
    """Each option's cell, and its symbol in a row, a column and a box."""
    (height, width), area = BOXES[size], size * size
    return [
        (r * size + c, *(k * area + unit * size + n for k, unit in enumerate((r, c, box), 1)))
        for r in range(size)
        for c in range(size)
        for box in [r // height * height + c // width]
        for n in range(size)
    ]
