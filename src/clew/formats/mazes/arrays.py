"""Reads a maze from rows of numbers, such as a NumPy array."""

from typing import Any

from clew.formats.mazes.plan import check_size
from clew.formats.mazes.sketch import Ends, Sketch, in_rows
from clew.results import InputError
from clew.scene import Cell

NAME = "the array"


def from_array(array: Any, wall: Any, ends: list[Cell]) -> Sketch:
    """Every value but `wall` is floor. If that is None it is 0, unless that looks wrong."""
    value = int(wall) if wall in ("0", "1") else wall or 0
    try:
        if hasattr(array, "astype") and array.ndim == 2 and array.dtype.kind in "biuf":
            check_size(NAME, *array.shape)
            rows = in_rows(((array > value) | (array < value)).tobytes(), array.shape[1])
        else:
            rows = [bytes([square > value or square < value for square in row]) for row in array]
    except TypeError:
        rows = []
    if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise InputError("a maze is a drawing, or rows of equal length with a number for the walls")
    if wall is None and looks_inverted(rows):
        raise InputError(f"is 1 the wall in {NAME}? It goes all around. Give wall=1 or wall=0")
    if wall is not None and 1 not in rim(rows):  # Ends in an outer wall with no gap are its doors.
        for row, column in ends:
            inside = 0 <= row < len(rows) and 0 <= column < len(rows[0])
            if inside and (row in (0, len(rows) - 1) or column in (0, len(rows[0]) - 1)):
                rows[row] = rows[row][:column] + b"\1" + rows[row][column + 1 :]
    return Sketch(
        NAME if wall is not None else f"{NAME} (0 is wall unless wall= says)", rows, 1, Ends.EITHER
    )


def rim(rows: list[bytes]) -> bytes:
    return rows[0] + rows[-1] + b"".join(row[:1] + row[-1:] for row in rows[1:-1])


def looks_inverted(rows: list[bytes]) -> bool:
    """Whether floor goes all around, but for a door or two, with enough walls inside for paths."""
    inside, edge = b"".join(row[1:-1] for row in rows[1:-1]), rim(rows)
    walls = inside.count(0)
    return edge.count(0) <= max(2, len(edge) // 10) and walls > 2 and 5 * walls >= 2 * len(inside)
