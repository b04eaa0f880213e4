"""Tells the formats of graph files apart: by a format's own mark, or else as rows of names."""

import re
from os import PathLike
from typing import Any

from clew.formats.files import File, blaming, read_text
from clew.formats.graphs import dot, labeled, libraries, numbered
from clew.models.graph import EdgeList, Graph, edge_list
from clew.results import InputError

FORMATS = ("edges", "adjacency", "matrix", "sized", "metis", "tgf")  # which have no mark
MAX_BYTES = 1 << 27
HEAD = 1 << 16  # characters, within which a mark comes
MARKS = {  # what begins some line of a format, in either case
    r"p[ \t,;]+(edges?|col|[a-z]{2,}[ \t,;]+\d+)[ \t,;]+\d": numbered.dimacs,
    r"%%?MatrixMarket": numbered.matrix_market,
    r"(?-i:(EDGE|NODE|TOUR)\w*_SECTION)": numbered.tsplib,
    r"\*vertices\b": labeled.pajek,
    r'(/\*.*?\*/ *)?(strict\s+)?(di)?graph\b\s*+("[^"]*"|[\w.]+)?\s*+(//.*\s*+)?\{': dot.parse,
    r"graph\s*\[": libraries.gml,
    r"<(\?xml|!doctype|graphml|gexf|gxl|\w+ xmlns)\b": libraries.xml,
    r">>\w+6<<": libraries.graph6,
}
PRINTED_ARRAY = re.compile(r"\[\[ *[\d.]+ +\d")  # which is rows, and not JSON
UNREAD = {  # how a file begins, or its suffix
    r"leda\.graph": "LEDA",
    r"dl\s*n *=": "UCINET DL",
    r"nodedef>": "GDF",
    r"\(tlp": "Tulip",
    r"% bip\b": "bipartite KONECT",
    r"\.sif$": "SIF",
    r"\.lgl$": "LGL",
}


def as_graph(source: Any, directed: bool | None = None, default: bool = False) -> Graph:
    """From a file, a NetworkX graph, a mapping of each vertex to its neighbors, a matrix or pairs.

    `directed` overrides the graph's own direction, and `default` is for one that has none.
    """
    if isinstance(source, str | PathLike):
        return read_graph(source, directed=directed, default=default)
    if isinstance(source, Graph) and directed in (None, source.directed):
        return source
    return edge_list(source).graph(directed, default)


def read_graph(
    file: File, *, directed: bool | None = None, default: bool = False, format: str | None = None
) -> Graph:
    """As `as_graph`. A `format` from FORMATS says what a file with no mark is."""
    text = read_text(file, MAX_BYTES)
    edges = parse_known(file, text, format) or parse_list(file, text, format)
    with blaming(file):
        return edges.graph(directed, default)


def parse_known(file: File, text: str, format: str | None) -> EdgeList | None:
    """The graph in a file that shows its format, by a mark, its name or the format's own rules."""
    if format not in (None, *FORMATS):
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    head = text[:HEAD].lstrip()
    if head.startswith(("{", "[")) and not PRINTED_ARRAY.match(head):
        return libraries.from_json(file, text)
    for mark, parser in MARKS.items():
        if re.search(rf"^[ \t]*{mark}", head, re.IGNORECASE | re.MULTILINE):
            return parser(file, text)
    suffix = str(file).lower().rpartition(".")[2]
    for mark, name in UNREAD.items():
        if re.match(mark, head, re.IGNORECASE) or re.match(mark, f".{suffix}"):
            raise InputError(f"{file}: the {name} format is not read; save the graph as GraphML")
    if suffix in ("g6", "s6", "d6") or (not format and libraries.is_graph6(text)):
        return libraries.graph6(file, text)
    if "tgf" in (format, suffix) or (not format and labeled.is_tgf(file, text)):
        return labeled.tgf(file, text)
    if "metis" in (format, suffix) or (not format and numbered.is_metis(text, suffix)):
        return numbered.metis(file, text)
    return None


def parse_list(file: File, text: str, format: str | None) -> EdgeList:
    from clew.formats.graphs import lists  # which other formats need not wait for

    return lists.parse(file, text, format)
