"""Backtracking over the walks from each vertex, and brute force over all sequences."""

from collections.abc import Iterable
from operator import itemgetter
from typing import Any

from clew import Problem, scene
from clew.models.graph import Graph
from clew.problem import Path
from clew.puzzles.cycles.plain import SimpleCycles, Walk

# The cycle's home, the latest vertex, the choices made, and the least vertex that may lead home
State = tuple[int, int, int, int]


class Route(Problem):
    """A search whose choices are the vertices of a cycle, with its first again at the end."""

    graph: Graph
    labels: list[Any]
    shortest: int
    longest: int

    def solution(self, path: Path) -> Any:
        return itemgetter(*path)(self.labels)[:-1]

    def label(self, path: Path) -> str:
        return str(self.labels[path[-1]])

    def picture(self, path: Path) -> scene.Graph:
        colors: dict[int, scene.Color] = dict.fromkeys(path, "visited")
        picture = self.graph.draw(colors=colors | dict.fromkeys(path[:1], "start"))
        picture.caption = self.objection(path)
        picture.lines = [list(path[:-1] if picture.caption else path)]
        picture.conflicts = [(path[-2], path[-1])] if picture.caption else []
        return picture

    def objection(self, path: Path) -> str:
        """Why the last step can lead to no cycle that is wanted."""
        if len(path) < 2:
            return ""
        if path[-1] == path[0]:
            if len(path) <= self.shortest:
                return f"A cycle must have at least {self.shortest} vertices."
            if self.graph.directed or len(path) == 2 or path[-2] > path[1]:
                return ""
            is_edge = len(path) == 3
            return (
                "That is the same edge back." if is_edge else "It is counted the other way around."
            )
        if path[-1] in path[:-1]:
            return f"{self.label(path)} is already on the walk."
        if path[-1] < path[0]:
            there, home = self.labels[path[-1]], self.labels[path[0]]
            return f"Each cycle is found from its first vertex, and {there} comes before {home}."
        return f"A cycle may have only {self.longest} vertices." * (len(path) > self.longest)

    def state_label(self, path: Path) -> str:
        return " → ".join(str(self.labels[vertex]) for vertex in path)


class Circuit(Route):
    """The tree of `plain.py`, with the vertices of the walk marked in place.

    A cycle's home is its first vertex in the graph's order. An undirected cycle could be walked
    both ways, so it has to come home from a later vertex than it set out for.
    """

    def __init__(self, graph: Graph, longest: int, shortest: int = 0) -> None:
        self.graph, self.labels, self.directed = graph, graph.labels, graph.directed
        self.shortest, self.longest = shortest, longest
        self.homes = list(range(len(graph) if longest else 0))
        self.successors = [list(near) for near in graph.neighbors]
        for v in graph.loops:
            self.successors[v].insert(0, v)
        self.entered = [False] * len(graph)

    def start(self) -> Any:
        return 0, 0, 0, 0

    def choices(self, state: Any) -> Iterable[int]:
        _, here, made, _ = state
        return self.successors[here] if made else self.homes

    def allows(self, state: Any, there: int) -> bool:
        home, here, made, least = state
        if made and there == home:
            return bool(here >= least and made >= self.shortest)
        return not made or (there > home and made < self.longest and not self.entered[there])

    def extend(self, state: Any, there: int) -> Any:
        home, _, made, least = state
        self.entered[there] = made > 0
        least = there + 1 if made == 1 and not self.directed else least
        return home if made else there, there, made + 1, least

    def retract(self, state: Any, there: int) -> None:
        self.entered[there] = False

    def is_solution(self, state: Any) -> bool:
        home, here, made, _ = state
        return bool(made > 1 and here == home)

    def length(self, state: Any) -> int:
        """The number of a cycle's vertices, for a tally."""
        return int(state[2] - 1)


class ShortCycles(Route, SimpleCycles):
    """The hooks of `plain.py`, with labels, pictures, limits on the length, and edges."""

    def __init__(self, puzzle: Circuit) -> None:
        super().__init__(dict(enumerate(puzzle.successors)))
        self.graph, self.labels, self.longest = puzzle.graph, puzzle.labels, puzzle.longest
        self.shortest, self.directed = puzzle.shortest, puzzle.directed

    def choices(self, walk: Walk) -> Iterable[int]:
        return super().choices(walk) if len(walk) <= self.longest else []

    def allows(self, walk: Walk, vertex: int) -> bool:
        if walk and vertex == walk[0]:
            is_first_way = self.directed or len(walk) == 1 or walk[-1] > walk[1]
            return is_first_way and len(walk) >= self.shortest
        return super().allows(walk, vertex)


class EverySequence(Circuit):
    """Brute force: takes the vertices in any order, and only then looks at the arcs."""

    def __init__(self, graph: Graph, longest: int, shortest: int = 0) -> None:
        super().__init__(graph, longest, shortest)
        self.route = [0] * (len(graph) + 1)

    def choices(self, state: State) -> Iterable[int]:
        return range(0 if super().is_solution(state) else len(self.homes))

    def extend(self, state: State, there: int) -> Any:
        self.route[state[2]] = there
        return super().extend(state, there)

    def is_solution(self, state: State) -> bool:
        return super().is_solution(state) and all(
            self.route[at] in self.successors[self.route[at - 1]] for at in range(1, state[2])
        )
