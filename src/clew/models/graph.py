"""A graph with numbered vertices."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from clew import scene
from clew.models.sets import settled, steady
from clew.problem import Shared
from clew.results import InputError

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


def from_object(source: Any, directed: bool = False) -> Graph:
    """From a mapping of each vertex to its neighbors, a NetworkX graph, or pairs."""
    source = getattr(source, "adj", source)
    try:
        if isinstance(source, Mapping):
            return build(source, ((u, v) for u in source for v in listed(source[u])), directed)
        return build((), map(settled, steady(source)), directed)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(
            f"a graph is a list of pairs, or maps each vertex to its neighbors ({error})"
        ) from None


def listed(neighbors: Any) -> Any:
    if isinstance(neighbors, str):
        raise TypeError(f"{neighbors!r} should be a list")
    return steady(neighbors)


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
