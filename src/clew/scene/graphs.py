"""The marks of a `Graph`: a diagram of discs, or a map."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from clew.scene import marks
from clew.scene.data import Color, Graph, Point, is_numbered
from clew.scene.layout import arrange
from clew.scene.marks import Drawing, Mark, disc, filled, label, latest, remembered

RADIUS = 10
SPACING = 38  # between the centers of typical nearest neighbors
MAP_SIDE = 400
MOST_JOINED = 64  # shapes in one mark
Region = tuple[str, Point, float]  # its path data, its middle, and the room for a label


def draw(graph: Graph) -> Drawing:
    colors = map(graph.colors.get, range(len(graph.labels)))
    if graph.shapes:
        (box, borders), regions = outlines(graph.shapes)
        lines = highlights(graph, [middle for _, middle, _ in regions], 0)
        names = [*graph.labels]
        for at in alone(graph):  # which is outlined, and named however small it is
            outline, (x, y), _ = regions[at]
            name, names[at] = label(names[at], x, y, 6, MAP_SIDE, graph.colors.get(at)), ""
            borders = [*borders, Mark(marks.ROUTES, "stroke focus", outline), name]
        return Drawing(box, [*borders, *lines, *chain(*map(region, regions, names, colors))])
    edges, given = [*map(tuple, graph.edges)], [*map(tuple, graph.places or ())]
    (box, background), places = diagram(len(graph.labels), edges, graph.directed, given)
    rings = [Mark(marks.ALARMS, "stroke focus", disc(*places[v], RADIUS + 2)) for v in alone(graph)]
    lines = chain(highlights(graph, places, RADIUS), rings)
    return Drawing(box, [*background, *lines, *chain(*map(vertex, places, graph.labels, colors))])


def alone(graph: Graph) -> list[int]:
    """A route of one vertex marks that vertex."""
    return [line[0] for line in graph.lines if len(line) == 1]


@remembered
def vertex(place: Point, text: str, color: Color | None) -> list[Mark]:
    x, y = place
    drawn = [
        Mark(marks.DISCS, filled(color), disc(x, y, RADIUS)),
        label(text, x, y, 9, 2 * RADIUS - 3, color),
    ]
    if is_numbered(color):  # for those who cannot tell the hues apart
        drawn.append(label(str(color), x + RADIUS + 1, y - RADIUS, 5.5, RADIUS, None))
    return drawn


@latest
def diagram(
    size: int, edges: list[tuple[int, int]], directed: bool, given: list[Point]
) -> tuple[Drawing, list[Point]]:
    """What does not change as the graph is colored, and the places of its vertices."""
    places = spread(given or arrange(size, edges))
    rims = [disc(x, y, RADIUS) for x, y in places]
    links = [link(places[one], places[other], directed, RADIUS) for one, other in edges]
    drawn = [*joined(marks.RIMS, "stroke edge", rims), *joined(marks.RULES, "stroke edge", links)]
    return Drawing(bounds(places, 2.6 * RADIUS), drawn), places


def joined(layer: int, paint: str, shapes: list[str]) -> Iterator[Mark]:
    for at in range(0, len(shapes), MOST_JOINED):
        yield Mark(layer, paint, "".join(shapes[at : at + MOST_JOINED]))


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


@remembered
def region(shape: Region, text: str, color: Color | None) -> list[Mark]:
    outline, (x, y), room = shape
    # Small regions go on top, since one may lie inside another.
    fill = Mark(marks.FILLS - room / (2 * MAP_SIDE), filled(color), outline)
    return [fill, label(text, x, y, 5.5, room, color)] if room > 1.1 * len(text) > 0 else [fill]


@latest
def outlines(shapes: list[list[list[Point]]]) -> tuple[Drawing, list[Region]]:
    """A map's borders, and its regions."""
    points = [point for rings in shapes for ring in rings for point in ring] or [(0, 0)]
    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*points, strict=True))
    scale = MAP_SIDE / (max(right - left, bottom - top) or 1)
    regions = []
    for shape in shapes:
        rings = [[complex(x - left, y - top) * scale for x, y in ring] for ring in shape if ring]
        outline = "".join("M" + " ".join(thinned(ring)) + "z" for ring in rings)
        area, middle = max(map(centroid, rings), key=lambda pair: pair[0], default=(0, 0j))
        regions.append((outline, (middle.real, middle.imag), 0.8 * math.sqrt(area)))
    box = -4, -4, round((right - left) * scale) + 8, round((bottom - top) * scale) + 8
    borders = joined(marks.RULES, "stroke border", [outline for outline, _, _ in regions])
    return Drawing(box, [*borders]), regions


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
