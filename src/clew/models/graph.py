"""A graph with numbered vertices."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from numbers import Real
from typing import Any, NamedTuple

from clew import scene
from clew.models.matrices import ones_of
from clew.models.sets import settled, steady
from clew.problem import Shared
from clew.results import InputError
from clew.search.run import warn

MAX_VERTICES = 500_000
Label = Hashable
Neighbors = list[list[int]]
Adjacency = Neighbors | Mapping[int, Collection[int]]  # in which some numbers may be no vertex


@dataclass(eq=False, repr=False)
class Graph(Shared):
    """Vertex v is called `labels[v]`. An edge from v to itself is in `loops`, not `neighbors`."""

    labels: list[Any]
    neighbors: Neighbors
    loops: list[int]
    directed: bool = False
    places: list[scene.Point] | None = None
    shapes: list[list[list[scene.Point]]] | None = None

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"<graph of {len(self)} vertices>"

    def edges(self) -> list[tuple[int, int]]:
        return [
            (u, v) for u, near in enumerate(self.neighbors) for v in near if self.directed or u < v
        ]

    @cached_property
    def unmarked(self) -> scene.Graph:
        labels = list(map(str, self.labels))
        return scene.Graph(
            labels, self.edges(), self.directed, places=self.places, shapes=self.shapes
        )

    def draw(self, **marks: Any) -> scene.Graph:
        """All pictures share the labels and edges."""
        return replace(self.unmarked, **{"colors": {}, "lines": [], "conflicts": [], **marks})


def build(vertices: Iterable[Label], edges: Iterable[Any], directed: bool = False) -> Graph:
    """Vertices are numbered as they first appear, and an edge given twice is one edge."""
    near: dict[Label, list[Label]] = {vertex: [] for vertex in vertices}
    for u, v in edges:
        near.setdefault(u, []).append(v)
        back = near.setdefault(v, [])
        if not directed:
            back.append(u)
    check_size(len(near))
    number = {label: v for v, label in enumerate(near)}
    sets = [{number[label] for label in labels} for labels in near.values()]
    loops = [v for v, others in enumerate(sets) if v in others]
    return Graph([*near], [sorted(others - {v}) for v, others in enumerate(sets)], loops, directed)


def check_size(vertices: int) -> None:
    if vertices > MAX_VERTICES:
        raise InputError(f"{vertices:,} vertices are over the limit of {MAX_VERTICES:,}")


class EdgeList(NamedTuple):
    """A graph as a file or an object gives it. `directed` is None where that does not say."""

    vertices: Iterable[Label]
    edges: Iterable[tuple[Any, Any]]
    directed: bool | None = None
    shapes: list[list[list[scene.Point]]] | None = None

    def graph(self, directed: bool | None = None, default: bool = False) -> Graph:
        """The caller's word on direction comes first, then the list's own, then the `default`."""
        directed = next(word for word in (directed, self.directed, default) if word is not None)
        return replace(build(self.vertices, self.edges, directed), shapes=self.shapes)


def edge_list(source: Any) -> EdgeList:
    """From a NetworkX graph, a mapping of each vertex to its neighbors, a matrix, or pairs."""
    if isinstance(source, Graph):
        labels, near = source.labels, source.neighbors
        arcs = [(u, v) for u in range(len(near)) for v in near[u]] + [(v, v) for v in source.loops]
        edges = [(labels[u], labels[v]) for u, v in arcs]
        return EdgeList(labels, edges, source.directed, source.shapes)
    if is_matrix(source):
        rows, width = ones_of(source)
        if len(rows) != width:
            raise InputError(f"an adjacency matrix is square, and this is {len(rows)}x{width}")
        return from_matrix(range(width), rows)
    directed = source.is_directed() if hasattr(source, "is_directed") else None
    source = getattr(source, "adj", source)
    try:
        if isinstance(source, Mapping):
            first, edges = [*source], [(u, v) for u in source for v in listed(source[u])]
            warn_of_weights(source, edges)
        else:
            first, edges = [], [(u, v) for u, v in map(settled, steady(source))]
        return EdgeList(dict.fromkeys(chain(first, *edges)), edges, directed)
    except (TypeError, ValueError) as error:
        forms = "a list of pairs, a matrix of 0 and 1, or maps each vertex to its neighbors"
        raise InputError(f"a graph is {forms} ({error})") from None


def warn_of_weights(keys: Collection[Label], edges: list[tuple[Label, Any]]) -> None:
    """A vertex may be any pair, but these look like the input of Dijkstra's algorithm."""

    def is_weighted(near: Any) -> bool:
        is_pair = isinstance(near, tuple) and len(near) == 2 and near not in keys
        return is_pair and isinstance(near[1], Real)

    if all(is_weighted(v) for _, v in edges) and any(v[0] in keys for _, v in edges):
        near = edges[0][1]
        advice = f"if {near[1]!r} is the weight of an edge, leave it out"
        warn(f"the neighbor {near!r} is taken as the name of a vertex: {advice}", UserWarning)


def is_matrix(source: Any) -> bool:
    """Whether it is sparse or square. Two rows of two are two pairs."""
    if hasattr(source, "tocoo") or getattr(source, "ndim", 0) == 2:
        return hasattr(source, "tocoo") or source.shape[0] == source.shape[1] != 2
    return (
        isinstance(source, Sequence)
        and len(source) not in (0, 2)
        and all(isinstance(row, list | tuple) and len(row) == len(source) for row in source)
    )


def from_matrix(labels: Sequence[Label], ones: Neighbors) -> EdgeList:
    """`ones` has each row's columns. A symmetric matrix could be edges, or arcs both ways."""
    arcs = {(labels[u], labels[v]) for u, row in enumerate(ones) for v in row}
    return EdgeList(labels, arcs, None if all((v, u) in arcs for u, v in arcs) else True)


def listed(neighbors: Any) -> Any:
    if isinstance(neighbors, str):
        raise TypeError(f"{neighbors!r} should be a list")
    return steady(neighbors)


def reverse(successors: Neighbors) -> Neighbors:
    """The graph with every arc turned around."""
    predecessors: Neighbors = [[] for _ in successors]
    for u, near in enumerate(successors):
        for v in near:
            predecessors[v].append(u)
    return predecessors


def spread(neighbors: Adjacency, first: int, unseen: set[int]) -> list[int]:
    """Take from `unseen` all that `first` reaches within it, nearest first."""
    unseen.discard(first)
    reached = [first]
    for u in reached:
        for v in neighbors[u]:
            if v in unseen:
                unseen.remove(v)
                reached.append(v)
    return reached


def components(neighbors: Adjacency, among: Iterable[int] | None = None) -> Iterator[list[int]]:
    vertices = range(len(neighbors)) if among is None else list(among)
    unseen = set(vertices)
    return (spread(neighbors, v, unseen) for v in vertices if v in unseen)


def two_sides(neighbors: Neighbors) -> list[int] | None:
    """0 or 1 for each vertex so that every edge joins the two, if that can be done."""
    side = [-1] * len(neighbors)
    for first in (v for v in range(len(side)) if side[v] < 0):
        side[first], reached = 0, [first]
        for u in reached:
            for v in neighbors[u]:
                if side[v] < 0:
                    side[v] = 1 - side[u]
                    reached.append(v)
                elif side[v] == side[u]:
                    return None
    return side
