"""Graphs as rows of names: edge lists, adjacency lists and adjacency matrices."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from clew.formats.files import HASH, File, folded, line_error, plain_number
from clew.models.graph import Graph, build
from clew.results import InputError

COMMENT = re.compile(rf"^(?:{HASH}|%|//).*|\s(?:#|//)(?:\s.*|$)|^[-=|+:\s]{{3,}}$")  # or a rule
ATTRIBUTES = re.compile(r"\s\{(?:'[^{}]*)?\}$")  # as NetworkX writes after an edge
ARROW = re.compile(r":(?:\s|$)|--?>|→|\s--?\s")
DASHED = re.compile(r"(\w+)--?(\w+)")
ARROWS = [
    re.compile(rf"(.*?)(?:{ARROW.pattern})(.*)"),
    re.compile(r"(\w+) ?:(?!//)([^:]*)"),  # 1:2,3
    DASHED,
]
BRACKETED = re.compile(r"[\[({]([^][(){}]*)[])}],?")
INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?", re.I)
HEADING = re.compile(
    r"(?:source|target|from|to|src|dst|dest|destination|origin|start|end|head|tail|parent|child"
    r"|node|vertex|state|country|region|name|id|neighbou?rs?|adjacent|weight)"
    r"(?:[ _]?(?:id|name|node|[12ab]))?",
    re.I,
)
TAIL = re.compile("source|from|src|origin", re.I)
HEAD = re.compile("target|to(id|name|node|(?![a-z]))|dst|dest", re.I)
OTHER_ARROW = re.compile(r"<[-=]|=>|[←↔⇒]|\s[=\u2013\u2014]\s")
LETTER_HEADING = re.compile(r"u v|x y|i j|s t|(\w)1 \1[2]", re.I)
NO_NEIGHBOR = re.compile(r"\(?(?:none|null|nil|nan|n/a|[-\u2013\u2014∅])\)?", re.I)
NO_NAME = re.compile(r"&|#.*|[-*•] .*|[(\[][^,]*[)\]]")
WEIGHTED = re.compile(r"(.*?) ?[ (:=][0-9.]+\)?")  # as in b(3)
PROPER = re.compile(r"[^\W\d]{2}\D*")
PADDING = re.compile(r"^0+(?=[0-9]+$)")
PROSE = {"and", "vertices", "nodes", "edges"}  # in a line with a colon
LAST_ROW = re.compile(r"eof|end|total( .*)?|0 0|-1( -1)?", re.I)
MAX_TITLE = 6  # lines
PLAINLY = "give --format edges or --format adjacency"


class Row(NamedTuple):
    """The vertex names on one line of a file, and how they were laid out."""

    line: int
    names: list[str]
    pointed: bool  # a colon or an arrow follows the first name
    spread: int  # the column of the second name, in a table that may have empty cells


def parse(file: File, lines: list[tuple[int, str]], directed: bool, format: str | None) -> Graph:
    rows = split(file, lines)
    if not rows:
        raise InputError(f"{file} has no vertices")
    if len(rows) > 2 and all(len(r.names) == 1 and len(r.names[0]) == len(rows) for r in rows):
        bits = [row._replace(names=[*row.names[0]]) for row in rows]
        rows = bits if all(are_bits(row.names) for row in bits) else rows
    if format == "matrix" or (not format and is_matrix(rows)):
        return matrix(file, rows, directed)
    if not format and is_weight_matrix(rows):
        cause = "is this a matrix of weights? If so write 1 for each edge; if not, "
        raise line_error(file, rows[0].line, cause + PLAINLY)
    heading, rows = split_heading(rows)
    rows = by_heading(file, heading, rows)
    if not rows:
        raise InputError(f"{file} has a heading but no vertices")
    if not heading and not format:
        rows = without_title(file, rows) if is_worded(rows[0]) else rows
        check_sizes_line(file, rows)
    tabled = len(heading) > 2 and any(map(HEAD.match, heading))
    if (format or ("edges" if tabled else infer_format(file, rows))) == "edges":
        rows = without_weights(file, rows)
    names: dict[str, Row] = {}  # with the row where each comes first
    for row in rows:
        for name in row.names:
            names.setdefault(name, row)
    if not format:
        check_case(file, names)
        check_names(file, rows, names, headed=bool(heading))
    numbered = all(INTEGER.fullmatch(plain_number(n)) and not PADDING.match(n) for n in names)
    label = {name: int(plain_number(name)) if numbered else name for name in names}
    edges = ((label[row.names[0]], label[name]) for row in rows for name in row.names[1:])
    return build(sorted(label.values()) if numbered else names, edges, directed)


def without_weights(file: File, rows: list[Row]) -> list[Row]:
    """An empty cell must not let a weight take the place of a name."""
    spread = min((row.spread for row in rows if row.names[1:]), default=0)
    for row in rows:
        if row.spread > spread:
            raise line_error(file, row.line, "an end of this edge is missing")
    return [row._replace(names=row.names[:2]) for row in rows]


def by_heading(file: File, heading: list[str], rows: list[Row]) -> list[Row]:
    """Each edge's source and then its target, wherever a heading puts them; or a vertex and
    then the neighbors that share a cell."""
    if len(heading) == 2 and re.fullmatch("neighbou?rs|adjacent", heading[1], re.I):
        near = (re.findall(r"[^,; ][^,;]*", ",".join(row.names[1:])) for row in rows)
        return [
            row._replace(names=[row.names[0], *map(str.strip, names)], pointed=True)
            for row, names in zip(rows, near, strict=True)
        ]
    tails, heads = ([at for at, n in enumerate(heading) if end.match(n)] for end in (TAIL, HEAD))
    if not (tails and heads):
        return rows
    # pandas numbers the rows, in a column with no heading.
    indexed = all(
        len(row.names) == len(heading) + 1 and row.names[0] == str(at)
        for at, row in enumerate(rows)
    )
    columns = [tails[0] + indexed, heads[0] + indexed]
    if columns == [0, 1]:
        return rows
    for row in rows:
        if len(row.names) != len(heading) + indexed:
            raise line_error(file, row.line, f"expected a value in each of {len(heading)} columns")
    return [row._replace(names=[row.names[at] for at in columns]) for row in rows]


def split(file: File, lines: list[tuple[int, str]]) -> list[Row]:
    lines = [(at, ATTRIBUTES.sub("", COMMENT.sub("", line)).strip()) for at, line in lines]
    lines = [(at, line) for at, line in lines if line.strip(",;")]
    if not re.search(r"[^0-9 \t]", "".join(line for _, line in lines)):  # as the largest files are
        return [Row(at, line.split(), False, 0) for at, line in lines]
    for at, line in lines:
        if line.endswith(("{", "[")) or line.startswith("<"):
            raise line_error(file, at, "this is not DIMACS, GeoJSON or a list of edges")
        if (arrow := OTHER_ARROW.search(line)) and not re.search('[",;\t]', line[:-1]):
            raise line_error(file, at, f"write ->, - or : instead of {arrow[0].strip()}")
    parts = split_at_arrows([line for _, line in lines])
    mark = separator(parts)
    rows = []
    for (at, _), part in zip(lines, parts, strict=True):
        if len(part) > 1 and ARROW.search(part[1]):
            raise line_error(file, at, "write one edge, or one vertex's neighbors, on a line")
        names = [name.strip().strip('"') for name in part[:-1]] + fields(file, at, part[-1], mark)
        if len(part) > 1 and not names[0]:
            raise line_error(file, at, "the first name is missing")
        if filled := [column for column, name in enumerate(names) if name]:
            spread = [*filled, filled[0] + 1][1] if mark in ",;" else 0
            rows.append(Row(at, [*filter(None, names)], len(part) > 1, spread))
    return rows


def split_at_arrows(lines: list[str]) -> list[list[str]]:
    """A colon or a dash may be part of a name, so it divides lines only if most have one."""
    if not re.search("[-:→]", "".join(lines)):
        return [[line] for line in lines]
    ways = [
        [[*match.groups()] if (match := arrow.fullmatch(line)) else [line] for line in lines]
        for arrow in ARROWS
    ]
    parts = max(ways, key=lambda parts: sum(map(len, parts)))
    undivided = sum(len(part) == 1 and bool(re.search(r"[\s,;]", part[0])) for part in parts)
    return parts if sum(len(part) > 1 for part in parts) >= undivided else [[x] for x in lines]


def separator(parts: list[list[str]]) -> str:
    """What is between names. Spaces are part of a name if anything else is."""
    tails = [part[-1].strip() for part in parts]
    uses = {mark: sum(mark in tail for tail in tails) for mark in "\t;,|"}
    mark = max(uses, key=lambda mark: uses[mark])
    if heads := [part[0].strip() for part in parts if len(part) > 1]:
        # Where a vertex begins several lines, each has one edge, as in Ohio -> New York.
        pairs = len(set(heads)) < len(heads) and all(map(PROPER.fullmatch, tails))
        return mark if uses[mark] or pairs or any(" " in head for head in heads) else " "
    return mark if uses[mark] >= max(1, sum(" " in t and mark not in t for t in tails)) else " "


def fields(file: File, line: int, text: str, mark: str) -> list[str]:
    text = text.strip()
    if match := BRACKETED.fullmatch(text):
        text = match[1].strip().replace("'", '"')
    if text.count('"') % 2:
        raise line_error(file, line, "a quotation mark is not closed")
    if '"' not in text:
        names = re.split(r"[\s,;]+", text) if mark == " " else text.split(mark)
        if ")" in text and any(name.count("(") != name.count(")") for name in names):
            cause = 'write one edge to a line, and a name such as "(0, 1)" in quotation marks'
            raise line_error(file, line, cause)
    else:
        try:
            text = text.replace("\t", " ") if mark == " " else text
            names = next(csv.reader([text], delimiter=mark, skipinitialspace=True))
        except csv.Error as error:
            raise line_error(file, line, str(error)) from None
    return [" ".join(name.split()) for name in names]


def is_worded(row: Row) -> bool:
    return not all(map(NUMBER.fullmatch, row.names))


def strangers(rows: list[Row]) -> list[bool]:
    """For each row, whether it has words and no other row has them, as is so of a title."""
    uses = Counter(name for row in rows for name in set(row.names))
    common = {name for name, count in uses.items() if count > 1 and not NUMBER.fullmatch(name)}
    return [common.isdisjoint(row.names) and is_worded(row) for row in rows]


def split_heading(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """A row such as `from,to`, and the rows below it."""
    for at, row in enumerate(rows[:MAX_TITLE]):
        named = len(row.names) > 1 and all(map(HEADING.fullmatch, row.names[:2]))
        # As node1,node2 is an edge like the others above node3,node4
        stems = [{n.rstrip("0123456789") for n in other.names} for other in rows[at : at + 2]]
        if named and stems[:1] != stems[1:] and all(strangers(rows)[: at + 1]):
            return row.names, rows[at + 1 :]
    return [], rows


def without_title(file: File, rows: list[Row]) -> list[Row]:
    """Words above rows of numbers are a title. Above rows of names, they might be vertices."""
    strange = strangers(rows)
    top = strange.index(False) if False in strange[:MAX_TITLE] else 0
    body = rows[top:]
    numbered = top and not any(map(is_worded, body))
    usual = {(len(r.names), r.pointed) for r, odd in zip(body, strange[top:], strict=True) if odd}
    spaced = top and any(" " in name for row in body for name in row.names)
    pointed = 2 * sum(row.pointed for row in body) > len(body)
    for row in rows[:top]:
        if row.pointed:  # as in `Homework 3: maps`
            doubtful = not (numbered or spaced) and " " in row.names[0]
        elif numbered:
            numbers = sum(bool(INTEGER.fullmatch(name)) for name in row.names[:2])
            doubtful = numbers >= min(len(row.names) - 1, 2) > 0
        else:
            weighted = len(row.names) == len(body[0].names) == 3 and NUMBER.fullmatch(row.names[2])
            long = max(map(len, row.names)) > 3 and not weighted
            unusual = (len(row.names), False) not in usual
            doubtful = (long and unusual) or (pointed and (long or len(row.names) > 1))
        if doubtful:
            cause = f"is {' '.join(row.names)[:40]!r} a heading? If so put # before it; if not, "
            raise line_error(file, row.line, cause + PLAINLY)
    return body if numbered else rows


def check_sizes_line(file: File, rows: list[Row]) -> None:
    """Programming contests and Matrix Market begin with the numbers of vertices and edges."""
    top, body = rows[0], rows[1:]
    if top.pointed or len(top.names) > 3 or not all(map(INTEGER.fullmatch, top.names)):
        return
    sizes, names = list(map(int, top.names)), {name for row in body for name in row.names[:2]}
    edges_only = all(len(row.names) > 1 for row in body)
    fits = sizes[1:] in ([], [len(body)], [sizes[0], len(body)])
    if body and edges_only and sizes[0] >= len(names) and fits:
        lone = ", and give each vertex with no edge a line" if sizes[0] > len(names) else ""
        cause = f"are these the graph's sizes? If so put # before them{lone}; if not, "
        raise line_error(file, top.line, cause + PLAINLY)


def infer_format(file: File, rows: list[Row]) -> str:
    """A third name is another neighbor, or else a weight."""
    long = [row for row in rows if len(row.names) > 2]
    heads = Counter(row.names[0] for row in rows)
    pointed = any(row.pointed for row in rows)
    if not long or (pointed and not may_have_weights(rows, repeated=len(heads) < len(rows))):
        return "adjacency"
    vertices = {name for row in rows for name in row.names[:2]}
    extras = [name for row in long for name in row.names[2:]]
    even = len({len(row.names) for row in rows if row.names[1:]}) == 1
    if all(map(NUMBER.fullmatch, extras)):
        if not (all(map(INTEGER.fullmatch, extras)) and all(map(INTEGER.fullmatch, vertices))):
            return "edges"
        if even and len(heads) < len(rows):
            return "edges"
    near = {row.names[0]: set(row.names[1:]) for row in rows}
    mutual = all(u in near.get(v, ()) for u in near for v in near[u])
    closed = heads.keys() >= vertices.union(extras) and not all(near.values())
    if len(heads) == len(rows) and not pointed and (mutual or closed or not even):
        return "adjacency"
    cause = f"is {long[0].names[2][:40]!r} a neighbor, or a note on the edge? To say, "
    raise line_error(file, long[0].line, cause + PLAINLY)


def may_have_weights(rows: list[Row], repeated: bool) -> bool:
    """Whether a number follows each neighbor, which is a word or else the only one in its row."""
    return all(
        len(names) % 2
        and all(map(NUMBER.fullmatch, names[2::2]))
        and ((repeated and len(names) == 3) or not any(map(NUMBER.fullmatch, names[1::2])))
        for _, names, _, _ in rows
    )


def check_case(file: File, first: dict[str, Row]) -> None:
    spelling: dict[str, str] = {}
    for name, row in first.items():
        bare = folded(PADDING.sub("", name).removesuffix("."))
        if (other := spelling.setdefault(bare, name)) != name:
            cause = f"{name!r} and {other!r} differ only in case, accents, zeros or a dot. "
            raise line_error(file, row.line, f"{cause}If they are two, {PLAINLY}")


def check_names(file: File, rows: list[Row], first: dict[str, Row], headed: bool) -> None:
    """Words that are more likely notes than vertices."""

    def doubt(row: Row, question: str) -> InputError:
        return line_error(file, row.line, f"{question}? If so take it out; if not, {PLAINLY}")

    top, last = rows[0], rows[-1]
    lettered = LETTER_HEADING.fullmatch(" ".join(top.names)) and not (headed or top.pointed)
    if lettered and len(rows) > 1 and strangers(rows)[0]:
        raise doubt(top, f"is {' '.join(top.names)!r} a heading")
    if all(
        len(r.names) == 2 and "-" in r.names[0][1:] and NUMBER.fullmatch(r.names[1]) for r in rows
    ):
        raise doubt(top, f"is {top.names[1]!r} the weight of the edge {top.names[0]!r}")
    words = [name for name in first if not NUMBER.fullmatch(name)]
    for name in words:
        row, parts = first[name], re.split("[,;| ]+", name)
        if len(parts) > 1 and all(part in first for part in parts):
            cause = f"is {name[:40]!r} several names? If so separate them as the others are; "
            raise line_error(file, row.line, f"{cause}if not, {PLAINLY}")
        if (weighted := WEIGHTED.fullmatch(name)) and weighted[1] in first:
            raise doubt(row, f"is the number in {name[:40]!r} a weight")
        if NO_NEIGHBOR.fullmatch(name):
            raise doubt(row, f"does {name!r} mean that there is no neighbor")
        if NO_NAME.fullmatch(name) or (row.pointed and name.lower() in PROSE):
            raise doubt(row, f"is {name[:40]!r} a note or a mark")
    ends = {end for name in first for end in name.split("-")}
    if len(ends) <= len(first) and all(map(DASHED.fullmatch, first)):
        cause = f"is {top.names[0]!r} an edge? If so write one to a line; if not, {PLAINLY}"
        raise line_error(file, top.line, cause)
    if LAST_ROW.fullmatch(" ".join(last.names)) and all(first[n] is last for n in last.names):
        raise doubt(last, f"does {' '.join(last.names)[:40]!r} mark the end")
    worded = [row for row in rows if is_worded(row)] if words else []
    if len(worded) == 1 < len(rows) - 1:
        raise doubt(worded[0], f"is {words[0][:40]!r}, among numbers, a note or a slip")
    if len(last.names) > 2 < len(rows) and not last.pointed and strangers(rows)[-1]:
        raise doubt(last, f"is {' '.join(last.names)[:40]!r} a note")


def are_bits(names: list[str]) -> bool:
    return {*map(plain_number, {*names})} <= {"0", "1"}


def is_matrix(rows: list[Row]) -> bool:
    size = len(rows[-1].names) - (not are_bits(rows[-1].names))
    square = size > 2 and len(rows) - size in (0, 1)
    return square and all(are_bits(row.names[-size:]) for row in rows[-size:])


def is_weight_matrix(rows: list[Row]) -> bool:
    return len(rows) > 2 and all(
        len(row.names) == len(rows) and row.names[at] in ("0", "0.0") and not is_worded(row)
        for at, row in enumerate(rows)
    )


def matrix(file: File, rows: list[Row], directed: bool) -> Graph:
    """The vertices' names may be above the columns, and also before the rows."""
    if rows[1:] and rows[0].names == [str(len(rows) - 1)]:  # or just how many there are
        rows = rows[1:]
    labels: list[str] | range = range(len(rows))
    if not are_bits(rows[0].names) or len(rows) == len(rows[-1].names) + 1:
        top, *rows = rows
        labels = top.names[-len(rows) :]
        if not len(set(labels)) == len(rows) > 0:
            raise line_error(file, top.line, f"expected a name for each of {len(rows)} columns")
        if [row.names[0] for row in rows] == labels and len(rows[0].names) > len(rows):
            rows = [row._replace(names=row.names[1:]) for row in rows]
    for row in rows:
        if not are_bits(row.names) or len(row.names) != len(rows):
            raise line_error(file, row.line, f"expected {len(rows)} entries, each 0 or 1")
    ones = ((u, v) for u, row in enumerate(rows) for v, bit in enumerate(row.names) if float(bit))
    return build(labels, ((labels[u], labels[v]) for u, v in ones), directed)
