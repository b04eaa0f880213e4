"""Draws a plan: as a scene, and as text that can be read back."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from clew.formats.mazes.plan import ARROWS, MOVES, Plan
from clew.formats.mazes.sketch import is_inside
from clew.scene import Cell, Color, Grid


@dataclass
class Report(Grid):
    """A picture whose text has a line under it."""

    note: str = ""
    printed: bool = True  # or else it has no text, and the solution is printed instead

    def text(self) -> str:
        drawing = super().text() if self.printed else ""
        rows = drawing.split("\n")
        if drawing and max(map(len, rows)) <= self.columns and has_open_side(rows, self.columns):
            drawing = "\n".join(row.ljust(self.columns).replace(" ", ".") for row in rows)
        return drawing and f"{drawing}\n{self.note}".rstrip("\n")


def has_open_side(rows: list[str], columns: int) -> bool:
    """Whether floor that is drawn as spaces would be lost in the margins."""
    indented = all(row.startswith(" ") for row in rows)
    return indented or not all(rows) or max(map(len, rows)) < columns


def draw(
    plan: Plan,
    lines: Iterable[Iterable[Cell]],
    labels: dict[Cell, str] | None = None,
    colors: dict[Cell, Color] | None = None,
    note: str = "",
) -> Report:
    grid = Report(plan.rows, plan.columns, lines=[[*line] for line in lines], note=note)
    colors = {**(colors or {}), plan.cell(plan.start): "start"}
    colors |= {plan.cell(square): "finish" for square in sorted(plan.finishes)}
    labels = {
        cell: arrow
        for cell, arrow in arrows(plan).items()
        if cell not in colors or colors[cell] not in ("start", "finish")
    } | (labels or {})
    grid.labels = {cell: label for cell, label in labels.items() if is_inside(plan, cell)}
    grid.colors = {cell: color for cell, color in colors.items() if is_inside(plan, cell)}
    blocks, walls = structure(plan)
    grid.colors |= blocks
    grid.walls += walls
    return grid


@lru_cache(1)  # the explorer draws one maze thousands of times
def structure(plan: Plan) -> tuple[dict[Cell, Color], list[tuple[Cell, Cell]]]:
    blocks: dict[Cell, Color] = {}
    walls = []
    for cell in product(range(plan.rows), range(plan.columns)):
        square = plan.square(cell)
        if not plan.floor[square]:
            blocks[cell] = "wall"
        elif plan.scale == 2:
            for (down, across), step in zip(MOVES, plan.steps, strict=True):
                other = cell[0] + down, cell[1] + across
                if not plan.floor[square + step] and (step > 0 or not is_inside(plan, other)):
                    walls.append((cell, other))
    return blocks, walls


@lru_cache(1)
def arrows(plan: Plan) -> dict[Cell, str]:
    return {plan.cell(at): ARROWS[arrow - 1] for at, arrow in enumerate(plan.arrows) if arrow}


def to_text(plan: Plan) -> str:
    """With + - | or with # and dots. A start that is also a finish cannot be shown as both."""
    text, width = bytearray(plan.floor), plan.width
    for y, at in enumerate(range(0, len(text), width)):
        for x in range(2):
            wall, floor = b"#." if plan.scale == 1 else (b"  ", b"| ", b"- ", b"+ ")[y % 2 * 2 + x]
            squares = slice(at + x, at + width, 2)
            text[squares] = text[squares].translate(bytes([wall, floor]).ljust(256))
    for cell, arrow in arrows(plan).items():
        text[plan.square(cell)] = ord(arrow)
    for square in plan.finishes:
        text[square] = ord("E")
    text[plan.start] = ord("S")
    rows = (text[at + 1 : at + width - 1] for at in range(width, len(text) - width, width))
    return "".join(row.decode().rstrip() + "\n" for row in rows)
