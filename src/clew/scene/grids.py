"""The marks of a `Grid`."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby, pairwise

from clew.scene import Cell, Color, Grid, marks
from clew.scene.marks import Drawing, Mark, disc, label, remembered

SIDE = 20  # of a cell
MOST_RULED = 150  # rows or columns; more rules than this only turn the board gray
MOST_NUMBERED = 30
CROWN = (
    "m-5 3l-2.2-7.6 3.9 3.6-.3-5.6 2.4 4.6 1.2-5.4 1.2 5.4 2.4-4.6-.3 5.6 3.9-3.6-2.2 7.6z"
    "m-.4 1h10.8v2.4h-10.8z"
)
ENDS: dict[Color, str] = {"start": "S", "finish": "F"}
TOWARD_SIDES = (0, -1), (1, 0), (0, 1), (-1, 0)


def draw(grid: Grid) -> Drawing:
    box = -2, -2, grid.columns * SIDE + 4, grid.rows * SIDE + 4
    drawn = [mark for part in (board, fills, walls, routes, sides, labels) for mark in part(grid)]
    if grid.chess and max(grid.rows, grid.columns) <= MOST_NUMBERED:
        box = -10, -10, box[2] + 8, box[3] + 8
        drawn += coordinates(grid.rows, grid.columns)
    return Drawing(box, drawn)


@cache
def coordinates(rows: int, columns: int) -> list[Mark]:
    places = [(n, -5, center((n, 0))[1]) for n in range(rows)]
    places += [(n, center((0, n))[0], -5) for n in range(columns)]
    size = min(7, 3 + rows / 3)
    return [label(str(n), x, y, size, 9, None)._replace(paint="text edge") for n, x, y in places]


def center(cell: Cell) -> tuple[int, int]:
    return cell[1] * SIDE + SIDE // 2, cell[0] * SIDE + SIDE // 2


def block(row: int, column: int, length: int = 1) -> str:
    return f"M{column * SIDE} {row * SIDE}h{length * SIDE}v{SIDE}h{-length * SIDE}z"


def board(grid: Grid) -> Iterator[Mark]:
    width, height = grid.columns * SIDE, grid.rows * SIDE
    outline = f"M0 0h{width}v{height}H0z"
    yield Mark(marks.PAPER, "fill paper", outline)
    if not grid.walls:
        yield Mark(marks.RULES, "stroke border", outline)
    if max(grid.rows, grid.columns) > MOST_RULED:
        return
    if grid.chess:
        # Stripes that wind opposite ways cancel where they cross.
        across = "".join(block(row, 0, grid.columns) for row in range(1, grid.rows, 2))
        down = "".join(f"M{x} 0v{height}h{SIDE}V0z" for x in range(SIDE, width, 2 * SIDE))
        yield Mark(marks.SQUARES, "fill square", across + down)
    else:
        across = "".join(f"M0 {y}h{width}" for y in range(SIDE, height, SIDE))
        down = "".join(f"M{x} 0v{height}" for x in range(SIDE, width, SIDE))
        layer = marks.SQUARES if "wall" in grid.colors.values() else marks.RULES
        yield Mark(layer, "stroke border" if grid.sides else "stroke rule", across + down)


def fills(grid: Grid) -> list[Mark]:
    blocks = tuple([cell for cell, color in grid.colors.items() if color == "wall"])
    return [fill(*pair) for pair in grid.colors.items() if pair[1] != "wall"] + solid(blocks)


@remembered
def fill(cell: Cell, color: Color) -> Mark:
    shape = disc(*center(cell), 2) if color == "attacked" else block(*cell)
    return Mark(marks.FILLS, f"fill {color}", shape)


@lru_cache(1)
def solid(cells: tuple[Cell, ...]) -> list[Mark]:
    """Walls seldom change, so each row of them is one mark."""
    rows: dict[int, list[str]] = defaultdict(list)
    for (row, _), run in groupby(enumerate(sorted(cells)), lambda p: (p[1][0], p[1][1] - p[0])):
        columns = [column for _, (_, column) in run]
        rows[row].append(block(row, columns[0], len(columns)))
    return [Mark(marks.FILLS, "fill wall", "".join(shapes)) for shapes in rows.values()]


def walls(grid: Grid) -> list[Mark]:
    return fences(tuple(grid.walls))


@lru_cache(1)
def fences(pairs: tuple[tuple[Cell, Cell], ...]) -> list[Mark]:
    rows: dict[int, list[str]] = defaultdict(list)
    for one, other in pairs:
        row, column = max(one, other)
        direction = "v" if one[0] == other[0] else "h"
        rows[row].append(f"M{column * SIDE} {row * SIDE}{direction}{SIDE}")
    return [Mark(marks.WALLS, "stroke wall", "".join(shapes)) for shapes in rows.values()]


def stroke_for(grid: Grid, line: list[Cell]) -> str:
    """A route among numbers is a band below them in a maze, and elsewhere a thread of beads."""
    if len(line) < 2 or not all(cell in grid.labels for cell in line[:2]):
        return "route"
    return "band" if grid.walls or "wall" in grid.colors.values() else "thread"


def routes(grid: Grid) -> Iterator[Mark]:
    for line in grid.lines:
        stroke = stroke_for(grid, line)
        for one, other in pairwise(line):
            yield segment(marks.ROUTES, stroke, one, other)
        for cell in line if stroke == "thread" else ():
            yield from bead(cell, grid.colors.get(cell, "paper"))
    for one, other in grid.conflicts:
        yield clash(one, other) if grid.sides else segment(marks.ALARMS, "alarm", one, other)


def clash(one: Cell, other: Cell) -> Mark:
    """Tiles disagree at the sides that meet, so this frames those two labels."""
    (x, y), (x2, y2) = center(one), center(other)
    mx, my, half = (x + x2) / 2, (y + y2) / 2, SIDE // 2
    diamond = f"M{mx - half:g} {my:g}l{half} -{half} {half} {half} -{half} {half}z"
    return Mark(marks.ROUTES, "stroke clash", diamond)


@remembered
def segment(layer: int, stroke: str, one: Cell, other: Cell) -> Mark:
    return Mark(layer, f"stroke {stroke}", "M{} {}L{} {}".format(*center(one), *center(other)))


@remembered
def bead(cell: Cell, color: Color) -> tuple[Mark, Mark]:
    shape = disc(*center(cell), 6)
    return Mark(marks.DISCS, f"fill {color}", shape), Mark(marks.RIMS, "stroke border", shape)


def sides(grid: Grid) -> Iterator[Mark]:
    for cell, texts in grid.sides.items():
        x, y = center(cell)
        yield Mark(marks.RULES, "stroke rule", f"M{x - 10} {y - 10}l20 20m0-20l-20 20")
        for text, (dx, dy) in zip(texts, TOWARD_SIDES, strict=False):
            room = 6.4 if dx else 11
            yield label(text, x + 6.5 * dx, y + 7 * dy, 3.6, room, grid.colors.get(cell))


def labels(grid: Grid) -> Iterator[Mark]:
    on_route = {cell for line in grid.lines if stroke_for(grid, line) == "thread" for cell in line}
    ends = {cell: ENDS[color] for cell, color in grid.colors.items() if color in ENDS}
    for cell, text in (ends | grid.labels).items():
        x, y = center(cell)
        if grid.chess and text == "Q":
            yield Mark(marks.LABELS, "fill ink", f"M{x} {y}{CROWN}")
        elif cell in grid.sides:
            yield Mark(marks.DISCS, "fill given", disc(x, y, 2.6))
            yield label(text, x, y, 3, 4.6, None)
        else:
            size, room = (6.5, 10.5) if cell in on_route else (11, 15)
            yield label(text, x, y, size, room, grid.colors.get(cell))
