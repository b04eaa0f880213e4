"""What a scene holds. The modules that draw one need no more than this."""

import re
from dataclasses import dataclass, field
from typing import TypeGuard

Cell = tuple[int, int]
Point = tuple[float, float]  # x to the right and y downward, at any scale
# A number in the palette, from 0 up, or one of
# "wall", "hole", "given", "visited", "start", "finish", "current", "attacked" and "conflict".
Color = int | str
# Controls, line breaks, what reorders the text around it, and what no file can hold.
UNSAFE = re.compile(
    r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


@dataclass
class Grid:
    """The fields of a `clew.Grid`."""

    rows: int
    columns: int
    labels: dict[Cell, str] = field(default_factory=dict)
    colors: dict[Cell, Color] = field(default_factory=dict)
    walls: list[tuple[Cell, Cell]] = field(default_factory=list)  # between cells, or off the board
    lines: list[list[Cell]] = field(default_factory=list)  # routes through the cells' centers
    sides: dict[Cell, tuple[str, ...]] = field(default_factory=dict)  # clockwise from the top
    conflicts: list[tuple[Cell, Cell]] = field(default_factory=list)  # pairs that break a rule
    chess: bool = False  # checkered, with the label "Q" drawn as a queen
    caption: str = ""  # a remark on the last choice, for the explorer
    ending: str = ""  # why no choice leads on from here, if that should turn out to be so


@dataclass
class Graph:
    """The fields of a `clew.Graph`."""

    labels: list[str]
    edges: list[tuple[int, int]]
    directed: bool = False
    colors: dict[int, Color] = field(default_factory=dict)
    lines: list[list[int]] = field(default_factory=list)  # routes along the edges
    places: list[Point] | None = None
    shapes: list[list[list[Point]]] | None = None  # each vertex's polygons, for a map
    conflicts: list[tuple[int, int]] = field(default_factory=list)  # pairs that break a rule
    caption: str = ""  # a remark on the last choice, for the explorer
    ending: str = ""  # why no choice leads on from here, if that should turn out to be so


Scene = Grid | Graph


def is_numbered(color: Color | None) -> TypeGuard[int]:
    """Whether a color is a number, of Python's or of NumPy's."""
    return color is not None and not isinstance(color, str)


def printable(text: str) -> str:
    """Text from a user's file or arguments, with no power over a terminal or an XML parser."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(label: object) -> str:
    text = str(label)
    return text if text.isprintable() else printable(text).replace("\n", "\\n")
