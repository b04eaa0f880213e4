"""Says what is wrong with a user's picture, and what would work."""

import reprlib
from collections.abc import Callable, Collection, Mapping
from itertools import islice
from typing import Any, TypeVar

from clew.results import ProblemError
from clew.scene.data import Graph, Grid

S = TypeVar("S")
Test = Callable[[Any], bool]


def is_number(number: Any) -> bool:
    return hasattr(number, "__index__")


def is_cell(cell: Any) -> bool:
    return isinstance(cell, tuple) and len(cell) == 2 and all(map(is_number, cell))


def of(kind: type, fits: Test) -> Test:
    """A mistake of form shows in the first item, and the explorer checks very many pictures."""
    return lambda items: isinstance(items, kind) and all(map(fits, islice(items, 1)))  # type: ignore[call-overload]


CELLS = of(Collection, of(Collection, is_cell)), "[[(row, column), (row, column)]]"
VERTICES = of(Collection, of(Collection, is_number)), "[(0, 1)], with the vertices' numbers"
GRID = {
    **dict.fromkeys(["rows", "columns"], (is_number, "3, a whole number")),
    "labels": (of(Mapping, is_cell), '{(row, column): "text"}'),
    "colors": (of(Mapping, is_cell), "{(row, column): color}"),
    "sides": (of(Mapping, is_cell), '{(row, column): ("top", "right", "bottom", "left")}'),
    **dict.fromkeys(["walls", "lines", "conflicts"], CELLS),
}
GRAPH = {
    "colors": (of(Mapping, is_number), "{0: color}, with the vertices' numbers"),
    **dict.fromkeys(["edges", "lines", "conflicts"], VERTICES),
}


def checked(scene: S) -> S:
    if not isinstance(scene, Grid | Graph):
        raise ProblemError(
            f"picture returned {reprlib.repr(scene)}, not a clew.Grid or clew.Graph: a board is "
            'clew.Grid(rows, columns, labels={(row, column): "text"})'
        )
    for name, (fits, example) in (GRID if isinstance(scene, Grid) else GRAPH).items():
        given = getattr(scene, name)
        is_empty = type(given) in (dict, list) and not given
        if not (is_empty or fits(given)):
            wrong = reprlib.repr(given)
            raise ProblemError(f"a picture's {name} must be like {example}, not {wrong}")
    return scene
