"""Almost any text is a valid list of names, so what is more likely something else is refused.

Nothing here changes what a file means.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise

from clew.formats.files import File, folded, line_error
from clew.formats.graphs.numbered import is_count
from clew.formats.matrices import are_bits
from clew.formats.rows import Row
from clew.results import InputError

NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?", re.I)
SIZE = re.compile(r"\b(\d{1,9}) (?:vert|node)|\b(?:vertices|nodes|n)\W*(\d{1,9})", re.I)
NO_NAME = re.compile(r"#.*|[-*•] .*|[(\[][^,]*[)\]]|[&=]")
NO_NEIGHBOR = {"none", "null", "nil", "nan", "n/a", "-", "\N{EN DASH}", "\N{EM DASH}", "∅"}
LINK_WORDS = {"and", "vertices", "edges"}
NOTES = NO_NEIGHBOR | LINK_WORDS
ARROWS = "<-", "<=", "=>", "←", "↔", "⇒", "->", "→", " \N{EN DASH} ", " \N{EM DASH} "
LETTER_HEADERS = {"u v", "x y", "i j", "s t", "v1 v2", "n1 n2"}
LAST_ROW = re.compile(r"eof|end|0 0|-1|-1 -1|\d+ rows?", re.IGNORECASE)
DIAGONAL = {"0", "0.", "0.0", "false", "-", "inf", "nan"}


def is_number(name: str) -> bool:
    return name.isdecimal() or bool(NUMBER.fullmatch(name))


def has_words(row: Row) -> bool:
    return not all(map(is_number, row.filled()))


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
    uses: Counter[str],
    links: dict[int, str],
    layout: str | None,
    headed: bool,
) -> None:
    """`names` is the `rows` without weights, and `uses` counts them. A flag ends these checks,
    so it is advised last."""
    if not headed:
        check_first(file, rows, links)
    last = rows[-1]
    if len(rows) > 2 and all(uses[name] == names[-1].cells.count(name) for name in last.cells):
        noted = len(last.filled()) > 2 and not (any(map(is_number, last.cells)) or links)
        if noted or LAST_ROW.fullmatch(str(last)) or last.cells[0].lower() == "total":
            question = "is {!r} a note" if noted else "does {!r} mark the end"
            cause = f"{question.format(str(last))}? If so take it out; if not, move it up"
            raise line_error(file, last.line, cause)
    for name, question in questions(names, uses, bool(links)):
        otherwise = f"give --format {layout}" if layout else "give --format edges or adjacency"
        cause = f"{question}? If so correct that; if the names are right, {otherwise}"
        raise line_error(file, next(line for line, cells in names if name in cells), cause)
    if not layout:
        row = next(row for row in rows if len(row.filled()) > 2)
        cause = f"is {row.filled()[2][:40]!r} a neighbor, or a note on the edge? "
        advice = (
            "If a neighbor, give --format adjacency; if a note, --format edges; "
            "if an end of the edge, name its columns source and target in a header"
        )
        raise line_error(file, row.line, cause + advice)


def check_form(file: File, rows: list[Row], links: dict[int, str]) -> None:
    """Refuse what no flag would read rightly."""
    if cause := other_format(rows, links):
        raise line_error(file, rows[0].line, cause)
    for name in dict.fromkeys(name for row in rows for name in row.cells if not name.isalnum()):
        if cause := flaw(name):
            raise line_error(file, next(line for line, cells in rows if name in cells), cause)
    if all("=" in cells[0] and "=" not in "".join(cells[1:]) for _, cells in rows):
        raise line_error(file, rows[0].line, "does = follow the first name? If so write : instead")
    for row in rows if links else ():
        if row.line not in links and len(row.cells) > 2:
            raise heading(file, row)


def flaw(name: str) -> str | None:
    if arrow := next((arrow for arrow in ARROWS if arrow in f" {name} "), None):
        if arrow in ("->", "→"):
            return "write one edge, or one vertex's neighbors, on a line"
        return f"write ->, - or : instead of {arrow.strip()}"
    if name.count("(") != name.count(")"):
        return 'write one edge to a line, and a name such as "(0, 1)" in quotation marks'
    if name == "..." or any(mark in name for mark in "{}─"):
        return "this is no whole list of edges, and in no format that clew reads"
    return None


def check_matrix(file: File, rows: list[Row]) -> None:
    """Refuse rows that are no square of 0 and 1, but are nearly one or have weights."""
    if len(rows) < 3 or len(rows[-1].cells) < 3:
        return
    top, wide = rows[0], len(rows[-1].cells) >= len(rows) - 1
    diagonal = (row.cells[-at:][0] for at, row in enumerate(reversed(rows[len(rows) > 3 :]), 1))
    mirrored = (
        top.cells == [row.cells[0] for row in rows] and "." in str(top) and not has_words(top)
    )
    if wide and (mirrored or all(cell.lower() in DIAGONAL for cell in diagonal)):
        cause = "is this a matrix of weights? If so write 1 for each edge, and 0 for none"
        raise line_error(file, top.line, cause)
    bits = sum(c[1:].count("0") > 1 or c.count("0") + c.count("1") > 2 for _, c in rows)
    named = wide and not top.cells[0] and rows[1].cells[0] in top.filled()
    triangle = all(are_bits(row.filled()) for row in rows)
    if 2 * bits > len(rows) or triangle or (named and len(top.cells) == len(rows)):
        odd = next((row for row in rows[1:] if not are_bits(row.cells[1:])), top)
        cause = "is this a matrix? A file has one, and that is a square of 0 and 1, "
        raise line_error(file, odd.line, cause + "with any names above it and to its left")


def other_format(rows: list[Row], links: dict[int, str]) -> str | None:
    """What to say of rows that look like another format, or several graphs."""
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
    if sum(cells[0] in ("-", "*", "•") for _, cells in rows) > 1:
        return "bullets are not read: write one edge, or one vertex's neighbors, on a line"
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
    if len(rows) == 1 or not has_words(top):
        return
    words = {cell for cell in cells if not is_number(cell)}
    if not all(words.isdisjoint(row.cells) for row in rows[1:]):
        return
    if top.line in links:  # as in `Homework 3: maps`
        odd = " " in cells[0] and not any(" " in row.cells[0] for row in rows[1:])
    else:
        uses = Counter(name for row in rows for name in {*row.cells})
        even = (row.filled() for row in rows[1:] if len(row.filled()) == len(cells))
        alike = any(all(uses[name] == 1 or is_number(name) for name in row) for row in even)
        weighted = len(cells) == 3 == len(rows[1].cells) and is_number(cells[2])
        long = max(map(len, cells)) > (2 if len(cells) == 1 else 3)
        odd = str(top).lower() in LETTER_HEADERS or (long and not (alike or weighted))
        odd |= bool(links) and (long or len(cells) > 1)
    if odd:
        raise heading(file, top)


def questions(rows: list[Row], names: Counter[str], linked: bool) -> Iterator[tuple[str, str]]:
    """Each name that looks like a slip or a note, with what to ask."""
    spellings: dict[str, str] = {}
    for name in names:
        bare = folded(name.lstrip("0") if name.isdecimal() else name.removesuffix("."))
        if (other := spellings.setdefault(bare, name)) != name:
            pair = f"{name[:40]!r} and {other[:40]!r}"
            yield name, f"{pair} differ only in case, accents, zeros or a dot. Is that a slip"
    words = [name for name in names if not is_number(name)]
    for name in words:
        if name.isalnum() and name.lower() not in NOTES:
            continue
        parts, bare = re.split("[,;| ]+", name), name.rstrip("0123456789.)")
        if len(parts) > 1 and all(part in names for part in parts):
            yield name, f"is {name[:40]!r} several names"
        if bare != name and bare.endswith((*" (:=",)) and bare[:-1].strip() in names:
            yield name, f"is the number in {name[:40]!r} a weight"
        if "[" in name and name.partition("[")[0] in names:
            yield name, f"is the end of {name[:40]!r} a label"
        if name.lower().strip("()") in NO_NEIGHBOR:
            yield name, f"does {name!r} mean that there is no neighbor"
        if NO_NAME.fullmatch(name) or (linked and name.lower() in LINK_WORDS):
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
    if words and len(rows) > 2 and len([*islice(filter(has_words, rows), 2)]) == 1:
        yield words[0], f"is {words[0][:40]!r}, among numbers, a note or a slip"
