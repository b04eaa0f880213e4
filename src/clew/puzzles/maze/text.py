"""Reads mazes that are drawn in characters, with walls as lines or as blocks."""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

from clew.puzzles.files import line_error
from clew.puzzles.maze.plan import check_size
from clew.puzzles.maze.sketch import Ends, Sketch
from clew.results import InputError
from clew.scene import Cell

STARTS, FINISHES = "SA", "EBGF"
BLOCKS, FLOORS = "#@X*", " .-_"
MARK = re.compile(f"[{STARTS}{FINISHES}]")
SIZE = re.compile(r"\s*\d+([\s,;X]+\d+){0,5}[\s,;]*")
DRAWN = dict.fromkeys(map(ord, STARTS + FINISHES + BLOCKS + FLOORS + "+|O"))
EMPTY_ROW = "this empty line could be a row of floor: delete it, or fill it with dots"
RULE = re.compile(r"\s*(```|[=~]{3,})\s*")


class Line(NamedTuple):
    number: int
    text: str


def parse(name: str, text: str) -> Sketch:
    text = text.upper().replace("█", "#").replace("\xa0", " ").replace("·", ".")
    everything = [Line(*pair) for pair in enumerate(text.splitlines(), 1)]
    lines = without_underlines(drawing(name, everything))
    check_size(name, len(lines), max(len(line.text) for line in lines))
    if next(line.text for line in lines if line.text.strip()).lstrip()[0] in "+O":
        return with_lines(name, lines)
    check_skipped(name, lines, everything)
    sketch = with_blocks(name, unseparated(lines))
    numbers = " ".join(line.text for line in everything if SIZE.fullmatch(line.text))
    if len(re.findall(r"\d+", numbers)) > 3:  # more than a size: they may well be the ends
        sketch.ends = Ends.UNKNOWN
    return sketch


def drawing(name: str, lines: list[Line]) -> list[Line]:
    """The lines of the maze, without the titles, comments and empty lines around them."""
    lines = without_comments([line for line in lines if not RULE.fullmatch(line.text)])
    runs = [[*run] for prose, run in groupby(lines, lambda line: is_prose(line.text)) if not prose]
    runs = [run for run in runs if any(line.text.strip(" \t,;") for line in run)]
    if not runs:
        raise InputError(f"{name} has no maze in it: draw one with +-| or with #")
    if len(runs) > 1:
        raise line_error(name, runs[0][-1].number + 1, "there is text in the middle of the maze")
    drawn = [at for at, line in enumerate(runs[0]) if line.text.strip(" \t,;")]
    width = max(len(runs[0][at].text) for at in drawn)
    kept = [at for at, line in enumerate(runs[0]) if line.text == " " * width] + drawn
    return runs[0][min(kept) : max(kept) + 1]


def without_underlines(lines: list[Line]) -> list[Line]:
    """Dashes above or below a drawing are a row of it only where its floor is dashes too."""
    drawn = [at for at, line in enumerate(lines) if line.text.strip("- ")]
    inner = lines[drawn[0] : drawn[-1] + 1] if drawn else []
    edges = lines[0].text + lines[-1].text
    if "-" not in edges or len(inner) == len(lines):
        return lines
    text = "\n".join(line.text.strip() for line in inner)
    other_floor = "-" not in text and re.search("[ ._]", text)
    return inner if other_floor or text.startswith(("+", "O")) else lines


def check_skipped(name: str, lines: list[Line], everything: list[Line]) -> None:
    """A row with a note after it, a slip in it or nothing in its fields must not just vanish."""
    kept, first, last = {line.number for line in lines}, lines[0], lines[-1]
    width = max(len(line.text.rstrip()) for line in lines)
    for number, text in everything[max(first.number - 2, 0) : last.number + 1]:
        if number in kept:
            continue
        row, beside = text[:width], first if number < first.number else last
        if len(text.rstrip()) > width > 2 and row[-1] in BLOCKS + "." and text[width].isspace():
            if not row.translate(DRAWN) and not text.rstrip().endswith(row[0] * 2):  # a banner does
                raise line_error(name, number, "there is text after this row of the maze")
        elif len(text) == width and text.strip(" ,;\t"):
            squares = sum(map(text.count, BLOCKS + ".-_"))
            if 2 * squares >= width and has_words(text):
                raise line_error(name, number, "this looks like a row of the maze, with a mistake")
        elif not text.strip(" ,;\t") and is_open_row(text.strip(" "), beside.text):
            raise line_error(name, number, EMPTY_ROW)


def is_open_row(separators: str, beside: str) -> bool:
    """Whether empty fields could be floor, as they are next to a row that is no outer wall."""
    fields = beside.split(separators[0]) if separators else []
    walls = sum(field.strip(' "') in [*BLOCKS] for field in fields)
    return len(fields) == len(separators) + 1 and "." not in beside and walls < len(fields) - 1


def without_comments(lines: list[Line]) -> list[Line]:
    def is_comment(line: Line) -> bool:
        return line.text.lstrip().startswith(("#", "//", ";", "%")) and (
            has_words(line.text) and not line.text.rstrip().endswith("#")
        )

    comments = {line.number for line in lines if is_comment(line)}
    return [
        line
        for line in lines
        if line.number not in comments
        and not (line.text.strip() == "#" and comments & {line.number - 1, line.number + 1})
    ]


def has_words(text: str) -> bool:
    """Whether there is a word that is neither marks and walls nor one mistyped square."""
    if not any(map(str.isalnum, text.translate(DRAWN))):
        return False
    return any(len(word.replace("X", "")) > 1 for word in re.findall(r"[^\W_]+", text))


def is_prose(text: str) -> bool:
    walled = text.lstrip().startswith(("|", "+", "@")) or text.count("X") > 2
    return bool(SIZE.fullmatch(text)) or (has_words(text) and not walled)


def unseparated(lines: list[Line]) -> list[Line]:
    """Squares that have commas, semicolons, tabs or spaces between them, side by side."""
    texts = [line.text for line in lines if line.text.strip()]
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
        if any(floor in text for _, text in spaced for floor in FLOORS[1:]):
            return spaced
    if len(texts) > 2 and all(not text[1::2].strip() for text in texts):
        # Floor is a space too, so only an outer wall with a space after each block shows it.
        sides = texts[0][::2], texts[-1][::2], "".join(text[0] for text in texts)
        if all(2 * sum(map(side.count, BLOCKS)) > len(side) > 2 for side in sides):
            return [Line(number, text[::2]) for number, text in lines]
    return lines


def with_blocks(name: str, lines: list[Line]) -> Sketch:
    used = [c for c in BLOCKS + FLOORS if any(c in line.text.strip() for line in lines)]
    wall = next((c for c in used if c in BLOCKS), "#")
    if " " not in used and any(c in FLOORS for c in used):  # so spaces around it mean nothing
        lines = [Line(number, text.strip()) for number, text in lines if text.strip()]
        for number, text in lines:
            if len(text) != len(lines[0].text):
                cause = f"this row has {len(text)} squares, and the first has {len(lines[0].text)}"
                raise line_error(name, number, cause)
    else:
        lines = without_empty_rows(name, lines, wall)
    width = max(len(line.text) for line in lines)
    squares = [
        floor_of(name, Line(number, text.ljust(width)), wall, FLOORS) for number, text in lines
    ]
    sketch = Sketch(name, squares, 1, Ends.CORNERS if wall == "@" else Ends.EITHER)
    for row, line in enumerate(lines):
        for match in MARK.finditer(line.text):
            mark(sketch, line, match[0], (row, match.start()))
    return sketch


def without_empty_rows(name: str, lines: list[Line], wall: str) -> list[Line]:
    """An empty line could be a row of floor that has lost its spaces, but not between borders."""
    drawn = [line for line in lines if line.text.strip()]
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


def with_lines(name: str, lines: list[Line]) -> Sketch:
    drawn = [line for line in lines if line.text.strip()]
    top = drawn[0].text.rstrip()
    indent, post = len(top) - len(top.lstrip()), top.lstrip()[0]
    pitch = top.find(post, indent + 1) - indent
    if pitch < 2 or (len(top) - indent - 1) % pitch:
        raise line_error(
            name, drawn[0].number, f"the top wall needs a {post.lower()} at each corner"
        )
    rows = alternating(name, drawn, post)
    sketch = Sketch(name, [], 2, Ends.EITHER)
    for y, line in enumerate(rows):
        text = line.text.rstrip()
        if text[:indent].strip() or len(text) > len(top) or (y % 2 == 0 and len(text) < len(top)):
            raise line_error(name, line.number, "this line is not as wide as the top wall")
        line = Line(line.number, text.ljust(len(top))[indent:])
        sketch.squares.append((cell_row if y % 2 else wall_row)(name, line, pitch, post))
        for match in MARK.finditer(line.text):
            x = 2 * (match.start() // pitch) + bool(match.start() % pitch)
            cell = beyond(y, len(rows)), beyond(x, len(sketch.squares[0]))
            in_gap = x in (0, len(sketch.squares[0]) - 1) if y % 2 else y in (0, len(rows) - 1)
            if not (x % 2 and y % 2) and not (in_gap and (x + y) % 2):
                raise line_error(name, line.number, f"{match[0]} is on a wall, not in a cell")
            mark(sketch, line, match[0], cell)
    return sketch


def beyond(square: int, size: int) -> int:
    """The cell of a square, or the one outside if the square is in the outer wall."""
    return size // 2 if square == size - 1 else (square - 1) // 2


def alternating(name: str, drawn: list[Line], post: str) -> list[Line]:
    """Rows of walls and rows of cells, in turn. A row of cells with no walls is an empty line."""
    rows = drawn[:1]
    for above, line in pairwise(drawn):
        has_posts = post in line.text
        if has_posts and len(rows) % 2 and line.number > above.number + 1:
            rows.append(Line(line.number - 1, ""))
        if has_posts == len(rows) % 2:
            raise line_error(name, line.number, "rows of walls and rows of cells must take turns")
        rows.append(line)
    if len(rows) % 2 == 0 or len(rows) == 1:
        raise line_error(name, rows[-1].number, "the maze ends without its bottom wall")
    return rows


def wall_row(name: str, line: Line, pitch: int, post: str) -> bytes:
    floor = floor_of(name, line, "-" + post, " ")
    if line.text.count(post) != line.text[::pitch].count(post):
        raise line_error(name, line.number, "the corners are not under those of the top wall")
    if any(floor[offset::pitch] != floor[1::pitch] for offset in range(2, pitch)):
        raise line_error(name, line.number, "a wall is drawn only part of the way to its corner")
    row = bytearray(2 * (len(floor) // pitch) + 1)
    row[1::2] = floor[1::pitch]
    return bytes(row)


def cell_row(name: str, line: Line, pitch: int, post: str) -> bytes:
    floor = floor_of(name, line, "|", " .")
    if floor.count(0) != floor[::pitch].count(0):
        raise line_error(name, line.number, "a | is not under a corner of the top wall")
    row = bytearray(b"\1") * (2 * (len(floor) // pitch) + 1)
    row[::2] = floor[::pitch]
    return bytes(row)


def floor_of(name: str, line: Line, walls: str, floors: str) -> bytes:
    known = walls + floors + STARTS + FINISHES
    if strange := re.search(f"[^{re.escape(known)}]", line.text):
        raise line_error(
            name,
            line.number,
            f"{strange[0]!r} in column {strange.start() + 1} is not a wall ({walls[0]}), floor, "
            "a start (S or A) or a finish (E, B, G or F)",
        )
    table = bytes.maketrans(known.encode(), bytes(len(walls)).ljust(len(known), b"\1"))
    return line.text.encode().translate(table)


def mark(sketch: Sketch, line: Line, letter: str, cell: Cell) -> None:
    if letter in FINISHES:
        sketch.finishes.append(cell)
    elif sketch.start is None:
        sketch.start = cell
    else:
        places = " and ".join(f"{row},{column}" for row, column in (sketch.start, cell))
        raise line_error(sketch.name, line.number, f"there are two starts, at {places}")
