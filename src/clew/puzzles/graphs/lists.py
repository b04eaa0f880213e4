"""Graphs as rows of names: edge lists, adjacency lists and adjacency matrices."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from clew.puzzles.files import File, line_error
from clew.puzzles.graphs.graph import Graph, build
from clew.results import InputError

COMMENT = re.compile(r"^(?:#|%|//).*|\s(?:#|//)(?:\s.*|$)")
ATTRIBUTES = re.compile(r"\s\{(?:'.*)?\}$")  # as NetworkX writes after an edge
ARROW = re.compile(r":(?:\s|$)|-+>|→|\s--?\s")
TIGHT_ARROW = re.compile(r":|--?")  # as in `1:2,3` and `a-b`, but also in names
INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?", re.I)
HEADING = re.compile(
    r"(?:source|target|from|to|src|dst|dest|destination|origin|start|end|head|tail|parent|child"
    r"|node|vertex|state|country|region|name|id|neighbou?rs?|adjacent|weight|u|v)"
    r"(?:[ _]?(?:id|name|node|[12ab]))?",
    re.I,
)
PLAINLY = "give --format edges or --format adjacency"


class Row(NamedTuple):
    line: int
    names: list[str]
    pointed: bool  # a colon or an arrow follows the first name


def parse(file: File, lines: list[tuple[int, str]], directed: bool, format: str | None) -> Graph:
    rows = split(file, lines)
    if not rows:
        raise InputError(f"{file} has no vertices")
    if format == "matrix" or (not format and is_matrix(rows)):
        return matrix(file, rows, directed)
    rows = without_headings(file, rows, guess=not format)
    if not format:
        check_sizes_line(file, rows)
    if (format or infer_format(file, rows)) == "edges":
        rows = [row._replace(names=row.names[:2]) for row in rows]
    if not format:
        check_case(file, rows)
    names = dict.fromkeys(name for row in rows for name in row.names)
    numbered = all(map(INTEGER.fullmatch, names))
    label = {name: int(name) if numbered else name for name in names}
    edges = ((label[row.names[0]], label[name]) for row in rows for name in row.names[1:])
    return build(sorted(label.values()) if numbered else names, edges, directed)


def split(file: File, lines: list[tuple[int, str]]) -> list[Row]:
    lines = [(at, ATTRIBUTES.sub("", COMMENT.sub("", line)).strip()) for at, line in lines]
    lines = [(at, line) for at, line in lines if line.strip(",;") and line[:4].lower() != "sep="]
    for at, line in lines:
        if line.endswith("{") or line.startswith("<") or "\0" in line:
            raise line_error(file, at, "this is not DIMACS, GeoJSON or a list of edges")
    arrow = ARROW
    if sum(":" in line for _, line in lines) * 2 > len(lines) and not any(
        ARROW.search(line.rstrip(":")) or line.count(":") > 1 for _, line in lines
    ):
        arrow = re.compile(":")
    elif all(re.fullmatch(r"\w+--?\w+", line) for _, line in lines[len(lines) > 1 :]):
        arrow = TIGHT_ARROW
    parts = [arrow.split(line) for _, line in lines]
    pointed = sum(len(part) > 1 for part in parts) * 2 > len(lines) or (
        sum(len(part) > 1 for part in parts) >= sum(len(part[0].split()) > 1 for part in parts)
        and not any(mark in part[0] for part in parts for mark in ",;\t")
    )
    if not pointed:
        parts = [[line] for _, line in lines]
    tails = [part[-1] for part in parts]
    uses = {mark: sum(mark in tail for tail in tails) for mark in "\t;,"}
    mark = max(uses, key=lambda mark: uses[mark])
    spaced = sum(" " in tail.strip() and mark not in tail for tail in tails)
    heads = {part[0].strip() for part in parts if len(part) > 1}
    # After a colon, `New York` is one name if some name is known to have a space.
    if uses[mark] <= spaced and not (heads and (uses[mark] or any(" " in head for head in heads))):
        mark = " "
    rows = []
    for (at, _), part in zip(lines, parts, strict=True):
        if len(part) > 2:
            raise line_error(file, at, "write one edge, or one vertex's neighbors, on a line")
        names = [name.strip().strip('"') for name in part[:-1]] + fields(file, at, part[-1], mark)
        if "" in names[:1] and any(names):
            raise line_error(file, at, "the first name is missing")
        if any(names):
            rows.append(Row(at, [name for name in names if name], len(part) > 1))
    return rows


def fields(file: File, line: int, text: str, mark: str) -> list[str]:
    text = text.strip()
    if '"' not in text:
        names = re.split(r"[\s,;]+", text) if mark == " " else text.split(mark)
    else:
        try:
            names = next(csv.reader([text], delimiter=mark, skipinitialspace=True))
        except csv.Error as error:
            raise line_error(file, line, str(error)) from None
    return [" ".join(name.split()) for name in (names if mark == " " else strip_margin(names))]


def strip_margin(names: list[str]) -> list[str]:
    """A spreadsheet's table need not begin in its first column."""
    return names[next((at for at, name in enumerate(names) if name.strip()), 0) :]


def without_headings(file: File, rows: list[Row], guess: bool) -> list[Row]:
    """Drop titles and a header row. Their words are in no other row, unlike most vertices."""
    uses = Counter(name for row in rows for name in set(row.names))

    def alone(row: Row) -> bool:
        return all(uses[name] == 1 for name in row.names)

    def worded(row: Row) -> bool:
        return not all(map(NUMBER.fullmatch, row.names))

    top = next((at for at, row in enumerate(rows) if not (alone(row) and worded(row))), len(rows))
    for at, row in enumerate(rows[: min(top, len(rows) - 1, 5)]):
        if len(row.names) > 1 and all(map(HEADING.fullmatch, row.names[:2])):
            return rows[at + 1 :]
    body = rows[top:]
    if not guess or not body or top > 5:
        return rows
    if not any(map(worded, body)):
        return body
    for row in rows[:top]:
        usual = any(alone(other) and len(other.names) == len(row.names) for other in body)
        if not (usual or row.pointed) and max(map(len, row.names)) > 3:
            cause = f"is {' '.join(row.names)[:40]!r} a heading? If so put # before it; if not, "
            raise line_error(file, row.line, cause + PLAINLY)
    return rows


def check_sizes_line(file: File, rows: list[Row]) -> None:
    """Programming contests begin a file with its numbers of vertices and edges."""
    top, body = rows[0], rows[1:]
    if top.pointed or len(top.names) > 2 or not all(map(INTEGER.fullmatch, top.names)):
        return
    sizes, names = list(map(int, top.names)), {name for row in body for name in row.names[:2]}
    edges_only = all(len(row.names) > 1 for row in body)
    if body and edges_only and sizes[0] >= len(names) and sizes[1:] in ([], [len(body)]):
        cause = "are these the graph's sizes? If so put # before them; if not, "
        raise line_error(file, top.line, cause + PLAINLY)


def infer_format(file: File, rows: list[Row]) -> str:
    """A third name is another neighbor, or else a weight."""
    long = [row for row in rows if len(row.names) > 2]
    if not long or any(row.pointed for row in rows):
        return "adjacency"
    heads = Counter(row.names[0] for row in rows)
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
    if len(heads) == len(rows) and (mutual or not even):
        return "adjacency"
    cause = f"is {long[0].names[2][:40]!r} a neighbor, or a note on the edge? To say, "
    raise line_error(file, long[0].line, cause + PLAINLY)


def check_case(file: File, rows: list[Row]) -> None:
    spelling: dict[str, str] = {}
    for row in rows:
        for name in row.names:
            if (first := spelling.setdefault(name.casefold(), name)) != name:
                cause = f"{name!r} and {first!r} differ only in case. If they are two vertices, "
                raise line_error(file, row.line, cause + PLAINLY)


def is_bits(row: Row) -> bool:
    return set(row.names) <= {"0", "1"}


def is_matrix(rows: list[Row]) -> bool:
    return len(rows) > 2 and len(rows[-1].names) > 2 and all(is_bits(row) for row in rows[1:])


def matrix(file: File, rows: list[Row], directed: bool) -> Graph:
    size = len(rows[-1].names)
    labels: list[str] | range = range(size)
    if len(rows) == size + 1 and not is_bits(rows[0]):
        top, *rows = rows
        labels = top.names if len(set(top.names)) == len(top.names) == size else labels
    for row in rows:
        if not is_bits(row) or len(row.names) != len(rows):
            raise line_error(
                file, row.line, f"a matrix of {len(rows)} rows needs as many 0s and 1s"
            )
    ones = ((u, v) for u, row in enumerate(rows) for v, bit in enumerate(row.names) if bit == "1")
    return build(labels, ((labels[u], labels[v]) for u, v in ones), directed)
