"""Mazes whose walls are blocks, with a character for each cell."""

from clew.formats.files import is_mostly, line_error
from clew.formats.mazes import legend
from clew.formats.mazes.legend import BLOCKS, EMPTY_ROW, FLOORS, MARK, Line, filled, floor_of, mark
from clew.formats.mazes.plan import MOVES
from clew.formats.mazes.sketch import Ends, Sketch
from clew.results import InputError


def with_blocks(name: str, drawn: list[Line]) -> Sketch:
    lines = unseparated(drawn)
    used = [c for c in BLOCKS + FLOORS if any(c in line.text.strip() for line in lines)]
    wall = next((c for c in used if c in BLOCKS), "#")
    # With no other walls, clew draws a space between cells, and F for the finish.
    text = "".join(line.text for line in lines)
    like_ours = wall != "*" or (lines != drawn and "F" in text and text[0] + text[-1] != "**")
    solved = "*" in used and like_ours and is_route(lines)
    if solved and wall == "*":
        raise InputError(f"{name}: is * a wall or a route? Give --wall '*' or --floor '*'")
    floors = FLOORS + "*" * solved
    if " " not in used and any(c in FLOORS for c in used):  # so spaces around it mean nothing
        lines = [Line(number, text.strip()) for number, text in filled(lines)]
        for number, text in lines:
            if len(text) != len(lines[0].text):
                cause = f"this row has {len(text)} squares, and the first has {len(lines[0].text)}"
                raise line_error(name, number, cause)
    else:
        lines = without_empty_rows(name, lines, wall)
    width = width_of(lines, wall)
    squares = [
        floor_of(name, Line(at, text[:width].ljust(width)), wall, floors) for at, text in lines
    ]
    ends = Ends.CORNERS if wall == "@" else Ends.EITHER
    sketch = Sketch(name, squares, 1, ends, lines=[line.number for line in lines])
    for row, line in enumerate(lines):
        for match in MARK.finditer(line.text):
            mark(sketch, line, match[0], (row, match.start()))
    return sketch


def unseparated(lines: list[Line]) -> list[Line]:
    """Squares that have commas, semicolons, tabs or spaces between them, side by side."""
    texts = [line.text for line in filled(lines)]
    for separator in ",;\t":
        if all(separator in text.rstrip(" ") for text in texts):
            rows = [[square.strip(' "') or " " for square in t.split(separator)] for _, t in lines]
            if all(len(square) == 1 for row in rows for square in row):
                return [
                    Line(line.number, "".join(row) if line.text else "")
                    for line, row in zip(lines, rows, strict=True)
                ]
    if all(" " not in (bare := text.strip())[::2] and not bare[1::2].strip() for text in texts):
        spaced = [Line(number, text.strip()[::2]) for number, text in lines]
        if any(floor in text for _, text in spaced for floor in ".-_*"):
            return spaced
    if len(texts) > 2 and all(not text[1::2].strip() for text in texts):
        # Floor is a space too, so only an outer wall with a space after each block shows it.
        sides = texts[0][::2], texts[-1][::2], "".join(text[0] for text in texts)
        if all(len(side) > 2 and is_mostly(side, BLOCKS) for side in sides):
            return [Line(number, text[::2]) for number, text in lines]
    return lines


def is_route(lines: list[Line]) -> bool:
    """Whether the stars and arrows lead from the start to a finish, as when clew draws a path."""
    marks = {
        (row, column): mark
        for row, line in enumerate(lines)
        for column, mark in enumerate(line.text)
        if mark in legend.MARKS + "*"
    }
    reached = [cell for cell, mark in marks.items() if mark in legend.STARTS]
    finished = False
    for row, column in reached:
        for down, across in MOVES:
            if mark := marks.pop(cell := (row + down, column + across), None):
                finished |= mark in legend.FINISHES
                reached.append(cell)
    return finished and "*" not in marks.values()


def width_of(lines: list[Line], wall: str) -> int:
    """Trailing spaces are floor, except outside a wall that has one gap at most."""
    width = max(len(line.text.rstrip()) for line in lines)
    side = "".join(line.text[width - 1 : width] or " " for line in lines)
    walled = side.count(" ") < 2 and is_mostly(side, wall)
    return width if walled else max(len(line.text) for line in lines)


def without_empty_rows(name: str, lines: list[Line], wall: str) -> list[Line]:
    """An empty line could be a row of floor that has lost its spaces, but not between borders."""
    drawn = filled(lines)
    width = max(len(line.text) for line in drawn)
    empty = [line for line in lines if not line.text.strip() and len(line.text) < width]
    unbordered = sum(not line.text.startswith(wall) for line in drawn)
    double_spaced = len(empty) > 1 and empty == lines[1::2]
    if empty and not double_spaced and (unbordered > 2 or len(drawn) < 5 or is_open(drawn, wall)):
        raise line_error(name, empty[0].number, EMPTY_ROW)
    dropped = set(empty)
    return [line for line in lines if line not in dropped]


def is_open(lines: list[Line], wall: str) -> bool:
    """Whether the right side has more than an entrance and an exit."""
    width = max(len(line.text.rstrip()) for line in lines)
    return sum(line.text[width - 1 : width] != wall for line in lines) > 2
