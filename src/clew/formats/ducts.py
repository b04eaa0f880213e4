"""Boards for tours, and the duct files and drawn grids that describe them."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from clew.formats.files import HASH, File, line_error, plain_number, read_text
from clew.formats.graphs.reading import MAX_BYTES, parse_graph
from clew.models.graph import MAX_VERTICES, Graph
from clew.problem import Shared
from clew.results import InputError
from clew.scene import Cell

DUCT_MARKS = {"0": "open", "1": "hole", "2": "start", "3": "finish"}
DRAWN_MARKS = {".": "open", "#": "hole", "X": "hole", "S": "start", "F": "finish", "E": "finish"}
GAP = re.compile(r'[\s,;"]+')
DECIMAL = re.compile(r"(?<![\w.])[0-9][.E][0-9E+]+")
NOTE = re.compile(r"(?<=\S)\s+(#|//)\s*[^\W_]{3}.*")
Lines = list[tuple[int, str]]


@dataclass(frozen=True)
class Board(Shared):
    """A rectangle of squares, some of which may be holes or a tour's ends."""

    rows: int
    columns: int
    holes: frozenset[Cell] = frozenset()
    start: Cell | None = None
    finish: Cell | None = None

    def __post_init__(self) -> None:
        sides = self.rows, self.columns
        if not all(hasattr(side, "__index__") and side > 0 for side in sides):
            raise InputError(f"a board cannot be {self.rows}x{self.columns}")
        if self.rows * self.columns > MAX_VERTICES:
            raise InputError(f"a board may have at most {MAX_VERTICES:,} squares")

    def square(self, cell: Any, role: str) -> Cell:
        """A cell that is checked to be on the board. Its `role` is for the message."""
        match cell:
            case [row, column] if row in range(self.rows) and column in range(self.columns):
                return int(row), int(column)
            case [row, column]:
                last = f"{self.rows - 1},{self.columns - 1}"
                raise InputError(f"the {role} {row},{column} is off the board, 0,0 to {last}")
        raise InputError(f"the {role} must be a row and a column, not {cell!r}")


def read_board(file: File, format: str | None = None) -> Board | Graph:
    """Read a duct file, a drawn grid or a graph."""
    text = read_text(file, MAX_BYTES)
    lines = [(at, line.strip()) for at, line in enumerate(text.upper().splitlines(), 1)]
    lines = [(at, line) for at, line in lines if GAP.sub("", line) and line[:2] != "//"]
    if not format:
        ducts = [(at, bare) for at, line in lines if (bare := re.sub(f"{HASH}.*", "", line))]
        ducts = [(at, DECIMAL.sub(lambda n: plain_number(n[0]), line)) for at, line in ducts]
        ducts = after_title(ducts, r'[0-9\s,;"X]+')
        if is_ducts(ducts):
            return parse_ducts(file, ducts)
        drawn = [(at, NOTE.sub("", line)) for at, line in lines]
        drawn = [(at, line) for at, line in drawn if not re.match(r"#.*[^\W_]{3}", line)]
        drawn = after_title(drawn, r'[.#XSFE\s,;"]+')
        marks = "".join(GAP.sub("", line) for _, line in drawn)
        if re.search("[.#]", marks) and 2 * sum(map(marks.count, DRAWN_MARKS)) > len(marks):
            return parse_drawing(file, drawn)
    graph = parse_graph(file, text, False, format)
    if not format and not any(graph.neighbors) and text.lstrip()[0] not in "{[cp":
        cause = "this is neither a graph with edges nor a board: draw squares as . and holes as #"
        raise line_error(file, lines[0][0] if lines else 1, cause)
    return graph


def after_title(lines: Lines, pattern: str) -> Lines:
    """From the first line that fits the pattern, below a few lines of words or sizes."""
    for top, (_, line) in enumerate(lines[:6]):
        if re.fullmatch(pattern, line):
            return lines[top:]
        fields = GAP.split(line.strip(",;"))
        if 2 * fields.count("0") >= len(fields):  # a row with a slip in it
            break
        if not re.search(r"[^\W\d_]{3}|^[0-9]+[\sX,;]+[0-9]+[,;]*$", line):
            break
    return lines


def is_ducts(lines: Lines) -> bool:
    """In a list of edges or neighbors, 0 does not come twice on a line."""
    if len(lines) < 2:
        return False
    fields = Counter(field for _, line in lines[:1000] for field in GAP.split(line))
    if 2 * fields["0"] > fields.total() and fields["2"] + fields["3"] in (1, 2, 3, 4):
        return True  # even with a slip in it
    if not re.fullmatch(r'[0-9\s,;"X]+', lines[0][1]):
        return False
    sizes, rows = re.findall("[0-9]+", lines[0][1]), [GAP.sub("", line) for _, line in lines[1:]]
    digits = "".join(rows)
    if len(sizes) != 2 or max(map(len, sizes)) > 9:
        rows, digits = ["".join(sizes), *rows], "".join(sizes) + digits
        if set(digits) <= set("01") and all(len(row) == len(rows[0]) > 2 for row in rows):
            return not is_adjacency_matrix(rows)
        return set(digits) <= set(DUCT_MARKS) and digits.count("2") == 1 < digits.count("0")
    fits = int(sizes[0]) * int(sizes[1]) == len(digits) and set(digits) <= set(DUCT_MARKS)
    if fits and digits.count("2") == digits.count("3") == 1:
        return True
    words = [GAP.split(line.strip()) for _, line in lines[1:]]
    return any(row.count("0") > 1 or any(word[:2] == "00" for word in row) for row in words)


def is_adjacency_matrix(rows: list[str]) -> bool:
    symmetric = rows == ["".join(column) for column in zip(*rows, strict=True)]
    return symmetric and "1" in "".join(rows) and all(row[v] == "0" for v, row in enumerate(rows))


def parse_ducts(file: File, lines: Lines) -> Board:
    """The width and height, then 0 to visit, 1 for a hole, 2 for the start and 3 for the finish."""
    sizes = re.findall("[0-9]+", lines[0][1])
    rows = [(at, GAP.sub("", line)) for at, line in lines]
    if len(sizes) != 2 or max(map(len, sizes)) > 9 or "0" in sizes:
        return parse_grid(file, rows, DUCT_MARKS)
    (width, height), rows = map(int, sizes), rows[1:]
    if len(rows) == 1 and len(rows[0][1]) == width * height:
        rows = [(rows[0][0], rows[0][1][row * width :][:width]) for row in range(height)]
    board = parse_grid(file, rows, DUCT_MARKS)
    if (board.columns, board.rows) != (width, height):
        cause = f"this says {width} wide and {height} high, but below is {board.columns} by "
        raise line_error(file, lines[0][0], cause + str(board.rows))
    return board


def parse_drawing(file: File, lines: Lines) -> Board:
    """Spaces may stand between squares. In a maze they are squares, which would be misread."""
    dotted = any("." in line for _, line in lines)
    for at, line in lines:
        uneven = re.search(r'[^\s,;"]{2}', line) and " " in line
        if re.search(r"^[,;]|[,;]\s*[,;]\s*[^\s,;]", line) or (not dotted and line[-1] in ",;"):
            raise line_error(file, at, "is an empty field a square? Write each open one as a dot")
        if uneven or ("  " in line and not dotted):
            raise line_error(file, at, "is a space a square here? Write each open square as a dot")
    return parse_grid(file, [(at, GAP.sub("", line)) for at, line in lines], DRAWN_MARKS)


def parse_grid(file: File, rows: Lines, meanings: dict[str, str]) -> Board:
    cells: dict[str, list[Cell]] = {meaning: [] for meaning in meanings.values()}
    width = len(rows[0][1])
    Board(len(rows), width)
    for row, (at, marks) in enumerate(rows):
        for column, mark in enumerate(marks):
            if mark not in meanings:
                raise line_error(file, at, f"{mark!r} is not one of {' '.join(meanings)}")
            if meanings[mark] in ("start", "finish") and cells[meanings[mark]]:
                raise line_error(file, at, f"a second {meanings[mark]}")
            cells[meanings[mark]].append((row, column))
        if len(marks) != width:
            raise line_error(file, at, f"this row has {len(marks)} squares, and the first {width}")
    start, finish = (next(iter(cells[end]), None) for end in ("start", "finish"))
    return Board(len(rows), width, frozenset(cells["hole"]), start, finish)
