"""Boards for tours, and the duct files and drawn grids that describe them."""

import re
from dataclasses import dataclass
from typing import Any

from clew.formats.files import File, blaming, is_mostly, line_error, read_text
from clew.formats.graphs.reading import HEAD, MAX_BYTES, parse_known, parse_list
from clew.formats.rows import Line, Row, lines_of, read_rows, without_empty, without_titles
from clew.models.graph import MAX_VERTICES, Graph
from clew.problem import Shared
from clew.results import InputError
from clew.scene import Cell

DUCT_MARKS = {"0": "open", "1": "hole", "2": "start", "3": "finish"}
DRAWN_MARKS = {".": "open", "#": "hole", "X": "hole", "S": "start", "F": "finish", "E": "finish"}
# In a drawing # is a hole, so only a word after it makes a comment.
NOTE = re.compile(r"(?:^|\s)(?://|#+(?=[^#/.]*?[^\W_]{3})(?![#XSFE.\s]*$)).*")
SIZES = re.compile(r"([1-9][0-9]{0,8})(?: | ?X ?)([1-9][0-9]{0,8})")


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


def read_board(
    file: File, format: str | None = None, directed: bool | None = None
) -> Board | Graph:
    """Read a duct file, a drawn grid or a graph. The options are those of `read_graph`."""
    text = read_text(file, MAX_BYTES)
    edges = parse_known(file, text, format)
    if not (edges or format):
        head = text[:HEAD].upper()
        head = head if len(text) <= HEAD else head.rpartition("\n")[0] or head
        if is_ducts(duct_rows(file, head), directed is not None):
            return parse_ducts(file, duct_rows(file, text.upper()))
        marks = "".join("".join(row.cells) for row in drawn_rows(file, head))
        if {*".#"} & {*marks} and is_mostly(marks, DRAWN_MARKS):
            return parse_drawing(file, text.upper())
    known, edges = bool(edges), edges or parse_list(file, text, format)
    with blaming(file):
        graph = edges.graph(directed)
    if not (format or known or any(graph.neighbors)):
        cause = "this is neither a graph with edges nor a board: draw squares as . and holes as #"
        raise line_error(file, 1, cause)
    return graph


def duct_rows(file: File, text: str) -> list[Row]:
    rows = without_empty(read_rows(file, text))
    return without_titles(rows, lambda cell: cell.replace("X", "").isdecimal() or cell == "X")


def drawn_rows(file: File, text: str) -> list[Row]:
    """Without any title or size."""

    def is_drawn(cell: str) -> bool:
        return is_mostly(cell, DRAWN_MARKS) or not any(map(str.isalpha, cell))

    rows = without_empty(read_rows(file, text, NOTE))
    rows = rows[bool(rows and SIZES.fullmatch(str(rows[0]))) :]
    rows = without_titles(rows, is_drawn) or rows
    return rows[bool(rows and SIZES.fullmatch(str(rows[0]))) :]


def is_ducts(rows: list[Row], has_direction: bool) -> bool:
    """In a list of edges or neighbors, 0 does not come twice on a line."""
    sizes = rows and SIZES.fullmatch(str(rows[0]))
    lines = ["".join(row.cells) for row in rows[bool(sizes) :]]
    marks = "".join(lines)
    if len(rows) < 2 or not is_mostly(marks, DUCT_MARKS):
        return False
    if sizes or len(rows[0].filled()) == 2:
        fits = sizes and int(sizes[1]) * int(sizes[2]) == len(marks) and {*marks} <= {*DUCT_MARKS}
        twice = (cells.count("0") > 1 or cells[0][:2] == "00" for _, cells in rows[1:])
        return bool(fits and marks.count("2") == marks.count("3") == 1) or any(twice)
    if {*marks} <= {*"01"} and all(len(line) == len(lines[0]) > 2 for line in lines):
        return not is_adjacency_matrix(lines, has_direction)
    ends, zeros = marks.count("2") + marks.count("3"), marks.count("0")
    if 2 * sum(row.cells.count("0") for row in rows) > sum(len(row.cells) for row in rows):
        return 0 < ends < 5 and not is_headed(rows)  # even with a slip in it
    return {*marks} <= {*DUCT_MARKS} and marks.count("2") == 1 < zeros


def is_adjacency_matrix(lines: list[str], has_direction: bool) -> bool:
    if has_direction or len(lines) != len(lines[0]):
        return len(lines) == len(lines[0])
    symmetric = lines == ["".join(column) for column in zip(*lines, strict=True)]
    return symmetric and "1" in "".join(lines) and all(row[v] == "0" for v, row in enumerate(lines))


def is_headed(rows: list[Row]) -> bool:
    """Whether the first row numbers the columns, as pandas does above a matrix."""
    return rows[0].filled() == [*map(str, range(len(rows) - 1))]


def parse_ducts(file: File, rows: list[Row]) -> Board:
    """The width and height, then 0 to visit, 1 for a hole, 2 for the start and 3 for the finish."""
    lines = [(at, "".join(cells)) for at, cells in rows]
    if not (sizes := SIZES.fullmatch(str(rows[0]))):
        return parse_grid(file, lines, DUCT_MARKS)
    width, height, lines = int(sizes[1]), int(sizes[2]), lines[1:]
    if len(lines) == 1 and len(marks := lines[0][1]) == width * height:
        lines = [(lines[0][0], marks[at : at + width]) for at in range(0, len(marks), width)]
    board = parse_grid(file, lines, DUCT_MARKS)
    if (board.columns, board.rows) != (width, height):
        cause = f"this says {width} wide and {height} high, but below is {board.columns} by "
        raise line_error(file, rows[0].line, cause + str(board.rows))
    return board


def parse_drawing(file: File, text: str) -> Board:
    """Spaces may stand between squares. In a maze they are squares, which would be misread."""
    rows, lines = drawn_rows(file, text), dict(lines_of(text, NOTE))
    dotted = any("." in cell for row in rows for cell in row.cells)
    for row in rows:
        if "" in row.cells[: len(row.filled()) if dotted else None] and "\t" not in lines[row.line]:
            raise line_error(file, row.line, "is an empty field a square? Write a dot for each")
        uneven = " " in str(row) and any(len(cell) > 1 for cell in row.cells)
        if uneven or " " in "".join(row.cells) or ("  " in lines[row.line] and not dotted):
            raise line_error(file, row.line, "is a space a square here? Write a dot for each")
    return parse_grid(file, [(at, "".join(cells)) for at, cells in rows], DRAWN_MARKS)


def parse_grid(file: File, rows: list[Line], meanings: dict[str, str]) -> Board:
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
