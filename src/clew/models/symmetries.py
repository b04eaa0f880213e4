"""The eight symmetries of a square: its four quarter turns, each with or without a flip.

A symmetry is a number from 0 to 7. It may transpose the board, and then reverse the order of its
rows, of its columns, or of both. Symmetry 0 moves nothing.
"""

from collections.abc import Collection, Iterable
from typing import TypeVar

from clew.scene import Cell

T = TypeVar("T")
SYMMETRIES = range(8)
FLIP_COLUMNS, FLIP_ROWS, TRANSPOSE = 1, 2, 4
QUARTER_TURNS = 0, TRANSPOSE | FLIP_COLUMNS, FLIP_ROWS | FLIP_COLUMNS, TRANSPOSE | FLIP_ROWS


def image(cells: Iterable[Cell], symmetry: int) -> list[Cell]:
    """Where a symmetry takes each cell of a shape, which ends up in the top left corner.

    >>> image([(0, 0), (0, 1), (0, 2), (1, 0)], QUARTER_TURNS[1])  # clockwise
    [(0, 1), (1, 1), (2, 1), (0, 0)]
    """
    if symmetry & TRANSPOSE:
        cells = [(column, row) for row, column in cells]
    down, across = (-1 if symmetry & flip else 1 for flip in (FLIP_ROWS, FLIP_COLUMNS))
    return normalized([(down * row, across * column) for row, column in cells])


def normalized(cells: list[Cell]) -> list[Cell]:
    """The cells, moved to touch row 0 and column 0."""
    top, left = map(min, zip(*cells, strict=True)) if cells else (0, 0)
    return [(row - top, column - left) for row, column in cells]


def orientations(
    shape: Collection[Cell], among: Iterable[int] = SYMMETRIES
) -> list[tuple[Cell, ...]]:
    """Each different way in which a shape can lie, with its cells in reading order."""
    return sorted({tuple(sorted(image(shape, symmetry))) for symmetry in among})


def symmetries_of(
    board: Collection[Cell], among: Iterable[int] = SYMMETRIES
) -> list[dict[Cell, Cell]]:
    """Each different way in which a normalized board maps onto itself, the identity first."""
    cells = sorted(board)
    images = dict.fromkeys(tuple(image(cells, symmetry)) for symmetry in among)
    return [dict(zip(cells, moved, strict=True)) for moved in images if sorted(moved) == cells]


def turns(sides: tuple[T, ...]) -> tuple[tuple[T, ...], ...]:
    """What is on a square's four sides, clockwise from the top, after 0 to 3 quarter turns."""
    top, right, bottom, left = sides
    return sides, (left, top, right, bottom), (bottom, left, top, right), (right, bottom, left, top)
