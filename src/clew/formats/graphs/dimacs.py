"""The DIMACS format: `c` comments, one `p edge VERTICES EDGES`, and an `e U V` for each edge."""

import re

from clew.formats.files import File, line_error
from clew.models.graph import MAX_VERTICES, Graph, build

Lines = list[tuple[int, str]]
GAP = r"[\s,;]+"
HEADER = re.compile(rf"p{GAP}([a-z]{{2,}}){GAP}([0-9]{{1,18}}){GAP}([0-9]{{1,18}})\b", re.I)
EDGE = re.compile(rf"[ea]{GAP}([0-9]{{1,18}}){GAP}([0-9]{{1,18}})(?:[\s,;]|$)", re.I)
IGNORED = re.compile(r"[c#%]|//|n\b|[\s,;]*$", re.I)  # `n` gives a vertex's weight
KINDS = ("edge", "edges", "col", "sp")


def looks_like(lines: Lines) -> bool:
    return any(HEADER.match(line) for _, line in lines) or (
        sum(bool(EDGE.match(line)) for _, line in lines) > 2
        and all(EDGE.match(line) or IGNORED.match(line) for _, line in lines)
    )


def parse(file: File, lines: Lines, directed: bool) -> Graph:
    size, promised, edges = None, 0, []
    for at, line in lines:
        if edge := EDGE.match(line):
            if size is None:
                raise line_error(file, at, "an edge comes before the line `p edge VERTICES EDGES`")
            edges.append((int(edge[1]), int(edge[2])))
            if stray := [v for v in edges[-1] if not 1 <= v <= size]:
                raise line_error(file, at, f"vertex {stray[0]} is not from 1 to {size}")
        elif header := HEADER.match(line):
            if size is not None:
                raise line_error(file, at, "a second `p` line")
            kind, size, promised = header[1].lower(), int(header[2]), int(header[3])
            if kind not in KINDS:
                name = "a bandwidth problem" if kind == "band" else "another kind of problem"
                raise line_error(file, at, f"`p {kind}` is {name}, not a plain graph (`p edge`)")
            if size > MAX_VERTICES:
                raise line_error(file, at, f"the limit is {MAX_VERTICES:,} vertices")
        elif size is not None and not IGNORED.match(line):
            raise line_error(file, at, f"expected `e U V`, not {line[:40]!r}")
    # Some headers count each edge in both directions.
    if len(edges) < promised != 2 * len(edges):
        cause = f"the file ends after {len(edges)} of the {promised} edges in its `p` line"
        raise line_error(file, lines[-1][0], cause)
    return build(range(1, (size or 0) + 1), edges, directed)
