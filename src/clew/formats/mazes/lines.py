"""Mazes whose walls are lines between the cells, as in +-+ and |."""

from itertools import pairwise

from clew.formats.files import line_error
from clew.formats.mazes.legend import MARK, Line, filled, floor_of, mark
from clew.formats.mazes.sketch import Ends, Sketch


def with_lines(name: str, lines: list[Line]) -> Sketch:
    drawn = filled(lines)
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
