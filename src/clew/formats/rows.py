"""The one reader of table-like text. A line is empty, a comment, a rule, or a row of cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from clew.formats.files import File, line_error, plain_number

HASH = r"#(?!N/A|[A-Z/0]+[!?])"  # begins a comment, unlike a spreadsheet's #N/A or #REF!
COMMENT = re.compile(rf"(?:^|(?<=\s))(?:{HASH}|//).*|{HASH} .*")
BETWEEN_LISTS = re.compile(r"\](?:, *| +)\[")
# A row of a printed list, perhaps after `grid = np.array(`
LIST = re.compile(
    r'(?:[\w.]+ ?= ?|\{"\w+": ?)?(?:[\w.]*array)?[\[({][\[({ ]*+([^][(){}]*+)[\])}][\])},; ]*', re.I
)
PYTHON_STRING = re.compile(r"""(?<![^\s,])(?:"([^"]*)"|'([^']*)')""")
# A line, which goes on within a quoted cell. A lone quotation mark is a ditto, and opens none.
RECORD = re.compile(r'^(?:(?<![^\n,;\t])"(?!\n)(?:[^"]|"")*+"(?![^\n,;\t])|.)*+', re.MULTILINE)
QUOTED = re.compile(r'"[^"]*"')
BARS = str.maketrans("│┃║", "|||")
RULE = re.compile(r"[ ,;\t]*+[][(){}]++[ ,;\t]*+|(?=[\W_]*+$).*(?:---|===|\+-|[─━═]).*")
MARKS = "\t;,|"
SAMPLE = 1000  # lines that show the separator
SPACE = " "  # as a separator, any run of spaces, tabs, commas and semicolons
MAX_TITLE = 20  # lines
Line = tuple[int, str]  # its number, and its text


class Row(NamedTuple):
    """A line of a file, by its number, split into cells."""

    line: int
    cells: list[str]

    def filled(self) -> list[str]:
        return [*filter(None, self.cells)] if "" in self.cells else self.cells

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def __str__(self) -> str:
        return " ".join(self.filled())[:40]


def read_rows(file: File, text: str, comment: re.Pattern[str] = COMMENT) -> list[Row]:
    """The rows of a table, in which a spreadsheet's 16.0 is 16.

    >>> read_rows("", "# sizes\\na; 1,5; 16.0\\n---\\nb;; 2")
    [Row(line=2, cells=['a', '1,5', '16']), Row(line=4, cells=['b', '', '2'])]
    """
    lines = without_rules(lines_of(text, comment))
    return [Row(at, [*map(plain_number, cells)]) for at, cells in split_rows(file, lines)]


def without_empty(rows: list[Row]) -> list[Row]:
    return [row for row in rows if any(row.cells)]


def lines_of(text: str, comment: re.Pattern[str] = COMMENT) -> list[Line]:
    """Those with more than a `comment`, which has a #, % or /. A nested list's rows are lines."""
    text = text if text.isascii() else text.translate(BARS)
    lines = records(text) if '"' in text else enumerate(text.split("\n"), 1)
    if any(mark in text for mark in "#%/"):
        lines = ((at, uncommented(line, comment)) for at, line in lines)
    if "[" in text:
        lists = ((at, BETWEEN_LISTS.sub("],\n[", line)) for at, line in lines)
        lines = ((at, row) for at, line in lists for row in line.split("\n"))
    return [(at, bare) for at, line in lines if (bare := line.strip(" "))]


def records(text: str) -> Iterator[Line]:
    """The lines, with a space for each line break in a quoted cell."""
    at = 1
    for record in RECORD.findall(text):
        yield at, record.replace("\n", " ")
        at += 1 + record.count("\n")


def uncommented(line: str, comment: re.Pattern[str]) -> str:
    found = comment.search(
        QUOTED.sub(lambda cell: "_" * len(cell[0]), line) if '"' in line else line
    )
    return line[: found.start()] if found else line


def without_rules(lines: list[Line]) -> list[Line]:
    """Drop drawn lines, and those with just the bracket around a list."""
    return [line for line in lines if line[1][:1].isalnum() or not RULE.fullmatch(line[1])]


def split_rows(file: File, lines: list[Line], separator: str | None = None) -> list[Row]:
    """One separator serves the whole file. A line of just other separators is empty."""
    separator = separator or separator_of([line for _, line in lines])
    lines = [line for line in lines if line[1].strip(" ,;\t") or separator in line[1]]
    return [*map(Row, (at for at, _ in lines), split_all(file, lines, separator))]


def split_all(file: File, lines: list[Line], separator: str) -> Iterator[list[str]]:
    """The cells of each line. Most long files have nothing to unquote or trim."""
    text = "".join([line for _, line in lines])
    if any(mark in text for mark in '")]}|;, \t' if mark != separator or mark == "|"):
        return (split(file, at, line, separator) for at, line in lines)
    return (line.split(None if separator == SPACE else separator) for _, line in lines)


def separator_of(lines: list[str]) -> str:
    """The mark that most lines have between their cells, unless more have just spaces."""
    votes: Counter[str] = Counter()
    for line in lines[:: len(lines) // SAMPLE + 1]:
        inside = line.replace(",\t", ",").strip(" ,;\t")
        marks = [mark for mark in MARKS if mark in inside] or [SPACE] * (SPACE in inside)
        votes.update(marks or [mark for mark in MARKS if mark in line and inside])
    votes = votes or Counter(mark for mark in MARKS if lines and mark in lines[0])
    return max(MARKS + SPACE, key=votes.__getitem__) if votes else SPACE


def split(file: File, at: int, line: str, separator: str) -> list[str]:
    if ("]" in line or ")" in line or "}" in line) and (printed := LIST.fullmatch(line.strip())):
        line = PYTHON_STRING.sub(r'"\1\2"', printed[1].strip().removesuffix(","))
    if separator == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
    if '"' in line:
        cells = quoted(file, at, line if separator == "\t" else " ".join(line.split()), separator)
    elif separator == SPACE:
        return line.replace(",", " ").replace(";", " ").split()
    else:
        cells = line.split(separator)
    return [" ".join(cell.split()) for cell in cells] if " " in line or "\t" in line else cells


def quoted(file: File, at: int, line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line + "\n"], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise line_error(file, at, str(error)) from None
    if cells[-1].endswith("\n"):
        raise line_error(file, at, "a quotation mark is not closed")
    return cells


def without_titles(rows: list[Row], is_data: Callable[[str], object]) -> list[Row]:
    """Drop the words above and below a grid. A row that is mostly data is a row with a slip."""

    def is_title(row: Row) -> bool:
        words = [cell for cell in row.filled() if not is_data(cell)]
        slips = [word for word in words if word.startswith("#") or word.upper() == "NAN"]
        has_letters = any(map(str.isalpha, "".join(words)))
        return has_letters and not slips and 2 * len(words) >= len(row.filled())

    body = [at for at, row in enumerate(rows) if any(row.cells) and not is_title(row)]
    titles = [at for at, row in enumerate(rows) if is_title(row)]
    first = max((at + 1 for at in titles if not body or at < body[0]), default=0)
    last = min((at for at in titles if body and at > body[-1]), default=len(rows))
    return rows[first:last]


def is_numbering(cells: list[str]) -> bool:
    """Whether they count up from 0 or from 1."""
    return any(cells == [*map(str, range(first, first + len(cells)))] for first in (0, 1))


def without_index(rows: list[Row]) -> list[Row]:
    """Drop the numbers of a square's rows and columns, as pandas writes them."""
    index = [row.cell(0) for row in rows]
    if len(rows) > 3 and rows[0].cells == index and not index[0] and is_numbering(index[1:]):
        return [Row(line, cells[1:]) for line, cells in rows[1:]]
    return rows


def without_spare_rows(rows: list[Row], size: int) -> list[Row]:
    """A spreadsheet saves empty rows around grids of `size` rows. Those that could be either
    in a grid or around it stay, so that the grid is refused."""
    if not (filled := without_empty(rows)):
        return rows
    first, last = rows.index(filled[0]), rows.index(filled[-1])
    if len(filled) % size == 0 and (len(rows) % size or last - first < len(filled)):
        return filled
    top = last // size * size  # of the last grid
    return rows[: top + size] if any(rows[top].cells) else rows
