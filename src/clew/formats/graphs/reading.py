"""Reads a graph from a file, going by its content."""

import json
from os import PathLike
from typing import Any

from clew.formats.files import File, blaming, line_error, read_text
from clew.formats.graphs import dimacs, lists
from clew.models.graph import Graph, from_object
from clew.results import InputError

FORMATS = ("edges", "adjacency", "matrix")
MAX_BYTES = 1 << 27


def as_graph(source: Any, directed: bool = False) -> Graph:
    """From a file, a NetworkX graph, a mapping of each vertex to its neighbors, or pairs."""
    if isinstance(source, str | PathLike):
        return read_graph(source, directed=directed)
    if not isinstance(source, Graph):
        return from_object(source, directed)
    if source.directed == directed:
        return source
    near = zip(source.labels, source.neighbors, strict=True)
    graph = from_object({u: [source.labels[v] for v in others] for u, others in near}, directed)
    graph.loops = source.loops
    return graph


def is_directed(source: Any) -> bool | None:
    """What a graph says of itself, if anything."""
    if isinstance(source, Graph):
        return source.directed
    return source.is_directed() if hasattr(source, "is_directed") else None


def read_graph(file: File, *, directed: bool = False, format: str | None = None) -> Graph:
    """Read DIMACS, an edge list, an adjacency list or matrix, JSON or GeoJSON.

    A `format` from FORMATS settles what a plain list is, and takes its names as they stand.
    """
    return parse_graph(file, read_text(file, MAX_BYTES), directed, format)


def parse_graph(file: File, text: str, directed: bool, format: str | None) -> Graph:
    if format not in (None, *FORMATS):
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    if text.lstrip().startswith(("{", "[")):
        return parse_json(file, text, directed)
    lines = [(at, line.strip()) for at, line in enumerate(text.splitlines(), 1)]
    if not format and dimacs.looks_like(lines):
        return dimacs.parse(file, lines, directed)
    return lists.parse(file, lines, directed, format)


def parse_json(file: File, text: str, directed: bool) -> Graph:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise line_error(file, error.lineno, f"this is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{file}: this JSON is nested too deeply or has a huge number") from None
    with blaming(file):
        if not isinstance(data, dict):
            return from_object(data, directed)
        if isinstance(data.get("type"), str):
            from clew.formats.graphs import geojson

            return as_graph(geojson.regions(data), directed)
        if "nodes" in data and data.keys() & {"links", "edges"}:
            return from_object(node_links(data), directed)
        # JSON's keys are always text, so the neighbors must be too.
        return from_object({u: as_keys(near) for u, near in data.items()}, directed)


def node_links(data: dict[str, Any]) -> dict[Any, list[Any]]:
    """Each vertex's neighbors, from what NetworkX and D3 write."""
    try:
        near: dict[Any, list[Any]] = {node["id"]: [] for node in data["nodes"]}
        for link in data.get("links") or data.get("edges", ()):
            near[link["source"]].append(link["target"])
    except (KeyError, TypeError):
        raise InputError("each node needs an id, and each link two as source and target") from None
    return near


def as_keys(near: Any) -> Any:
    return [str(v) if isinstance(v, int) else v for v in near] if isinstance(near, list) else near
