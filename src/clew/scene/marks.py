"""A drawing is a set of small marks, so that two similar scenes differ in few of them."""

from collections.abc import Callable
from copy import copy
from functools import lru_cache, wraps
from typing import Any, NamedTuple, TypeVar

from clew.scene.data import Color, is_numbered, one_line
from clew.scene.paint import hue

T = TypeVar("T")
PAPER, SQUARES, FILLS, RULES, WALLS, ROUTES, DISCS, RIMS, ALARMS, LABELS = range(10)
remembered = lru_cache(1 << 14)  # the explorer draws the same marks over and over


def latest(function: Callable[..., T]) -> Callable[..., T]:
    """Remembers the latest call, for long lists that are quicker to compare than to hash."""
    kept: list[Any] = [None, None]

    @wraps(function)
    def remembering(*arguments: Any) -> T:
        before, result = kept
        if arguments != before:
            result = function(*arguments)
            kept[:] = tuple(map(copy, arguments)), result
        return result  # type: ignore[no-any-return]

    return remembering


class Mark(NamedTuple):
    """One shape or piece of text in a drawing."""

    layer: float
    paint: str  # see `paint.attributes`
    shape: str  # SVG path data; for text, "X Y SIZE"
    text: str = ""


class Drawing(NamedTuple):
    """A scene as marks, with the rectangle that frames them."""

    box: tuple[float, ...]  # left, top, width, height
    marks: list[Mark]


def label(text: str, x: float, y: float, size: float, room: float, on: Color | None) -> Mark:
    """Text centered on a point, shrunk to fit the room, and readable on that color."""
    text = one_line(text)
    size = min(size, room / (0.68 * max(len(text), 1)))
    ink = "paper" if on == "wall" else "black" if is_numbered(on) else "ink"
    return Mark(LABELS, f"text {ink}", f"{x:.1f} {y + 0.35 * size:.1f} {size:.1f}", text)


def filled(color: Color | None) -> str:
    color = "paper" if color is None else color
    hue(color)  # which refuses one that there is not
    return f"fill {color if isinstance(color, str) else int(color)}"


def disc(x: float, y: float, radius: float) -> str:
    arc = f"a{radius:g} {radius:g} 0 1 0"
    return f"M{x - radius:.1f} {y:.1f}{arc} {2 * radius:g} 0{arc} {-2 * radius:g} 0z"
