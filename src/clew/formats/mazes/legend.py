"""What the characters in a drawing of a maze mean."""

import re
from typing import NamedTuple

from clew.formats.files import line_error
from clew.formats.mazes.plan import ARROWS
from clew.formats.mazes.sketch import Sketch
from clew.results import InputError
from clew.scene import Cell

STARTS, FINISHES = "SA", "EBGF"
BLOCKS, FLOORS = "#@X*", " .-_"
MARKS = STARTS + FINISHES + ARROWS.upper()
MARK = re.compile(f"[{MARKS}]")
SIZE = re.compile(r"\s*\d+([\s,;X]+\d+){0,5}[\s,;]*")
EMPTY_ROW = "this empty line could be a row of floor: delete it, or fill it with dots"


class Line(NamedTuple):
    """A line of the file, with its number for error messages."""

    number: int
    text: str


def numbered(text: str) -> list[Line]:
    return [Line(*pair) for pair in enumerate(text.splitlines(), 1)]


def filled(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.text.strip()]


def translated(name: str, text: str, wall: str, floor: str) -> list[Line]:
    """In capitals, and with # and a dot for the user's characters. Of 0 and 1, naming one names
    the other. Lines that give a size or a cell stay as they are."""
    if both := {*wall} & {*floor}:
        raise InputError(f"{min(both)!r} cannot be both wall and floor")
    lines = numbered(text)
    if (wall or floor).isdecimal():  # as a program prints or saves an array
        from clew.formats.rows import read_rows

        rows = read_rows(name, text)
        squares = {len(cell) for _, cells in rows for cell in cells}
        if squares == {1} and len({len(cells) for _, cells in rows}) == 1:
            lines = [Line(number, "".join(cells)) for number, cells in rows]
    other = {"0": "1", "1": "0"}
    named = dict.fromkeys(wall or other.get(floor, ""), "#")
    named |= dict.fromkeys(floor or other.get(wall, ""), ".")
    cased = {c.swapcase(): square for c, square in named.items() if len(c.swapcase()) == 1}
    table = str.maketrans({"█": "#", "·": "."} | cased | named)
    pairs = [text for _, text in lines if len(text.replace(",", " ").split()) == 2]
    sizes = {text for text in pairs if 2 * len(pairs) <= len(lines) and SIZE.fullmatch(text)}
    return [Line(at, t if t in sizes else t.translate(table).upper()) for at, t in lines]


def with_target(lines: list[Line]) -> list[Line]:
    """T is the finish if there is just one, and no other. Several are more likely trees."""
    text = "".join(line.text for line in lines)
    if text.count("T") != 1 or any(letter in text for letter in FINISHES):
        return lines
    return [Line(number, text.replace("T", "F")) for number, text in lines]


def floor_of(name: str, line: Line, walls: str, floors: str) -> bytes:
    known = walls + floors + MARKS
    if strange := re.search(f"[^{re.escape(known)}]", line.text):
        raise line_error(
            name,
            line.number,
            f"{strange[0]!r} in column {strange.start() + 1} is not a wall ({walls[0]}), floor, "
            "an arrow, a start (S or A) or a finish (E, B, G or F); --wall and --floor name others",
        )
    table = bytes.maketrans(known.encode(), bytes(len(walls)).ljust(len(known), b"\1"))
    return line.text.encode().translate(table)


def mark(sketch: Sketch, line: Line, letter: str, cell: Cell) -> None:
    if letter in FINISHES:
        sketch.finishes.append(cell)
    elif letter not in STARTS:
        sketch.arrows[cell] = ARROWS.index(letter.lower())
    elif sketch.start is None:
        sketch.start = cell
    else:
        places = " and ".join(f"{row},{column}" for row, column in (sketch.start, cell))
        raise line_error(sketch.name, line.number, f"there are two starts, at {places}")
