"""Almost any text is a valid list of names, so what is more likely something else is refused.

Nothing here changes what a file means.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from clew.formats.files import File, folded, line_error
from clew.formats.graphs.numbered import is_count
from clew.formats.matrices import are_bits
from clew.formats.rows import Row
from clew.results import InputError

NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?", re.I)
SIZE = re.compile(r"\b(\d{1,9}) (?:vert|node)|\b(?:vertices|nodes|n)\W*(\d{1,9})", re.I)
NO_NAME = re.compile(r"#.*|[-*•] .*|[(\[][^,]*[)\]]|[&=]")
NO_NEIGHBOR = {"none", "null", "nil", "nan", "n/a", "-", "\N{EN DASH}", "\N{EM DASH}", "∅"}
ARROWS = "<-", "<=", "=>", "←", "↔", "⇒", "->", "→", " \N{EN DASH} ", " \N{EM DASH} "
LETTER_HEADERS = {"u v", "x y", "i j", "s t", "v1 v2", "n1 n2"}
LAST_ROWS = {"eof", "end", "0 0", "-1", "-1 -1"}


def is_number(name: str) -> bool:
    return name.isdecimal() or bool(NUMBER.fullmatch(name))


def may_be_data(title: Row, body: list[Row], linked: bool) -> bool:
    """Whether a line above rows of numbers could be an edge, or tells of vertices with none."""
    cells, size = title.filled(), SIZE.search(" ".join(title.cells))
    if size and int(size[1] or size[2]) > len({name for row in body for name in row.cells[:2]}):
        return True
    if linked:
        return is_number(cells[0])
    return sum(map(is_number, cells[:2])) >= min(len(cells) - 1, 2) > 0


def heading(file: File, row: Row) -> InputError:
    cause = f"is {str(row)!r} a heading? If so put # before it, and give each vertex with no edge "
    return line_error(file, row.line, cause + "a line; if not, move it down")


def check_names(
    file: File,
    rows: list[Row],
    names: list[Row],
    links: dict[int, str],
    layout: str | None,
    headed: bool,
) -> None:
    """`names` is the `rows` without weights. A flag ends these checks, so it is advised last."""
    if not headed:
        check_first(file, rows, links)
    first: dict[str, Row] = {}  # the row where each name comes first
    for row in names:
        for name in row.cells:
            first.setdefault(name, row)
    last = rows[-1]
    if len(rows) > 2 and all(first.get(name, last).line == last.line for name in last.cells):
        noted = len(last.filled()) > 2 and not (any(map(is_number, last.cells)) or links)
        if noted or str(last).lower() in LAST_ROWS or last.cells[0].lower() == "total":
            question = "is {!r} a note" if noted else "does {!r} mark the end"
            cause = f"{question.format(str(last))}? If so take it out; if not, move it up"
            raise line_error(file, last.line, cause)
    for name, question in questions(names, first, bool(links)):
        otherwise = f"give --format {layout}" if layout else "give --format edges or adjacency"
        cause = f"{question}? If so correct that; if the names are right, {otherwise}"
        raise line_error(file, first[name].line, cause)
    if not layout:
        row = next(row for row in rows if len(row.filled()) > 2)
        cause = f"is {row.filled()[2][:40]!r} a neighbor, or a note on the edge? "
        advice = "If a neighbor, give --format adjacency; if a note, --format edges"
        raise line_error(file, row.line, cause + advice)


def check_form(file: File, rows: list[Row], links: dict[int, str]) -> None:
    """Refuse what no flag would read rightly."""
    if cause := other_format(rows, links):
        raise line_error(file, rows[0].line, cause)
    for line, cells in rows:
        joined = " ".join(cells)
        plain = joined.replace(" ", "").isalnum()
        if not plain and (arrow := next((arrow for arrow in ARROWS if arrow in joined), None)):
            if arrow in ("->", "→"):
                raise line_error(file, line, "write one edge, or one vertex's neighbors, on a line")
            raise line_error(file, line, f"write ->, - or : instead of {arrow.strip()}")
        if not plain and any(cell.count("(") != cell.count(")") for cell in cells):
            cause = 'write one edge to a line, and a name such as "(0, 1)" in quotation marks'
            raise line_error(file, line, cause)
        if not plain and any(mark in joined for mark in "{}─"):
            raise line_error(
                file, line, "this is no list of edges, and in no format that clew reads"
            )
        if links and line not in links and len(cells) > 2:
            raise heading(file, Row(line, cells))


def other_format(rows: list[Row], links: dict[int, str]) -> str | None:
    """What to say of rows that look like a flawed matrix, another format, or several graphs."""
    top, last = rows[0], rows[-1]
    if not links and all(len(cells) == 1 for _, cells in rows):
        names = [cells[0].replace(" ", "") for _, cells in rows]
        if len(rows) == 1 or not all(map(str.isalnum, names)) or are_bits([*"".join(names)]):
            return "this has no edges, and is in no format that clew reads"
    worded = len(rows) > 1 and not (links or any(map(is_number, top.cells[1:])))
    if worded and all(len(cells) == 3 and cells[1] == top.cell(1) for _, cells in rows):
        return f"does {top.cell(1)[:40]!r} join two names? If so write -> or -- for it"
    if len(rows) < 3:
        return None
    diagonal = (row.cells[-at:][0] for at, row in enumerate(reversed(rows[len(rows) > 3 :]), 1))
    wide = len(last.cells) >= max(len(rows) - 1, 3)
    if wide and not links and all(cell in ("0", "0.0", "False") for cell in diagonal):
        return "is this a matrix of weights? If so write 1 for each edge, and 0 for none"
    zeros = sum(cells[1:].count("0") > 1 for _, cells in rows)
    named = wide and not top.cells[0] and rows[1].cells[0] in top.filled()
    bits = len(last.cells) > 2 and all(are_bits(row.filled()) for row in rows)
    if 2 * zeros > len(rows) or named or bits:
        return "is this a matrix? A file has one, and that is a square of 0 and 1"
    if all(cells[0] in ("e", "c") for _, cells in rows) and is_number(last.cell(2)):
        return "an edge comes before the line `p edge VERTICES EDGES`"
    again = (b.cells[0] == top.cells[0] and b.line > a.line + 1 for a, b in pairwise(rows[1:]))
    if (links.get(top.line) == ":" and len(top.cells) > 2 and any(again)) or are_cases(rows):
        return "does this begin with the first of several graphs, or their number? Keep just one"
    return None


def are_cases(rows: list[Row]) -> bool:
    """Whether the number of graphs comes first, and then each has its sizes and its edges."""
    at, cases = 1, 0
    while at < len(rows) and is_count(rows[at].cell(1)):
        at, cases = at + 1 + int(rows[at].cell(1)), cases + 1
    return at == len(rows) and rows[0].filled() == [str(cases)]


def check_first(file: File, rows: list[Row], links: dict[int, str]) -> None:
    """A first row that shares no name with the rest, and is like none of them, may be a title."""
    top, cells = rows[0], rows[0].filled()
    if len(rows) == 1 or all(map(is_number, cells)):
        return
    uses = Counter(name for row in rows for name in {*row.cells})
    apart = [row for row in rows if all(uses[n] == 1 or is_number(n) for n in row.filled())]
    if top.line in links:  # as in `Homework 3: maps`
        odd = " " in cells[0] and not any(" " in row.cells[0] for row in rows[1:])
    else:
        alike = any(len(row.filled()) == len(cells) for row in apart[1:])
        weighted = len(cells) == 3 == len(rows[1].cells) and is_number(cells[2])
        long = max(map(len, cells)) > (2 if len(cells) == 1 else 3)
        odd = str(top).lower() in LETTER_HEADERS or (long and not (alike or weighted))
        odd |= bool(links) and (long or len(cells) > 1)
    if odd and apart[:1] == [top]:
        raise heading(file, top)


def questions(rows: list[Row], first: dict[str, Row], linked: bool) -> Iterator[tuple[str, str]]:
    """Each name that looks like a slip or a note, with what to ask."""
    spellings: dict[str, str] = {}
    for name in first:
        bare = folded(name.lstrip("0") if name.isdecimal() else name.removesuffix("."))
        if (other := spellings.setdefault(bare, name)) != name:
            pair = f"{name[:40]!r} and {other[:40]!r}"
            yield name, f"{pair} differ only in case, accents, zeros or a dot. Is that a slip"
    words = [name for name in first if not is_number(name)]
    for name in words:
        parts, bare = re.split("[,;| ]+", name), name.rstrip("0123456789.)")
        if len(parts) > 1 and all(part in first for part in parts):
            yield name, f"is {name[:40]!r} several names"
        if bare != name and bare.endswith((*" (:=",)) and bare[:-1].strip() in first:
            yield name, f"is the number in {name[:40]!r} a weight"
        if name.lower().strip("()") in NO_NEIGHBOR:
            yield name, f"does {name!r} mean that there is no neighbor"
        if NO_NAME.fullmatch(name) or (linked and name.lower() in ("and", "vertices", "edges")):
            yield name, f"is {name[:40]!r} a note or a mark"
    if (
        words
        and all("-" in name for name in words)
        and not any(is_number(r.cells[0]) for r in rows)
    ):
        if is_number(weight := rows[0].cell(1)):
            yield words[0], f"is {weight!r} the weight of the edge {words[0]!r}"
        if len({end for name in words for end in name.split("-")}) <= len(words):
            yield words[0], f"is {words[0]!r} an edge"
    if words and len(rows) > 2 and sum(not all(map(is_number, cells)) for _, cells in rows) == 1:
        yield words[0], f"is {words[0][:40]!r}, among numbers, a note or a slip"
