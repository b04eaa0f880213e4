"""Graphs as rows of names: edge lists, adjacency lists and adjacency matrices."""

import re
from collections import Counter
from itertools import chain, takewhile

from clew.formats.files import File, blaming, folded, line_error
from clew.formats.graphs import doubts
from clew.formats.graphs.doubts import has_words, is_number
from clew.formats.graphs.headers import MAX_TITLE, by_header, split_header
from clew.formats.graphs.labeled import typed
from clew.formats.graphs.numbered import is_count
from clew.formats.matrices import bit_matrix
from clew.formats.rows import (
    HASH,
    SPACE,
    Line,
    Row,
    lines_of,
    separator_of,
    split_rows,
    without_empty,
    without_rules,
)
from clew.models.graph import MAX_VERTICES, EdgeList, check_size, from_matrix
from clew.results import InputError

COMMENT = re.compile(rf"^\s*+(?:{HASH}|%|//).*|\s(?:#|//)(?:\s.*|$)")
ATTRIBUTES = re.compile(r"[ \t,;]\{(?:'[^{}\n]*)?\}(?=\s|$)")  # from NetworkX, after an edge
# In NetworkX's multiline adjacency list, attributes follow a single name.
MULTILINE = re.compile(r"^[^\s#]+ \d+\n[^\s#:]+ \{.*\}$", re.MULTILINE)
# What may follow the first name of a row. A bare dash or colon does so only between plain words.
LINK = re.compile(r"(?<![<-])--?>|→|\s--?\s|:(?:\s|$)|^\w++\s?(?:(:)(?=[^:/]*$)|(--?)(?=\w+$))")
FIRST_LINES = {
    "# Directed graph": True,
    "# Undirected graph": False,
    "% asym": True,
    "% sym": False,
}
ONE_WAY, TWO_WAY = {"->", "-->", "→", "directed"}, {"--", "undirected"}
Links = dict[int, str]  # by line, the colon, dash or arrow that follows the first name


def parse(file: File, text: str, format: str | None) -> EdgeList:
    """A `format` says what the rows are, and takes their names as they stand."""
    if MULTILINE.search(text[:10_000]):
        raise InputError(f"{file}: a multiline adjacency list is not read; use write_adjlist")
    if "-->|" in text:
        raise InputError(f"{file}: Mermaid is not read; take the labels off its arrows")
    text = ATTRIBUTES.sub("", text) if "{" in text else text
    rows, links = linked_rows(file, without_rules(lines_of(text, COMMENT)))
    # Titles and sizes may add a few names, so the exact check comes with the graph.
    limit = MAX_VERTICES + 4 * MAX_TITLE
    if 2 * len(rows) > limit < len({name for _, cells in rows for name in cells[:2]}):
        raise InputError(f"{file} is over the limit of {MAX_VERTICES:,} vertices")
    if format == "matrix" or not (format or links):
        if graph := matrix(file, rows, smallest=1 if format else 3):
            return graph
        if format:
            raise InputError(f"{file}: an adjacency matrix is a square of 0 and 1")
        doubts.check_matrix(file, rows)
    header, rows = split_header(rows)
    ways = links
    if "type" in header.cells:  # as Gephi has it
        ways = {row.line: row.cell(header.cells.index("type")).lower() for row in rows}
    directed = direction(text, {*ways.values()})
    if header.cells:
        rows, layout = by_header(file, header, rows, format)
    else:
        rows, layout = without_titles(file, rows, links, format), format
    if not rows:
        raise InputError(f"{file} has no vertices")
    if not format:
        doubts.check_form(file, rows, links)
    if format == "sized" or (not (format or header.cells) and has_sizes(file, rows, links)):
        return sized(file, rows)._replace(directed=directed)
    layout = layout or layout_of(rows, links)
    names = without_weights(file, rows) if layout != "adjacency" else rows
    names = [Row(row.line, row.filled()) if "" in row.cells else row for row in names]
    uses = Counter(chain.from_iterable([row.cells for row in names]))
    if not format:
        doubts.check_names(file, rows, names, uses, links, layout, headed=bool(header.cells))
    vertex = typed(uses)
    edges = [(vertex[row.cells[0]], vertex[name]) for row in names for name in row.cells[1:]]
    both_ways = (cells for line, cells in names if ways.get(line) in TWO_WAY) if directed else ()
    edges += [(vertex[name], vertex[cells[0]]) for cells in both_ways for name in cells[1:]]
    numbered = all(isinstance(v, int) for v in vertex.values())
    return EdgeList(sorted(vertex.values()) if numbered else vertex, edges, directed)


def linked_rows(file: File, lines: list[Line]) -> tuple[list[Row], Links]:
    """A colon or a dash could be part of a name, so it is a link only if most lines have one."""
    marked = ((at, line.strip()) for at, line in lines if "-" in line or ":" in line or "→" in line)
    found = {at: link for at, line in marked if (link := LINK.search(line))}
    found = {at: m for at, m in found.items() if m.string.count('"', 0, m.start()) % 2 == 0}
    others = (line.replace(",", " ").split() for at, line in lines if at not in found)
    # Below a header of three columns, they are in a cell of notes.
    is_table = (
        found
        and lines[0][0] not in found
        and any(all(line.count(mark) > 1 for _, line in lines) for mark in ",;\t|")
    )
    if not found or is_table or len(found) < sum(len(words) > 1 for words in others):
        return without_empty(split_rows(file, lines)), {}
    lines = [(at, line.strip()) for at, line in lines]
    spans = {at: link.span(link.lastindex or 0) for at, link in found.items()}
    firsts = {at: line[: spans[at][0]].strip().strip('"') for at, line in lines if at in spans}
    rests = [(at, line[spans[at][1] if at in spans else 0 :].strip()) for at, line in lines]
    texts = [rest for at, rest in rests if at in found]
    separator = separator_of([text for text in texts if not {*"\t;,|"}.isdisjoint(text)])
    # Spaces are within names if a first name has one, or if a vertex has a line for each edge.
    repeated = len({*firsts.values()}) < len(firsts)
    words = (word for text in texts for word in text.split())
    if separator == SPACE and (
        any(" " in name for name in firsts.values())
        or (repeated and not any(len(word) < 2 or is_number(word) for word in words))
    ):
        separator = ","
    rows = []
    for at, cells in split_rows(file, rests, separator):
        if firsts.get(at) == "":
            raise line_error(file, at, "the first name is missing")
        rows.append(Row(at, [firsts[at], *cells] if at in firsts else cells))
    links = {at: link[link.lastindex or 0].strip() for at, link in found.items()}
    return without_empty(rows), links


def matrix(file: File, rows: list[Row], smallest: int) -> EdgeList | None:
    if rows and len(rows) > len("".join(rows[-1].cells)) + MAX_TITLE:
        return None  # at once, for a long list
    found = bit_matrix(rows)
    if not found or not smallest <= found.width == len(found.ones):
        return None
    names, ones = found.rows or found.columns, found.ones
    if found.columns not in ([], names):
        places = {folded(name): at for at, name in enumerate(names)}
        order = [places.get(folded(name), -1) for name in found.columns]
        if sorted(order) != [*range(found.width)]:
            raise InputError(f"{file}: the matrix's rows and columns have different names")
        ones = [[order[column] for column in row] for row in ones]
    return from_matrix([*typed(names or range(found.width)).values()], ones)


def direction(text: str, ways: set[str]) -> bool | None:
    """What the first line from SNAP or KONECT says, or else the edges' own marks."""
    if stated := [way for start, way in FIRST_LINES.items() if text.startswith(start)]:
        return stated[0]
    return True if ways & ONE_WAY else False if ways & TWO_WAY else None


def without_titles(file: File, rows: list[Row], links: Links, format: str | None) -> list[Row]:
    """Words above rows of numbers are a title, unless one could be an edge or a size."""
    titles = [*takewhile(has_words, rows[:MAX_TITLE])]
    body = rows[len(titles) :]
    if not 0 < len(titles) < min(MAX_TITLE, len(rows)) or any(map(has_words, body)):
        return rows
    if doubtful := [row for row in titles if doubts.may_be_data(row, body, row.line in links)]:
        if format:
            return rows
        raise doubts.heading(file, doubtful[0])
    return body


def size_rows(rows: list[Row]) -> tuple[list[int], list[Row]]:
    """The numbers on the first line, or alone on the first two, and the rows below."""
    top = 2 if [len(row.filled()) for row in rows[:2]] == [1, 1] and is_count(str(rows[1])) else 1
    sizes = [cell for row in rows[:top] for cell in row.filled()]
    return [*map(int, sizes)] if all(map(is_count, sizes)) else [], rows[top:]


def has_sizes(file: File, rows: list[Row], links: Links) -> bool:
    """Contests and textbooks begin with the numbers of vertices and edges. Those could be an edge
    or lone vertices as well, unless they have a line each and fit exactly."""
    sizes, body = size_rows(rows)
    if not sizes or len(sizes) > 4 or rows[0].line in links:
        return False
    if not (pairs := [cells for row in body if len(cells := row.filled()) > 1]):
        return False
    width = len(rows[0].filled())
    if not ({len(pairs), len(body)} & {*sizes[1:]} or width < min(map(len, pairs))):
        return False
    named = len({name for pair in pairs for name in pair[:2]})
    if width == 1 and sizes == [named, len(pairs)] and len(pairs) == len(body):
        return True
    if width == 1 and not any(is_number(name) for pair in pairs for name in pair[:2]):
        body = [row for row in body if row.filled()[1:]]
    if sizes[0] >= named and len(body) - len(pairs) < 2 <= len(body[0].filled()):
        cause = "are these the graph's sizes? If so give --format sized; if not, move them down"
        raise line_error(file, rows[0].line, cause)
    return False


def sized(file: File, rows: list[Row]) -> EdgeList:
    """The number of vertices and perhaps of edges, and then the edges. Numbers count from 1,
    unless there is a 0."""
    sizes, body = size_rows(rows)
    if not sizes or len(body) not in (sizes[1:] or [len(body)]):
        cause = f"expected the number of vertices, and then that of the {len(body)} edges below"
        raise line_error(file, rows[0].line, cause)
    with blaming(file, rows[0].line):
        check_size(size := sizes[0])
    body = without_weights(file, body)
    vertex = typed(dict.fromkeys(name for row in body for name in row.cells))
    first = int(0 not in vertex.values())
    numbered = all(isinstance(v, int) for v in vertex.values())
    vertices = range(first, first + size) if numbered else vertex
    for line, cells in body:
        if len(cells) < 2 or len(vertices) != size or any(vertex[v] not in vertices for v in cells):
            raise line_error(file, line, f"expected edges that join {size} vertices")
    return EdgeList(vertices, [(vertex[u], vertex[v]) for _, (u, v) in body])


def layout_of(rows: list[Row], links: Links) -> str | None:
    """Whether a third name is a weight, as in "edges", or a neighbor. None if it could be both."""
    if all(len(row.cells) < 3 for row in rows):
        return "edges"
    lists = [row.filled() for row in rows]
    near = {cells[0]: {*cells[1:]} for cells in lists}
    once = len(near) == len(rows)  # as each vertex of an adjacency list has one row
    even = len({len(cells) for cells in lists if cells[1:]}) == 1
    if (
        links
        and not all(  # a number after each neighbor
            len(cells) % 2
            and all(map(is_number, cells[2::2]))
            and ((len(cells) == 3 and not once) or not any(map(is_number, cells[1::2])))
            for cells in lists
        )
    ):
        return "adjacency"
    if all(is_number(name) for cells in lists for name in cells[2:]):
        numbered = all(is_count(name) for cells in lists for name in cells)
        if not numbered or (even and not once) or max(map(len, lists)) < 3:
            return "edges"
    simple = all(len({*cells}) == len(cells) for cells in lists)
    mutual = all(u in near.get(v, ()) for u in near for v in near[u])
    closed = all(v in near for u in near for v in near[u]) and not all(near.values())
    listed = once and not links and (not even or (simple and (mutual or closed)))
    return "adjacency" if listed else None


def without_weights(file: File, rows: list[Row]) -> list[Row]:
    """An empty cell must not let a weight take the place of a name."""
    if all(len(row.cells) < 3 for row in rows):
        return rows
    left = min((cells.index(next(filter(None, cells))) for _, cells in rows), default=0)
    for line, cells in rows:
        if "" in cells[left : left + 2] and any(cells[left + 2 :]):
            raise line_error(file, line, "an end of this edge is missing")
    return [Row(line, [*filter(None, cells[left : left + 2])]) for line, cells in rows]
