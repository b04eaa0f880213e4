"""The marks of a `Grid`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, groupby, repeat

from clew.scene import marks
from clew.scene.data import Cell, Color, Grid
from clew.scene.marks import Drawing, Mark, disc, filled, label, latest, remembered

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
    blocks = [cell for cell, color in grid.colors.items() if color == "wall"]
    colors = grid.colors
    if blocks:
        colors = {cell: color for cell, color in colors.items() if color != "wall"}
    strokes = [stroke_for(grid, line, bool(blocks or grid.walls)) for line in grid.lines]
    threads = (line for line, own in zip(grid.lines, strokes, strict=True) if own == "thread")
    beads = dict.fromkeys(chain(*threads))
    drawn = [
        *board(grid.rows, grid.columns, grid.chess, *map(bool, (grid.walls, blocks, grid.sides))),
        *map(fill, colors, colors.values()),
        *solid(blocks),
        *fences(grid.walls),
        *chain(*map(route, strokes, grid.lines)),
        *chain(*map(bead, beads, map(colors.get, beads))),
        *(clash(*pair) if grid.sides else segment("alarm", *pair) for pair in grid.conflicts),
        *chain(
            *map(sides, grid.sides, map(tuple, grid.sides.values()), map(colors.get, grid.sides))
        ),
        *labels(grid, colors, beads),
    ]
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


@remembered
def board(
    rows: int, columns: int, chess: bool, has_walls: bool, has_blocks: bool, has_sides: bool
) -> list[Mark]:
    width, height = columns * SIDE, rows * SIDE
    outline = f"M0 0h{width}v{height}H0z"
    drawn = [Mark(marks.PAPER, "fill paper", outline)]
    if not has_walls:
        drawn.append(Mark(marks.RULES, "stroke border", outline))
    if max(rows, columns) > MOST_RULED:
        return drawn
    if chess:
        # Stripes that wind opposite ways cancel where they cross.
        across = "".join(block(row, 0, columns) for row in range(1, rows, 2))
        down = "".join(f"M{x} 0v{height}h{SIDE}V0z" for x in range(SIDE, width, 2 * SIDE))
        return [*drawn, Mark(marks.SQUARES, "fill square", across + down)]
    across = "".join(f"M0 {y}h{width}" for y in range(SIDE, height, SIDE))
    down = "".join(f"M{x} 0v{height}" for x in range(SIDE, width, SIDE))
    layer = marks.SQUARES if has_blocks else marks.RULES
    return [*drawn, Mark(layer, "stroke border" if has_sides else "stroke rule", across + down)]


@remembered
def fill(cell: Cell, color: Color) -> Mark:
    shape = disc(*center(cell), 2) if color == "attacked" else block(*cell)
    return Mark(marks.FILLS, filled(color), shape)


@latest
def solid(cells: list[Cell]) -> list[Mark]:
    """Walls seldom change, so each row of them is one mark."""
    rows: dict[int, list[str]] = defaultdict(list)
    for (row, _), run in groupby(enumerate(sorted(cells)), lambda p: (p[1][0], p[1][1] - p[0])):
        columns = [column for _, (_, column) in run]
        rows[row].append(block(row, columns[0], len(columns)))
    return [Mark(marks.FILLS, "fill wall", "".join(shapes)) for shapes in rows.values()]


@latest
def fences(pairs: list[tuple[Cell, Cell]]) -> list[Mark]:
    rows: dict[int, list[str]] = defaultdict(list)
    for one, other in pairs:
        row, column = max(one, other)
        direction = "v" if one[0] == other[0] else "h"
        rows[row].append(f"M{column * SIDE} {row * SIDE}{direction}{SIDE}")
    return [Mark(marks.WALLS, "stroke wall", "".join(shapes)) for shapes in rows.values()]


def stroke_for(grid: Grid, line: list[Cell], in_maze: bool) -> str:
    """A route among numbers is a band below them in a maze, and elsewhere a thread of beads."""
    if len(line) < 2 or not all(cell in grid.labels for cell in line[:2]):
        return "route"
    return "band" if in_maze else "thread"


def route(stroke: str, line: list[Cell]) -> Iterator[Mark]:
    return map(segment, repeat(stroke), line, line[1:])


def clash(one: Cell, other: Cell) -> Mark:
    """Tiles disagree at the sides that meet, so this frames those two labels."""
    (x, y), (x2, y2) = center(one), center(other)
    mx, my, half = (x + x2) / 2, (y + y2) / 2, SIDE // 2
    diamond = f"M{mx - half:g} {my:g}l{half} -{half} {half} {half} -{half} {half}z"
    return Mark(marks.ROUTES, "stroke clash", diamond)


@remembered
def segment(stroke: str, one: Cell, other: Cell) -> Mark:
    layer = marks.ALARMS if stroke == "alarm" else marks.ROUTES
    return Mark(layer, f"stroke {stroke}", "M{} {}L{} {}".format(*center(one), *center(other)))


@remembered
def bead(cell: Cell, color: Color | None) -> tuple[Mark, Mark]:
    shape = disc(*center(cell), 6)
    return Mark(marks.DISCS, filled(color), shape), Mark(marks.RIMS, "stroke border", shape)


@remembered
def sides(cell: Cell, texts: tuple[str, ...], on: Color | None) -> list[Mark]:
    x, y = center(cell)
    drawn = [Mark(marks.RULES, "stroke rule", f"M{x - 10} {y - 10}l20 20m0-20l-20 20")]
    for text, (dx, dy) in zip(texts, TOWARD_SIDES, strict=False):
        words = str(text).split(" ", 1)  # two short lines can be larger than one long one
        size = 3.6 if len(words) == 1 else 2
        for at, word in enumerate(words):
            down = 7 * dy + size * (at - (len(words) - 1) / 2)
            drawn.append(label(word, x + 6.5 * dx, y + down, size, 6.4 if dx else 11, on))
    return drawn


def labels(grid: Grid, colors: dict[Cell, Color], beads: dict[Cell, None]) -> Iterable[Mark]:
    texts = grid.labels
    if not ENDS.keys().isdisjoint(colors.values()):
        texts = {cell: ENDS[color] for cell, color in colors.items() if color in ENDS} | texts
    styles = dict.fromkeys(beads, "bead") | dict.fromkeys(grid.sides, "tile")
    usual = repeat("chess" if grid.chess else "plain")
    ons = map(grid.colors.get, texts)
    return chain(*map(lettering, texts, texts.values(), map(styles.get, texts, usual), ons))


@remembered
def lettering(cell: Cell, text: str, style: str, on: Color | None) -> list[Mark]:
    x, y = center(cell)
    if style == "chess" and text == "Q":
        return [Mark(marks.LABELS, "fill ink", f"M{x} {y}{CROWN}")]
    if style == "tile":
        return [Mark(marks.DISCS, "fill given", disc(x, y, 2.6)), label(text, x, y, 3, 4.6, None)]
    size, room = (6.5, 10.5) if style == "bead" else (11, 15)
    return [label(text, x, y, size, room, on)]
