"""The formats that libraries read: JSON, and through NetworkX graph6, GraphML, GEXF and GML."""

import ast
import io
import json
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from clew.formats.files import File, blaming, line_error, parse_xml
from clew.formats.graphs.labeled import relabeled
from clew.models.graph import MAX_VERTICES, EdgeList, check_size, edge_list
from clew.models.sets import steady
from clew.results import InputError

GRAPH6 = re.compile(r"(?:>>\w+6<<)?([:;&]?)(~~[?-~]{6}|~[?-~]{3}|[?-}])([?-~]*)")
PARTS = {"graph", "vertices", "nodes", "edges", "source", "target", "from", "to", "weight"}
ONLY_LINKS = "of the JSON that programs write, only pairs, neighbors, and nodes and links are read"
MAX_LITERAL = 1 << 20  # characters, since Python's parser takes hundreds of bytes for each
MAX_GRAPH6 = 5000  # vertices, since it has a bit for each pair


def by_networkx(file: File, kind: str, read: Callable[[Any], Any]) -> Any:
    """What `read` makes with NetworkX, whose readers raise all kinds of error for a bad file."""
    try:
        import networkx
    except ImportError:
        raise InputError(f"reading {kind} needs NetworkX: pip install networkx") from None
    try:
        with warnings.catch_warnings(action="ignore"):  # of attributes, which are not used
            return read(networkx)
    except Exception as error:
        raise InputError(f"{file}: this is not valid {kind} ({str(error)[:100]})") from None


def by_labels(graph: Any) -> EdgeList:
    labels = {v: data.get("label", data.get("name")) for v, data in graph.nodes(data=True)}
    return relabeled(labels, edge_list(graph).edges, graph.is_directed())


def gml(file: File, text: str) -> EdgeList:
    # Only in a multigraph may an edge come twice.
    text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1)
    return by_labels(by_networkx(file, "GML", lambda nx: nx.parse_gml(text, label=None)))


def xml(file: File, text: str) -> EdgeList:
    root = parse_xml(file, text)
    tags = [element.tag.rpartition("}")[2] for element in root.iter()]
    if tags[0] not in ("graphml", "gexf"):
        raise InputError(f"{file}: the XML that is read is GraphML and GEXF, not <{tags[0][:40]}>")
    if (graphs := tags.count("graph")) != 1:
        raise InputError(f"{file} has {graphs} graphs, counting nested ones: keep one to a file")
    with blaming(file):
        check_size(tags.count("node"))
    text = text.replace('"http://gexf.net/1.2"', '"http://www.gexf.net/1.2draft"')  # as it knows it
    kind, stream = "GEXF" if tags[0] == "gexf" else "GraphML", io.StringIO(text.lstrip())
    read = (
        (lambda nx: nx.read_gexf(stream)) if kind == "GEXF" else lambda nx: nx.parse_graphml(text)
    )
    graph = by_networkx(file, kind, read)
    if len(graph) != tags.count("node"):
        raise InputError(f"{file}: each {kind} node needs its own id, and each edge two of those")
    return by_labels(graph)


def order(code: re.Match[str]) -> int:
    """The number of vertices that a line of graph6 begins with."""
    digits = code[2][{1: 0, 4: 1, 8: 2}[len(code[2])] :]
    return sum(ord(digit) - 63 << 6 * at for at, digit in enumerate(reversed(digits)))


def is_graph6(text: str) -> bool:
    """Whether each line is sparse6, or has just the length that its first letters promise."""
    for line in (lines := text.split(maxsplit=1000)[:1000]):
        if not (code := GRAPH6.fullmatch(line)):
            return False
        bits = order(code) * (order(code) - 1) // 2
        if not code[1] and (not code[3] or len(code[3]) != (bits + 5) // 6):
            return False
    return bool(lines) and " " not in text.strip().partition("\n")[0].strip() and "\t" not in text


def graph6(file: File, text: str) -> EdgeList:
    lines = [line for line in map(str.strip, text.split("\n")) if line and line[0] != "#"]
    if len(lines) != 1:
        raise InputError(f"{file} has {len(lines):,} graphs in graph6: keep one to a file")
    if not (code := GRAPH6.fullmatch(lines[0])) or code[1] in (";", "&"):
        raise InputError(f"{file}: this is neither graph6 nor sparse6, and digraph6 is not read")
    kind, limit = ("sparse6", MAX_VERTICES) if code[1] else ("graph6", MAX_GRAPH6)
    if order(code) > limit:
        raise InputError(f"{file}: the limit for {kind} is {limit:,} vertices")
    data = "".join(code.groups()).encode()
    return edge_list(by_networkx(file, kind, lambda nx: getattr(nx, f"from_{kind}_bytes")(data)))


def loaded(text: str) -> Any:
    """JSON, or the same data as Python prints it."""
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        if len(text) <= MAX_LITERAL:
            with suppress(SyntaxError, TypeError, ValueError, MemoryError):
                return json.loads(json.dumps(ast.literal_eval(text.strip()), default=steady))
        raise


def from_json(file: File, text: str) -> EdgeList:
    try:
        data = loaded(text)
    except json.JSONDecodeError as error:
        raise line_error(file, error.lineno, f"this is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{file}: this JSON is nested too deeply or has a huge number") from None
    if isinstance(data, dict) and "nodes" in data and data.keys() & {"links", "edges"}:
        return node_link(file, data)
    with blaming(file):
        if isinstance(data, list):
            if not all(isinstance(pair, list) for pair in data):
                raise InputError("a graph in a JSON list is pairs, or the rows of a matrix")
            return edge_list(data)
        if isinstance(data.get("type"), str):
            from clew.formats.graphs import geojson

            return geojson.regions(data)
        if data and data.keys() <= PARTS:
            raise InputError(f"{next(iter(data))!r} is no vertex: {ONLY_LINKS}")
        # JSON's keys are always text, so the neighbors must be too.
        return edge_list({u: as_keys(near) for u, near in data.items()})


def as_keys(near: Any) -> Any:
    if isinstance(near, dict) and any(isinstance(value, list) for value in near.values()):
        raise InputError(ONLY_LINKS)
    if isinstance(near, list):
        return [str(v) if isinstance(v, int) else v for v in near]
    return [] if near is None else near


def node_link(file: File, data: dict[str, Any]) -> EdgeList:
    """What NetworkX and D3 write. D3 gives no direction, so its links stay as they are written."""
    key = "links" if "links" in data else "edges"
    graph = by_networkx(
        file, "node-link JSON", lambda nx: nx.node_link_graph(data, directed=True, edges=key)
    )
    if len(graph) != len(data["nodes"]):
        raise InputError(f"{file}: each node needs its own id, and each link two of those")
    return edge_list(graph)._replace(directed=graph.is_directed() if "directed" in data else None)
