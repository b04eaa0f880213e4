"""Matrices of 0 and 1, as nested lists or from NumPy or SciPy."""

from collections.abc import Iterable, Sequence
from typing import Any

from clew.results import InputError


def ones_of(matrix: Any) -> tuple[list[list[int]], int]:
    """The columns that hold a 1 in each row, and the number of columns."""
    parts = [matrix, *matrix] if isinstance(matrix, Sequence) else [matrix]
    is_array = any(hasattr(part, "tocoo") or hasattr(part, "__array__") for part in parts)
    (height, width), entries = array_entries(matrix) if is_array else nested_entries(matrix)
    rows: list[list[int]] = [[] for _ in range(height)]
    for row, column, value in entries:
        if value != 1:
            raise InputError(f"row {row}, column {column} of the matrix is {value!r}, not 0 or 1")
        rows[row].append(column)
    return rows, width


def nested_entries(matrix: Any) -> tuple[tuple[int, int], Iterable[tuple[Any, ...]]]:
    """The shape of a list of rows, and the row, column and value of each entry that is not 0."""
    is_nested = isinstance(matrix, Sequence) and all(isinstance(r, Sequence) for r in matrix)
    if not (matrix and is_nested) or any(isinstance(row, str | bytes) for row in matrix):
        raise InputError("a matrix has two dimensions: give a list of rows")
    if len({*map(len, matrix)}) > 1:
        raise InputError("the rows of a matrix must all have the same length")
    entries = ((r, c, n) for r, row in enumerate(matrix) for c, n in enumerate(row) if n)
    return (len(matrix), len(matrix[0])), entries


def array_entries(matrix: Any) -> tuple[tuple[int, int], Iterable[tuple[Any, ...]]]:
    """The same for a matrix of NumPy's or SciPy's."""
    import numpy as np

    if hasattr(matrix, "tocoo"):
        matrix = matrix.tocoo(copy=True)
        matrix.sum_duplicates()
    else:
        try:
            matrix = np.asarray(matrix)
        except ValueError:
            raise InputError("the rows of a matrix must all have the same length") from None
    if matrix.ndim != 2:
        raise InputError(f"a matrix has two dimensions, not {matrix.ndim}")
    places = matrix.nonzero()
    values = matrix.data[matrix.data != 0] if hasattr(matrix, "tocoo") else matrix[places]
    return matrix.shape, zip(*(part.tolist() for part in (*places, values)), strict=True)
