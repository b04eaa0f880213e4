"""The marks of a `Graph`: a diagram of discs, or a map."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from clew.scene import Graph, Point, marks
from clew.scene.layout import arrange
from clew.scene.marks import Drawing, Mark, disc, label

RADIUS = 10
SPACING = 38  # between the centers of typical nearest neighbors
MAP_SIDE = 400
Ring = tuple[Point, ...]


def draw(graph: Graph) -> Drawing:
    if graph.shapes:
        return draw_map(graph, graph.shapes)
    edges = tuple((one, other) for one, other in graph.edges)
    given = graph.places and tuple((x, y) for x, y in graph.places)
    places, background = diagram(len(graph.labels), edges, graph.directed, given or None)
    drawn = [*background, *highlights(graph, places, RADIUS)]
    for vertex, (x, y) in enumerate(places):
        color = graph.colors.get(vertex)
        paint = f"fill {'paper' if color is None else color}"
        drawn.append(Mark(marks.DISCS, paint, disc(x, y, RADIUS)))
        drawn.append(label(graph.labels[vertex], x, y, 9, 2 * RADIUS - 3, color))
        if isinstance(color, int):  # for those who cannot tell the hues apart
            drawn.append(label(str(color), x + RADIUS + 1, y - RADIUS, 5.5, RADIUS, None))
    return Drawing(bounds(places, 2.6 * RADIUS), drawn)


@lru_cache(4)  # the explorer draws one graph thousands of times
def diagram(
    size: int, edges: tuple[tuple[int, int], ...], directed: bool, given: Ring | None
) -> tuple[list[Point], list[Mark]]:
    places = spread(given or arrange(size, edges))
    drawn = [Mark(marks.RIMS, "stroke edge", disc(x, y, RADIUS)) for x, y in places]
    for one, other in edges:
        shape = link(places[one], places[other], directed, RADIUS)
        drawn.append(Mark(marks.RULES, "stroke edge", shape))
    return places, drawn


def spread(places: Sequence[Point]) -> list[Point]:
    """Scale places so that few discs touch."""
    sample = places[:: len(places) // 100 + 1]
    gaps = sorted(min((math.dist(p, q) for q in places if q != p), default=1) for p in sample)
    scale = SPACING / gaps[len(gaps) // 4] if gaps else 1
    return [(x * scale, y * scale) for x, y in places]


def bounds(points: Sequence[Point], margin: float) -> tuple[float, float, float, float]:
    xs, ys = zip(*points or [(0, 0)], strict=True)
    box = min(xs) - margin, min(ys) - margin, max(xs) - min(xs), max(ys) - min(ys)
    return round(box[0]), round(box[1]), round(box[2] + 2 * margin), round(box[3] + 2 * margin)


def link(start: Point, end: Point, directed: bool, radius: float) -> str:
    """An edge from rim to rim. An arrow bends to its left, to leave room for the one back."""
    a, b = complex(*start), complex(*end)
    if a == b:
        return f"M{a.real - 6:.1f} {a.imag - 8:.1f}a7.5 7.5 0 1 1 12 0"
    bend = (a + b) / 2 - (b - a) * 0.1j * directed
    leaving, arriving = (bend - a) / abs(bend - a), (b - bend) / abs(b - bend)
    a, b = a + leaving * radius, b - arriving * (radius + directed)
    if not directed:
        return f"M{xy(a)}L{xy(b)}"
    head = f"M{xy(b - arriving * (4.5 + 2.4j))}L{xy(b)}L{xy(b - arriving * (4.5 - 2.4j))}"
    return f"M{xy(a)}Q{xy(bend)} {xy(b)}{head}"


def xy(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"


def highlights(graph: Graph, places: Sequence[Point], radius: float) -> Iterator[Mark]:
    steps = [pair for line in graph.lines for pair in pairwise(line)]
    for layer, paint, pairs in (
        (marks.ROUTES, "stroke arc", steps),
        (marks.ALARMS, "stroke alarm", graph.conflicts),
    ):
        for one, other in pairs:
            yield Mark(layer, paint, link(places[one], places[other], graph.directed, radius))


def draw_map(graph: Graph, shapes: list[list[list[Point]]]) -> Drawing:
    box, regions = outlines(Held(shapes))
    drawn = [*highlights(graph, [middle for _, middle, _ in regions], 0)]
    for vertex, (outline, (x, y), room) in enumerate(regions):
        color = graph.colors.get(vertex)
        # Small regions go on top, since one may lie inside another.
        layer = marks.FILLS - room / (2 * MAP_SIDE)
        drawn.append(Mark(layer, f"fill {'paper' if color is None else color}", outline))
        drawn.append(Mark(marks.RULES, "stroke border", outline))
        if room > 1.1 * len(graph.labels[vertex]):
            drawn.append(label(graph.labels[vertex], x, y, 5.5, room, color))
    return Drawing(box, drawn)


class Held:
    """Lets a cache know a map without hashing all of its points."""

    def __init__(self, shapes: list[list[list[Point]]]) -> None:
        self.shapes = shapes

    def __hash__(self) -> int:
        return len(self.shapes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Held) and self.shapes == other.shapes


@lru_cache(2)
def outlines(held: Held) -> tuple[tuple[float, ...], list[tuple[str, Point, float]]]:
    """The map's box, and each region's path data, middle and room for a label."""
    points = [point for rings in held.shapes for ring in rings for point in ring] or [(0, 0)]
    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*points, strict=True))
    scale = MAP_SIDE / (max(right - left, bottom - top) or 1)
    regions = []
    for shape in held.shapes:
        rings = [[complex(x - left, y - top) * scale for x, y in ring] for ring in shape if ring]
        outline = "".join("M" + " ".join(thinned(ring)) + "z" for ring in rings)
        area, middle = max(map(centroid, rings), key=lambda pair: pair[0], default=(0, 0j))
        regions.append((outline, (middle.real, middle.imag), 0.8 * math.sqrt(area)))
    return (-4, -4, round((right - left) * scale) + 8, round((bottom - top) * scale) + 8), regions


def thinned(ring: list[complex]) -> Iterator[str]:
    """The points of a ring, without those too close to tell apart."""
    last = ring[0] + 1
    for point in ring:
        if abs(point - last) > 0.25:
            yield xy(last := point)


def centroid(ring: list[complex]) -> tuple[float, complex]:
    """A polygon's area and center of mass."""
    fans = [((a.conjugate() * b).imag, a + b) for a, b in pairwise([*ring, ring[0]])]
    doubled = sum(cross for cross, _ in fans)
    if not doubled:
        return 0, ring[0]
    return abs(doubled) / 2, sum(cross * total for cross, total in fans) / (3 * doubled)
