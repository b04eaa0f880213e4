"""Graphs as rows of names: edge lists, adjacency lists and adjacency matrices."""

import re

from clew.formats.files import File, blaming, line_error
from clew.formats.graphs import doubts
from clew.formats.graphs.doubts import is_number
from clew.formats.graphs.labeled import typed
from clew.formats.graphs.numbered import is_count
from clew.formats.matrices import bit_matrix
from clew.formats.rows import HASH, SPACE, Line, Row, is_rule, lines_of, separator_of, split_rows
from clew.models.graph import MAX_VERTICES, EdgeList, check_size, from_matrix
from clew.results import InputError

# A comment, or the attributes that NetworkX writes after an edge
COMMENT = re.compile(
    rf"^\s*+(?:{HASH}|%|//).*|\s(?:#|//)(?:\s.*|$)|[\s,;]\{{(?:'[^{{}}]*)?\}}(?=\s|$)"
)
# In NetworkX's multiline adjacency list, attributes follow a single name.
MULTILINE = re.compile(r"^[^\s#]+ \d+\n[^\s#:]+ \{.*\}$", re.MULTILINE)
# What may follow the first name of a row. A bare dash or colon does so only between plain words.
LINK = re.compile(r"(?<![<-])--?>|→|\s--?\s|:(?:\s|$)|^\w++\s?(?:(:)(?=[^:/]*$)|(--?)(?=\w+$))")
TAILS, HEADS = {"source", "from", "src", "origin"}, {"target", "to", "dst", "dest", "destination"}
NEIGHBORS = {"neighbor", "neighbors", "neighbour", "neighbours", "adjacent"}
COLUMNS = {"start", "end", "head", "tail", "parent", "child", "node", "vertex", "state", "country"}
COLUMNS |= {"region", "name", "id", "weight", *TAILS, *HEADS, *NEIGHBORS}
ENDING = re.compile(r"(?<=..)(?:[ _.]?(?:id|name|node)){0,2}(?:[ _]?[12]|[ _][ab])?$|(?<=..)[ _].*")
FIRST_LINES = {
    "# Directed graph": True,
    "# Undirected graph": False,
    "% asym": True,
    "% sym": False,
}
MAX_TITLE = 6  # lines
Links = dict[int, str]  # by line, the colon, dash or arrow that follows the first name


def parse(file: File, text: str, format: str | None) -> EdgeList:
    """A `format` says what the rows are, and takes their names as they stand."""
    if MULTILINE.search(text[:10_000]):
        raise InputError(f"{file}: a multiline adjacency list is not read; use write_adjlist")
    lines = [line for line in lines_of(text, COMMENT) if not is_rule(line[1])]
    rows, links = linked_rows(file, lines)
    # Titles and sizes may add a few names, so the exact check comes with the graph.
    if len({name for _, cells in rows for name in cells[:2]}) > MAX_VERTICES + 4 * MAX_TITLE:
        raise InputError(f"{file} is over the limit of {MAX_VERTICES:,} vertices")
    if format == "matrix" or not (format or links):
        if graph := matrix(file, rows, smallest=1 if format else 3):
            return graph
        if format:
            raise InputError(f"{file}: an adjacency matrix is a square of 0 and 1")
    header, rows = split_header(rows)
    directed = direction(text, header, rows, links)
    rows = by_header(file, header, rows) if header else without_titles(file, rows, links, format)
    if not rows:
        raise InputError(f"{file} has no vertices")
    if not format:
        doubts.check_form(file, rows, links)
    if format == "sized" or (not (format or header) and has_sizes(file, rows, links)):
        return sized(file, rows)._replace(directed=directed)
    layout = format or ("adjacency" if NEIGHBORS & {*header[1:2]} else layout_of(rows, links))
    names = without_weights(file, rows) if layout != "adjacency" else rows
    names = [Row(row.line, row.filled()) if "" in row.cells else row for row in names]
    if not format:
        doubts.check_names(file, rows, names, links, layout, headed=bool(header))
    vertex = typed(dict.fromkeys(name for _, cells in names for name in cells))
    edges = [(vertex[cells[0]], vertex[name]) for _, cells in names for name in cells[1:]]
    both_ways = (cells for line, cells in names if directed and links.get(line) == "--")
    edges += [(vertex[name], vertex[cells[0]]) for cells in both_ways for name in cells[1:]]
    numbered = all(isinstance(v, int) for v in vertex.values())
    return EdgeList(sorted(vertex.values()) if numbered else vertex, edges, directed)


def linked_rows(file: File, lines: list[Line]) -> tuple[list[Row], Links]:
    """A colon or a dash could be part of a name, so it is a link only if most lines have one."""
    marked = ((at, line.strip()) for at, line in lines if "-" in line or ":" in line or "→" in line)
    found = {at: link for at, line in marked if (link := LINK.search(line))}
    found = {at: m for at, m in found.items() if m.string.count('"', 0, m.start()) % 2 == 0}
    others = (line.replace(",", " ").split() for at, line in lines if at not in found)
    if not found or len(found) < sum(len(words) > 1 for words in others):
        return [row for row in split_rows(file, lines) if any(row.cells)], {}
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
    return [row for row in rows if any(row.cells)], links


def matrix(file: File, rows: list[Row], smallest: int) -> EdgeList | None:
    if rows and len(rows) > len("".join(rows[-1].cells)) + MAX_TITLE:
        return None  # at once, for a long list
    found = bit_matrix(rows)
    if not found or not smallest <= found.width == len(found.ones):
        return None
    if found.columns and found.rows not in ([], found.columns):
        raise InputError(f"{file}: the matrix's rows and columns have different names")
    labels = typed(found.columns or found.rows or range(found.width))
    return from_matrix([*labels.values()], found.ones)


def direction(text: str, header: list[str], rows: list[Row], links: Links) -> bool | None:
    """What the arrows say, or Gephi's column Type, or the first line from SNAP or KONECT."""
    if stated := [way for start, way in FIRST_LINES.items() if text.startswith(start)]:
        return stated[0]
    marks = {*links.values()}
    if "type" in header:
        marks = {row.cell(header.index("type")).lower() for row in rows}
    if marks & {"->", "-->", "→", "directed"}:
        return True
    return False if marks & {"--", "undirected"} else None


def split_header(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The kinds of column in a row such as `from,to`, and the rows below it."""
    for at, row in enumerate(rows[:MAX_TITLE]):
        kinds = [ENDING.sub("", cell.lower()[:40], 1) for cell in row.cells]
        named = [*filter(None, kinds)]
        has_ends = TAILS & {*named} and HEADS & {*named}
        if (len(named) > 1 and {*named[:2]} <= COLUMNS) or (has_ends and not at):
            above = {cell for top in rows[: at + 1] for cell in top.filled() if not is_number(cell)}
            stems = [{cell.rstrip("0123456789") for cell in r.cells} for r in rows[at : at + 2]]
            # It is an edge if its names come again, or are like those in node3,node4.
            if stems[:1] != stems[1:] and all(above.isdisjoint(r.cells) for r in rows[at + 1 :]):
                return kinds, rows[at + 1 :]
    return [], rows


def by_header(file: File, header: list[str], rows: list[Row]) -> list[Row]:
    """Each edge's source and target; or a vertex, and then the neighbors that share a cell."""
    if len(header) == 2 and header[1] in NEIGHBORS:
        shared = (",".join(cells[1:]).replace(";", ",").split(",") for _, cells in rows)
        pairs = zip(rows, shared, strict=True)
        return [Row(at, [cells[0], *map(str.strip, near)]) for (at, cells), near in pairs]
    if all(row.cells[0] == str(at) and len(row.cells) > len(header) for at, row in enumerate(rows)):
        header = ["", *header]  # pandas numbers the rows, in a column with no header
    ends = [next((at for at, k in enumerate(header) if k in end), -1) for end in (TAILS, HEADS)]
    if -1 in ends and header[2:3] == ["weight"]:
        ends = [0, 1]
    if -1 in ends or (ends == [0, 1] and len(header) == 2):
        return rows
    for row in rows:
        if row.filled()[1:] and (not all(map(row.cell, ends)) or any(row.cells[len(header) :])):
            cause = "an end of this edge is missing, or it has more cells than the header"
            raise line_error(file, row.line, cause)
    return [Row(row.line, [*map(row.cell, ends)]) for row in rows if any(map(row.cell, ends))]


def without_titles(file: File, rows: list[Row], links: Links, format: str | None) -> list[Row]:
    """Words above rows of numbers are a title, unless one could be an edge or a size."""
    worded = [at for at, row in enumerate(rows) if not all(map(is_number, row.filled()))]
    if not 0 < len(worded) < min(MAX_TITLE, len(rows)) or worded[-1] >= len(worded):
        return rows
    titles, body = rows[: len(worded)], rows[len(worded) :]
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
    pairs = [cells for row in body if len(cells := row.filled()) > 1]
    if not (sizes and pairs) or len(sizes) > 4 or rows[0].line in links:
        return False
    named, width = len({name for pair in pairs for name in pair[:2]}), len(rows[0].filled())
    if width == 1 and sizes == [named, len(pairs)] and len(pairs) == len(body):
        return True
    counted = len(pairs) in sizes[1:] or len(body) in sizes[1:] or width < min(map(len, pairs))
    if width == 1 and not any(is_number(name) for pair in pairs for name in pair[:2]):
        counted, body = sizes[0] >= named, [row for row in body if row.filled()[1:]]
    if sizes[0] >= named and counted and len(body) - len(pairs) < 2 <= len(body[0].filled()):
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
    if all(len(cells) < 3 for _, cells in rows):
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
    left = min((cells.index(next(filter(None, cells))) for _, cells in rows), default=0)
    for line, cells in rows:
        if "" in cells[left : left + 2] and any(cells[left + 2 :]):
            raise line_error(file, line, "an end of this edge is missing")
    return [Row(line, [*filter(None, cells[left : left + 2])]) for line, cells in rows]
