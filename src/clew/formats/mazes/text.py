"""Finds the drawing of a maze in a text, among titles, sizes and comments."""

import re
from itertools import groupby, pairwise

from clew.formats.files import line_error
from clew.formats.mazes import legend
from clew.formats.mazes.blocks import with_blocks
from clew.formats.mazes.legend import BLOCKS, EMPTY_ROW, FLOORS, MARKS, SIZE, Line, filled
from clew.formats.mazes.lines import with_lines
from clew.formats.mazes.plan import check_size
from clew.formats.mazes.sketch import Ends, Sketch
from clew.results import InputError

MISTYPED = "this looks like a row of the maze, with a mistake"
VOID = ' \t,;"'  # all that is in a spreadsheet's empty row
DRAWN = dict.fromkeys(map(ord, MARKS + BLOCKS + FLOORS + "+|O,;\t"))
RULE = re.compile(r"\s*[=~]{3,}\s*")
NOTE = re.compile(r"\s(?:#|//|<-+) ?[^\W_]{2}")


def parse(name: str, text: str, wall: str = "", floor: str = "") -> Sketch:
    """`wall` and `floor` have the user's own characters for those."""
    if wall or floor:
        everything = legend.translated(name, text, wall, floor)
    else:
        everything = legend.numbered(text.upper().replace("█", "#").replace("·", "."))
    lines = legend.with_target(without_underlines(drawing(name, everything)))
    check_size(name, len(lines), max(len(line.text) for line in lines))
    if filled(lines)[0].text.lstrip()[0] in "+O":
        check_single(name, lines, "+O-")
        return with_lines(name, unindented(name, lines))
    check_skipped(name, lines, everything)
    check_single(name, lines, BLOCKS)
    sketch = with_blocks(name, unindented(name, lines))
    numbers = " ".join(line.text for line in everything if SIZE.fullmatch(line.text))
    if len(re.findall(r"\d+", numbers)) > 3:  # more than a size: they may well be the ends
        sketch.ends = Ends.UNKNOWN
    return sketch


def drawing(name: str, lines: list[Line]) -> list[Line]:
    """The lines of the maze, without the titles, comments and empty lines around them."""
    lines = without_comments([line for line in lines if not RULE.fullmatch(line.text)])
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
                raise line_error(name, number, MISTYPED)
        elif sum(cell in [*BLOCKS, "."] for cell in text.replace(";", ",").split(",")) > 1:
            raise line_error(name, number, MISTYPED)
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
    drawn = filled(lines)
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
