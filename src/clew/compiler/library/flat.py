"""Loops over all the cells of a NumPy array that has so many axes, for inlining."""

from collections.abc import Iterator
from typing import Any


def each_cell(array: Any, axes: int) -> Iterator[Any]:
    if axes == 1:
        yield from array
    else:
        for row in array:
            yield from each_cell(row, axes - 1)


def holds(array: Any, axes: int, wanted: Any) -> bool:
    return any(cell == wanted for cell in each_cell(array, axes))


def converted(array: Any, axes: int, cls: type) -> list[Any]:
    return [cls(cell) for cell in each_cell(array, axes)]


def nested(array: Any, axes: int, cls: type) -> list[Any]:
    return converted(array, 1, cls) if axes == 1 else [nested(row, axes - 1, cls) for row in array]


def compared(array: Any, axes: int, test: Any, number: Any) -> list[bool]:
    return [bool(test(cell, number)) for cell in each_cell(array, axes)]


REDUCTIONS = {
    "all": lambda array, axes: all(each_cell(array, axes)),
    "any": lambda array, axes: any(each_cell(array, axes)),
    "count_nonzero": lambda array, axes: sum(1 for cell in each_cell(array, axes) if cell),
    "sum": lambda array, axes: sum(int(cell) for cell in each_cell(array, axes)),
}
