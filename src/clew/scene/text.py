"""Scenes in characters: lines of spans, each with the color that a terminal may give it."""

from itertools import pairwise

from clew.scene.checks import checked
from clew.scene.data import Cell, Color, Graph, Grid, Scene, is_numbered, one_line

WIDEST = 120  # cells
Span = tuple[str, Color | None]
Line = list[Span]
SYMBOLS: dict[Color | None, str] = {
    "wall": "#",
    "hole": "#",
    "start": "S",
    "finish": "F",
    "current": "@",
    "attacked": "x",
    "conflict": "!",
    "visited": "-",
}


def spans(scene: Scene, widest: int = WIDEST) -> list[Line]:
    if isinstance(scene := checked(scene), Graph):
        return listing(scene)
    if scene.columns > widest:
        return []
    if scene.sides:
        return tiles(scene)
    blocks = "wall" in scene.colors.values()
    cells = contents(scene, blank=" " if blocks or scene.walls else ".")
    if scene.walls:
        return walled(scene, cells)
    narrow = all(len(text) == 1 for row in cells for text, _ in row)
    if blocks and narrow:  # a maze, as its file has it
        return cells
    return [[span for cell in row for span in (cell, (" ", None))] for row in cells]


def contents(grid: Grid, blank: str) -> list[Line]:
    """What each cell shows, all at one width."""
    route = {cell for line in grid.lines for cell in line}

    def show(cell: Cell) -> Span:
        color = grid.colors.get(cell)
        if cell in grid.labels:
            return one_line(grid.labels[cell]), color
        if cell in route and color in (None, "visited"):
            return "*", "route"
        return str(color) if is_numbered(color) else SYMBOLS.get(color, blank), color

    rows = [[show((row, column)) for column in range(grid.columns)] for row in range(grid.rows)]
    width = max((len(text) for row in rows for text, _ in row), default=1)
    return [
        [(text.rjust(width, "#" if color == "wall" else " "), color) for text, color in row]
        for row in rows
    ]


def walled(grid: Grid, cells: list[Line]) -> list[Line]:
    walls = {(min(pair), max(pair)) for pair in grid.walls}
    steps = {(min(pair), max(pair)) for line in grid.lines for pair in pairwise(line)}
    width = len(cells[0][0][0]) + 2 if grid.rows and grid.columns else 0
    lines: list[Line] = []
    for row in range(grid.rows + 1):
        above: Line = [("+", None)]
        for column in range(grid.columns):
            pair = (row - 1, column), (row, column)
            gap = ("*".center(width), "route") if pair in steps else (" " * width, None)
            above += [("-" * width, None) if pair in walls else gap, ("+", None)]
        lines.append(above)
        if row < grid.rows:
            lines.append([])
            for column in range(grid.columns + 1):
                pair = (row, column - 1), (row, column)
                gap = ("*", "route") if pair in steps else (" ", None)
                lines[-1].append(("|", None) if pair in walls else gap)
                if column < grid.columns:
                    text, color = cells[row][column]
                    lines[-1].append((f" {text} ", color))
    return lines


def tiles(grid: Grid) -> list[Line]:
    """Each cell as a box, with a label at each side and one in the middle."""
    side = max(len(one_line(text)) for sides in grid.sides.values() for text in sides)
    middle = max((len(one_line(text)) for text in grid.labels.values()), default=1)
    width = 2 * side + middle + 4
    rule: Line = [("+" + ("-" * width + "+") * grid.columns, None)]
    lines = [rule]
    for row in range(grid.rows):
        box: list[Line] = [[("|", None)] for _ in range(3)]
        for cell in ((row, column) for column in range(grid.columns)):
            top, right, bottom, left = map(one_line, grid.sides.get(cell, [""] * 4))
            label = one_line(grid.labels.get(cell, ""))
            across = f" {left:<{side}} {label:^{middle}} {right:>{side}} "
            for line, text in zip(box, (top, across, bottom), strict=True):
                line += [(text.center(width), grid.colors.get(cell)), ("|", None)]
        lines += [*box, rule]
    return lines


def listing(graph: Graph) -> list[Line]:
    """The routes, then the vertices of each numbered color."""
    names = [*map(one_line, graph.labels)]
    joint = " -> " if graph.directed else " - "
    lines: list[Line] = [[(joint.join(names[v] for v in line), None)] for line in graph.lines]
    classes: dict[int, list[str]] = {}
    for vertex, color in sorted(graph.colors.items()):
        if is_numbered(color):
            classes.setdefault(color, []).append(names[vertex])
    return lines + [
        [(f"{color}:", color), (" " + ", ".join(classes[color]), None)] for color in sorted(classes)
    ]
