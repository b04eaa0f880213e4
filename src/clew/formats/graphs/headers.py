"""The header of a table of edges, which says in what columns the vertices are."""

import re

from clew.formats.files import File, line_error
from clew.formats.graphs.doubts import is_number
from clew.formats.graphs.numbered import is_count
from clew.formats.rows import Row, without_empty

MAX_TITLE = 6  # lines
TAILS, HEADS = {"source", "from", "src", "origin"}, {"target", "to", "dst", "dest", "destination"}
NEIGHBORS = {"neighbor", "neighbors", "neighbour", "neighbours", "adjacent"}
COLUMNS = {"start", "end", "head", "tail", "parent", "child", "node", "vertex", "state", "country"}
COLUMNS |= {"region", "name", "label", "id", "weight", *TAILS, *HEADS, *NEIGHBORS}
PAIRS = ["start", "end"], ["u", "v"], ["v1", "v2"], ["node", "node"], ["vertex", "vertex"]
INDEX = re.compile(r"|index|(edge.?)?id", re.IGNORECASE)
ENDING = re.compile(r"(?<=..)(?:[ _.]?(?:id|name|node)){0,2}(?:[ _]?[12]|[ _][ab])?$|(?<=..)[ _].*")


def split_header(rows: list[Row]) -> tuple[Row, list[Row]]:
    """The kinds of column in a row such as `from,to`, and the rows below it."""
    for at, row in enumerate(rows[:MAX_TITLE]):
        kinds = [ENDING.sub("", cell.lower()[:40].lstrip(":"), 1) for cell in row.cells]
        named, below = [*filter(None, kinds)], rows[at + 1 :]
        has_ends = TAILS & {*kinds} and HEADS & {*kinds}
        fits = below and below[0].cells[0] and len(below[0].cells) == len(kinds) > 2
        is_table = fits and (INDEX.fullmatch(row.cells[0]) or len(COLUMNS & {*kinds}) > 1)
        if (len(named) > 1 and {*named[:2]} <= COLUMNS) or (not at and (has_ends or is_table)):
            above = {cell for top in rows[: at + 1] for cell in top.filled() if not is_number(cell)}
            stems = [{cell.rstrip("0123456789") for cell in r.cells} for r in rows[at : at + 2]]
            # It is an edge if its names come again, or are like those in node3,node4.
            if stems[:1] != stems[1:] and all(above.isdisjoint(r.cells) for r in below):
                return Row(row.line, indexed(kinds, below) if has_ends else kinds), below
    return Row(0, []), rows


def indexed(kinds: list[str], rows: list[Row]) -> list[str]:
    """pandas and R number the rows, in a column that has no header. Three numbers below two
    names could as well be an edge and its weight."""
    if not all(len(cells) == len(kinds) + 1 and is_count(cells[0]) for _, cells in rows):
        return kinds
    in_turn = len(kinds) > 2 and all(row.cells[0] == str(at) for at, row in enumerate(rows))
    return ["", *kinds] if in_turn or not any(is_number(row.cells[1]) for row in rows) else kinds


def by_header(
    file: File, header: Row, rows: list[Row], format: str | None
) -> tuple[list[Row], str | None]:
    """The cells that hold vertices, and the format of what is left, if that is known."""
    kinds = header.cells
    if kinds[1] in NEIGHBORS:
        return with_neighbors(file, header, rows, format), format or "adjacency"
    if kinds in (["id", "label"], ["id", "name"]) and not format:
        raise line_error(file, header.line, "this is a table of vertices: give that of the edges")
    if len(kinds) == 2 and not (kinds[0] in HEADS and kinds[1] in TAILS):
        return rows, format
    if not (ends := end_columns(kinds)):
        if format or ({*kinds[:2]} <= COLUMNS and COLUMNS.isdisjoint(kinds[2:])):
            return rows, format
        cause = "which columns have the ends of an edge? Name them source and target, "
        raise line_error(file, header.line, cause + "or put a column neighbors second")
    for row in rows:
        if row.filled()[1:] and (not all(map(row.cell, ends)) or any(row.cells[len(kinds) :])):
            cause = "an end of this edge is missing, or it has more cells than the header"
            raise line_error(file, row.line, cause)
    return without_empty([Row(row.line, [*map(row.cell, ends)]) for row in rows]), format


def end_columns(kinds: list[str]) -> list[int]:
    """The source and target, or else another pair, or the columns before the weight."""
    ends = [next((at for at, k in enumerate(kinds) if k in end), -1) for end in (TAILS, HEADS)]
    if -1 not in ends:
        return ends
    for pair in PAIRS:
        if [kind for kind in kinds if kind in pair] == pair:
            return [at for at, kind in enumerate(kinds) if kind in pair]
    return [0, 1] if kinds[2:3] == ["weight"] and kinds[0] else []


def with_neighbors(file: File, header: Row, rows: list[Row], format: str | None) -> list[Row]:
    """Each vertex and its neighbors, which may share a cell or run on past the header."""
    kinds, vertices = header.cells, {row.cells[0] for row in rows}
    notes = {at for at in range(2, len(kinds)) if kinds[at].rstrip("0123456789") not in NEIGHBORS}
    if format == "adjacency" or any(len(row.cells) > len(kinds) for row in rows):
        notes = set()
    noted = {row.cell(at) for row in rows for at in notes} - {""}
    if noted and noted <= vertices and not format:
        cause = "are all columns neighbors? If so give --format adjacency; if not, keep just two"
        raise line_error(file, header.line, cause)
    found = []
    for line, cells in rows:
        near = ",".join(cell for at, cell in enumerate(cells) if at and at not in notes)
        found.append(Row(line, [cells[0], *map(str.strip, re.split("[,;]", near))]))
    return found
