"""Reads mazes that are drawn in characters, with walls as lines or as blocks."""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

from clew.formats.files import line_error
from clew.formats.mazes.plan import ARROWS, MOVES, check_size
from clew.formats.mazes.sketch import Ends, Sketch
from clew.results import InputError
from clew.scene import Cell

STARTS, FINISHES = "SA", "EBGF"
BLOCKS, FLOORS = "#@X*", " .-_"
VOID = ' \t,;"'  # all that is in a spreadsheet's empty row
MARKS = STARTS + FINISHES + ARROWS.upper()
MARK = re.compile(f"[{MARKS}]")
SIZE = re.compile(r"\s*\d+([\s,;X]+\d+){0,5}[\s,;]*")
DRAWN = dict.fromkeys(map(ord, MARKS + BLOCKS + FLOORS + "+|O,;\t"))
EMPTY_ROW = "this empty line could be a row of floor: delete it, or fill it with dots"
NOTE = re.compile(r"\s(?:#|//|<-+) ?[^\W_]{2}")


class Line(NamedTuple):
    """A line of the file, with its number for error messages."""

    number: int
    text: str


def parse(name: str, text: str, wall: str = "", floor: str = "") -> Sketch:
    """`wall` and `floor` have the user's own characters for those."""
    texts = translated(text.splitlines(), wall, floor)
    everything = [Line(*pair) for pair in enumerate(texts, 1)]
    lines = with_target(without_underlines(drawing(name, everything)))
    check_size(name, len(lines), max(len(line.text) for line in lines))
    if next(line.text for line in lines if line.text.strip()).lstrip()[0] in "+O":
        check_single(name, lines, "+O-")
        return with_lines(name, unindented(name, lines))
    check_skipped(name, lines, everything)
    check_single(name, lines, BLOCKS)
    sketch = with_blocks(name, unseparated(unindented(name, lines)))
    numbers = " ".join(line.text for line in everything if SIZE.fullmatch(line.text))
    if len(re.findall(r"\d+", numbers)) > 3:  # more than a size: they may well be the ends
        sketch.ends = Ends.UNKNOWN
    return sketch


def translated(texts: list[str], wall: str, floor: str) -> list[str]:
    """In capitals, and with # and a dot for the user's characters. Of 0 and 1, naming one names
    the other. Lines that give a size or a cell stay as they are."""
    if both := {*wall} & {*floor}:
        raise InputError(f"{min(both)!r} cannot be both wall and floor")
    other = {"0": "1", "1": "0"}
    named = dict.fromkeys(wall or other.get(floor, ""), "#")
    named |= dict.fromkeys(floor or other.get(wall, ""), ".")
    cased = {c.swapcase(): square for c, square in named.items() if len(c.swapcase()) == 1}
    table = str.maketrans({"█": "#", "·": "."} | cased | named)
    pairs = [text for text in texts if named and len(text.replace(",", " ").split()) == 2]
    sizes = {text for text in pairs if 2 * len(pairs) <= len(texts) and SIZE.fullmatch(text)}
    return [text if text in sizes else text.translate(table).upper() for text in texts]


def with_target(lines: list[Line]) -> list[Line]:
    """T is the finish if there is just one, and no other. Several are more likely trees."""
    text = "".join(line.text for line in lines)
    if text.count("T") != 1 or any(letter in text for letter in FINISHES):
        return lines
    return [Line(number, text.replace("T", "F")) for number, text in lines]


def drawing(name: str, lines: list[Line]) -> list[Line]:
    """The lines of the maze, without the titles, comments and empty lines around them."""
    lines = without_comments([line for line in lines if not is_rule(line.text)])
    runs = [[*run] for prose, run in groupby(lines, lambda line: is_prose(line.text)) if not prose]
    runs = [run for run in runs if any(line.text.strip(VOID) for line in run)]
    if not runs:
        advice = "draw one with +-| or with #, or name its characters with --wall and --floor"
        if any({*"01"} <= {*line.text} for line in lines):
            advice = "in a grid of 0 and 1 either may be the wall, so give --wall 0 or --wall 1"
        raise InputError(f"{name} has no maze that clew can read: {advice}")
    if len(runs) > 1:
        raise line_error(name, runs[0][-1].number + 1, "there is text in the middle of the maze")
    drawn = [at for at, line in enumerate(runs[0]) if line.text.strip(VOID)]
    width = max(len(runs[0][at].text) for at in drawn)
    kept = [at for at, line in enumerate(runs[0]) if line.text == " " * width] + drawn
    return runs[0][min(kept) : max(kept) + 1]


def is_rule(text: str) -> bool:
    return len(text.strip()) > 2 and not text.strip().strip("=~")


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
        beside = first if number < first.number else last
        if is_noted_row(text.rstrip(), width):
            raise line_error(name, number, "there is text after this row of the maze")
        if len(text) == width and text.strip(" ,;\t"):
            squares = sum(map(text.count, BLOCKS + ".-_"))
            if 2 * squares >= width and has_words(text):
                raise line_error(name, number, "this looks like a row of the maze, with a mistake")
        elif not text.strip(" ,;\t") and is_open_row(text.strip(" "), beside.text):
            raise line_error(name, number, EMPTY_ROW)


def is_noted_row(text: str, width: int) -> bool:
    """Whether squares come first, up to a comment or to a wall at the maze's right side."""
    row = NOTE.split(text)[0]
    if row == text or len(row) < 3:
        row = text[:width]
        if not (len(text) > width > 2 and row[-1] in BLOCKS + "." and text[width].isspace()):
            return False
    return not row.translate(DRAWN) and not text.endswith(row[0] * 2)  # as a banner does


def check_single(name: str, lines: list[Line], walls: str) -> None:
    """An empty line between two outer walls parts two mazes, unless all rows are so parted."""

    def is_outer_wall(text: str) -> bool:
        return 5 * sum(map(text.count, walls)) >= 4 * len(text.strip()) > 8

    drawn = [(at, line) for at, line in enumerate(lines) if line.text.strip()]
    parted = [(above, line) for (a, above), (b, line) in pairwise(drawn) if b > a + 1]
    for above, line in parted if len(parted) < len(drawn) - 1 else ():
        if is_outer_wall(above.text) and is_outer_wall(line.text):
            cause = "does a second maze begin here? Keep one to a file, with no empty line in it"
            raise line_error(name, line.number, cause)


def unindented(name: str, lines: list[Line]) -> list[Line]:
    """Space to the left of a wall is a margin. Beside open floor, it could be more floor."""
    drawn = [line for line in lines if line.text.strip()]
    margin = min(len(text) - len(text.lstrip()) for _, text in drawn)
    if margin and 2 * sum(line.text[margin] == " " for line in drawn) > len(drawn):
        cause = "is the space that begins every row floor? Take it out, or write floor as dots"
        raise line_error(name, drawn[0].number, cause)
    return [Line(number, text[margin:]) for number, text in lines]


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
    solved = "*" in used and is_route(lines)
    if solved and wall == "*" and any("F" in line.text for line in lines):
        raise InputError(f"{name}: is * a wall or a route? Give --wall '*' or --floor '*'")
    floors = FLOORS + "*" * (solved and wall != "*")
    if " " not in used and any(c in FLOORS for c in used):  # so spaces around it mean nothing
        lines = [Line(number, text.strip()) for number, text in lines if text.strip()]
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


def is_route(lines: list[Line]) -> bool:
    """Whether the stars and arrows lead from the start to a finish, as when clew draws a path."""
    marks = {
        (row, column): mark
        for row, line in enumerate(lines)
        for column, mark in enumerate(line.text)
        if mark in MARKS + "*"
    }
    reached = [cell for cell, mark in marks.items() if mark in STARTS]
    finished = False
    for row, column in reached:
        for down, across in MOVES:
            if mark := marks.pop(cell := (row + down, column + across), None):
                finished |= mark in FINISHES
                reached.append(cell)
    return finished and "*" not in marks.values()


def width_of(lines: list[Line], wall: str) -> int:
    """Trailing spaces are floor, except outside a wall that has one gap at most."""
    width = max(len(line.text.rstrip()) for line in lines)
    side = "".join(line.text[width - 1 : width] or " " for line in lines)
    walled = side.count(" ") < 2 and 2 * side.count(wall) > len(side)
    return width if walled else max(len(line.text) for line in lines)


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
    post = top.lstrip()[0]
    pitch = top.find(post, 1)
    if pitch < 2 or top[0] != post or (len(top) - 1) % pitch:
        raise line_error(
            name, drawn[0].number, f"the top wall needs a {post.lower()} at each corner"
        )
    rows = alternating(name, drawn, post)
    sketch = Sketch(name, [], 2, Ends.EITHER)
    for y, line in enumerate(rows):
        text = line.text.rstrip()
        if len(text) > len(top) or (y % 2 == 0 and len(text) < len(top)):
            raise line_error(name, line.number, "this line is not as wide as the top wall")
        line = Line(line.number, text.ljust(len(top)))
        sketch.squares.append((cell_row if y % 2 else wall_row)(name, line, pitch, post))
        for match in MARK.finditer(line.text):
            x = 2 * (match.start() // pitch) + bool(match.start() % pitch)
            cell = beyond(y, len(rows)), beyond(x, len(sketch.squares[0]))
            in_gap = x in (0, len(sketch.squares[0]) - 1) if y % 2 else y in (0, len(rows) - 1)
            in_gap &= match[0].isalpha() and match[0] != "V"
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
    floor = floor_of(name, line, "-" + post, " *")
    if line.text.count(post) != line.text[::pitch].count(post):
        raise line_error(name, line.number, "the corners are not under those of the top wall")
    if any(floor[offset::pitch] != floor[1::pitch] for offset in range(2, pitch)):
        raise line_error(name, line.number, "a wall is drawn only part of the way to its corner")
    row = bytearray(2 * (len(floor) // pitch) + 1)
    row[1::2] = floor[1::pitch]
    return bytes(row)


def cell_row(name: str, line: Line, pitch: int, post: str) -> bytes:
    floor = floor_of(name, line, "|", " .*")
    if floor.count(0) != floor[::pitch].count(0):
        raise line_error(name, line.number, "a | is not under a corner of the top wall")
    row = bytearray(b"\1") * (2 * (len(floor) // pitch) + 1)
    row[::2] = floor[::pitch]
    return bytes(row)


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
