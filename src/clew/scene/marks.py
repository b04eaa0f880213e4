"""A drawing is a set of small marks, so that two similar scenes differ in few of them."""

from functools import lru_cache
from typing import NamedTuple

from clew.scene import Color, one_line

PAPER, SQUARES, FILLS, RULES, WALLS, ROUTES, DISCS, RIMS, ALARMS, LABELS = range(10)
remembered = lru_cache(1 << 14)  # the explorer draws the same marks over and over


class Mark(NamedTuple):
    layer: float
    paint: str  # see `paint.attributes`
    shape: str  # SVG path data; for text, "X Y SIZE"
    text: str = ""


class Drawing(NamedTuple):
    box: tuple[float, ...]  # left, top, width, height
    marks: list[Mark]


@remembered
def label(text: str, x: float, y: float, size: float, room: float, on: Color | None) -> Mark:
    """Text centered on a point, shrunk to fit the room, and readable on that color."""
    text = one_line(text)
    size = min(size, room / (0.68 * max(len(text), 1)))
    ink = "paper" if on == "wall" else "ink" if on is None or isinstance(on, str) else "black"
    return Mark(LABELS, f"text {ink}", f"{x:.1f} {y + 0.35 * size:.1f} {size:.1f}", text)


@remembered
def disc(x: float, y: float, radius: float) -> str:
    arc = f"a{radius:g} {radius:g} 0 1 0"
    return f"M{x - radius:.1f} {y:.1f}{arc} {2 * radius:g} 0{arc} {-2 * radius:g} 0z"
