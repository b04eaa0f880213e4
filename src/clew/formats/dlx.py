"""Reads exact cover problems in the format of Knuth's DLX programs, or as a matrix."""

import re
from collections.abc import Iterator

from clew.formats.files import File, line_error
from clew.formats.matrices import Matrix, are_bits, bit_matrix, unpacked
from clew.formats.rows import read_rows, without_empty
from clew.models.cover.incidence import OptionError
from clew.models.cover.model import ExactCover
from clew.results import InputError

COMMENT = re.compile("//.*")
HASH_COMMENT = re.compile(r"//.*|(?<!\S)#(?!\S).*")
TIMES = r"(?P<least>\d{1,9})(?::(?P<most>\d{1,9}))?"
MULTIPLE = [re.compile(rf"{TIMES}\|(?P<name>.+)"), re.compile(rf"(?P<name>.+)\[{TIMES}\]")]


def parse_cover(
    text: str, file: File = "the text", kind: type[ExactCover] = ExactCover
) -> ExactCover:
    """The problem in a line of items, and a line for each option, as an instance of `kind`.

    >>> import clew
    >>> clew.solve(parse_cover("p q | x\\np x:red\\nq x:blue\\nq x:red"))
    ('p x:red', 'q x:red')
    """
    try:
        return from_dlx(text, file, kind)
    except InputError:  # Items may be called 0 and 1, so only what is not valid can be a matrix.
        rows = without_empty(read_rows(file, text.replace('"', "")))
        bits = sum(are_bits(unpacked(row.filled())[1:] or row.cells) for row in rows)
        if 2 * bits < len(rows) or not rows or "|" in rows[0].cells:
            raise
    if not (matrix := bit_matrix(read_rows(file, text))):
        cause = "looks like a matrix, which has only 0 and 1, in rows of one length"
        raise InputError(f"{file} {cause}")
    return from_matrix(matrix, kind)


def from_dlx(text: str, file: File, kind: type[ExactCover]) -> ExactCover:
    lines = list(statements(text, COMMENT))
    if "#" in text and not has_item_hash(lines):
        lines = list(statements(text, HASH_COMMENT))
    if not lines:
        raise InputError(f"{file} has no line of items")
    if len(lines[0][1]) == 1 or any(word[-1] in ",;" for word in lines[0][1]):
        lines = [(at, re.findall("[^,; ]+", " ".join(words))) for at, words in lines]
    (heading, words), *rows = lines
    rows = [row for row in rows if row[1]]
    options = [option(words, file, line) for line, words in rows]
    try:
        cover = kind(options, *items(words))
    except OptionError as error:
        cause = f"{error.cause} (the items are on line {heading})"
        raise line_error(file, rows[error.position][0], cause) from None
    except InputError as error:
        raise line_error(file, heading, str(error)) from None
    cover.incidence.names = [" ".join(words) for _, words in rows]
    return cover


def from_matrix(matrix: Matrix, kind: type[ExactCover]) -> ExactCover:
    """Rows and columns that have no names go by their numbers, from 0."""
    columns = matrix.columns or range(matrix.width)
    options = [[columns[at] for at in row] for row in matrix.ones]
    return kind(dict(zip(matrix.rows, options, strict=True)) if matrix.rows else options, columns)


def has_item_hash(lines: list[tuple[int, list[str]]]) -> bool:
    """Whether a lone # is an item, as Knuth allows: an option has it among declared items."""
    declared = set(re.split(r"[ |\[]", " ".join(lines[0][1]))) if lines else set()
    options = ({word.partition(":")[0] for word in words} for _, words in lines[1:])
    return any({"#"} < names <= declared for names in options)


def statements(text: str, comment: re.Pattern[str]) -> Iterator[tuple[int, list[str]]]:
    """The words of each line that says something, with the number of the line where it starts."""
    words: list[str] = []
    start = 0
    for number, line in enumerate(text.splitlines(), 1):
        if not words:
            start = number
            if line.lstrip().startswith("|"):
                continue
        line = comment.sub("", line).rstrip()
        words += line.removesuffix("\\").split()
        if words and not line.endswith("\\"):
            yield start, words
            words = []
    if words:
        yield start, words


def items(words: list[str]) -> tuple[dict[str, tuple[int, int]], list[str]]:
    """The primary items with their bounds, and the secondary items."""
    bar = words.index("|") if "|" in words else len(words)
    primary: dict[str, tuple[int, int]] = {}
    for word in words[:bar]:
        name, times = word, (1, 1)
        if match := MULTIPLE[0].fullmatch(word) or MULTIPLE[1].fullmatch(word):
            name, times = match["name"], (int(match["least"]), int(match["most"] or match["least"]))
        if name in primary:
            raise InputError(f"the item {name!r} is declared twice")
        primary[name] = times
    for name in *primary, *words[bar + 1 :]:
        if ":" in name or "|" in name:
            raise InputError(
                f"{name!r} cannot name an item: one | with spaces around it comes before the "
                "secondary items, and only primary ones take bounds, as in 2:3|C"
            )
    return primary, words[bar + 1 :]


def option(words: list[str], file: File, line: int) -> list[str] | dict[str, str | None]:
    """An option's items, with their colors if any has one."""
    if ":" not in "".join(words):
        return words
    colors: dict[str, str | None] = {}
    for word in words:
        item, colon, color = word.partition(":")
        if item in colors:
            raise line_error(file, line, f"the item {item!r} is repeated")
        if colon and not color:
            raise line_error(file, line, f"{word!r} has no color after its colon")
        colors[item] = color or None
    return colors
