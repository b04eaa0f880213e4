"""Scenes: what a problem's `picture` returns. One scene serves text, SVG and the explorer."""

from typing import cast

from clew.scene import data
from clew.scene.checks import checked
from clew.scene.data import Cell, Color, Point, is_numbered, one_line, printable

__all__ = [
    "Cell",
    "Color",
    "Graph",
    "Grid",
    "Point",
    "Scene",
    "checked",
    "is_numbered",
    "one_line",
    "printable",
]


class Drawable:
    """What a user can do with a scene. Drawing is loaded only when it is needed."""

    def text(self) -> str:
        """The scene in characters, or "" if no terminal could show it."""
        from clew.scene.text import spans

        lines = spans(cast(Scene, self))
        return "\n".join("".join(text for text, _ in line).rstrip() for line in lines)

    def svg(self) -> str:
        """The scene as an SVG document."""
        from clew.scene.svg import document

        return document(cast(Scene, self))

    def _repr_svg_(self) -> str:
        return self.svg()


class Grid(data.Grid, Drawable):
    """A board of square cells.

    >>> print(Grid(2, 3, {(0, 1): "Q"}, {(1, 2): "hole"}).text())
    . Q .
    . . #
    """


class Graph(data.Graph, Drawable):
    """Vertices by number, laid out at `places` or as `shapes` if given, and otherwise for you.

    >>> print(Graph(["a", "b", "c"], [(0, 1), (1, 2)], colors={0: 0, 1: 1, 2: 0}).text())
    0: a, c
    1: b
    """


Scene = Grid | Graph
