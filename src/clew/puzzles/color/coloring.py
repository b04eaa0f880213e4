"""Graph coloring, a vertex at a time."""

from collections.abc import Iterable
from typing import Any

from clew import scene
from clew.formats.graphs.reading import as_graph
from clew.models.graph import Graph, build
from clew.problem import Path, Problem
from clew.results import InputError

MAX_COLORS = 1_000_000
NONE = -1  # the color of a vertex that has none yet


class Coloring(Problem):
    """Color a graph's vertices so that neighbors differ.

    The graph is a file, a NetworkX graph, a mapping of each vertex to its neighbors, or pairs; by
    default it is the map of Australia. A solution maps each vertex to a color from 0, and its cost
    is the number of colors. A vertex that is its own neighbor allows no coloring: see `obstacle`.

    >>> import clew
    >>> clew.count(Coloring(colors=3))
    18
    >>> clew.best(Coloring([("a", "b"), ("b", "c"), ("c", "a")])).cost
    3
    """

    def __init__(
        self, graph: Any = None, colors: int | None = None, *, ignore_loops: bool = False
    ) -> None:
        if colors is not None and not (hasattr(colors, "__index__") and 0 <= colors <= MAX_COLORS):
            raise InputError(f"the number of colors must be from 0 to {MAX_COLORS:,}, not {colors}")
        self.graph = australia() if graph is None else as_graph(graph)
        self.limited = colors is not None
        enough = max(map(len, self.graph.neighbors), default=0) + 1
        self.colors = enough if colors is None else int(colors)
        self.obstacle = None  # why there is plainly no solution
        if self.graph.loops and not ignore_loops:
            self.obstacle = f"vertex {self.graph.labels[self.graph.loops[0]]} is its own neighbor"
            self.colors = 0
        self.neighbors = self.graph.neighbors
        self.color = [NONE] * len(self.graph)

    def start(self) -> int:
        return 0  # the vertex to color next

    def choices(self, vertex: int) -> Iterable[int]:
        return range(self.colors)

    def allows(self, vertex: int, color: int) -> bool:
        return all(self.color[other] != color for other in self.neighbors[vertex])

    def extend(self, vertex: int, color: int) -> int:
        self.color[vertex] = color
        return vertex + 1

    def retract(self, vertex: int, color: int) -> None:
        self.color[vertex] = NONE

    def is_solution(self, vertex: int) -> bool:
        return vertex == len(self.color)

    def cost(self, vertex: int) -> int:
        return max(self.color, default=NONE) + 1

    def bound(self, vertex: int) -> int:
        return self.cost(vertex)

    def solution(self, path: Path) -> dict[Any, int]:
        return dict(zip(self.graph.labels, path, strict=False))

    def picture(self, path: Path) -> scene.Graph:
        last, picture = len(path) - 1, self.graph.draw(colors=dict(enumerate(path)))
        rivals = (
            [v for v in self.neighbors[last] if v < last and path[v] == path[-1]] if path else []
        )
        if rivals:
            picture.conflicts = [(rival, last) for rival in rivals]
            picture.caption = f"Its neighbor {self.graph.labels[rivals[0]]} has that color."
        return picture

    def label(self, path: Path) -> str:
        return f"{self.graph.labels[len(path) - 1]}={path[-1]}"

    def for_view(self, goal: str | None) -> Problem:
        if not self.limited and goal in (None, "all"):
            raise InputError("say how many colors there are with --colors, or use --goal best")
        return self

    def for_verb(self, verb: str) -> Problem:
        from clew.puzzles.color.choosing import formulation

        if verb not in ("best", "solve"):
            self.require_colors()
        return formulation(self.graph, self.colors, verb) if self.colors and self.color else self

    def require_colors(self) -> None:
        if not self.limited:
            raise InputError("say how many colors there are, with --colors (colors= in Python)")

    def ladder(self) -> dict[str, Problem]:
        from clew.puzzles.color.choosing import rungs

        self.require_colors()
        return {
            "every assignment": EveryAssignment(self.graph, self.colors),
            "backtracking": Backtracking(self.graph, self.colors),
            **rungs(self.graph, self.colors),
        }


class Backtracking(Coloring):
    """The plain formulation, whatever the verb."""

    def __init__(self, graph: Graph, colors: int) -> None:
        super().__init__(graph, colors, ignore_loops=True)

    def for_verb(self, verb: str) -> Problem:
        return self


class EveryAssignment(Backtracking):
    """Brute force: looks at the edges only when every vertex has a color."""

    def allows(self, vertex: int, color: int) -> bool:
        return True

    def choices(self, vertex: int) -> Iterable[int]:
        return range(self.colors if vertex < len(self.color) else 0)

    def tree_widths(self) -> list[int]:
        return [self.colors] * len(self.color)

    def is_solution(self, vertex: int) -> bool:
        return vertex == len(self.color) and all(
            self.color[u] != self.color[v] for u in range(vertex) for v in self.neighbors[u]
        )


def australia() -> Graph:
    places = {
        "WA": (122.0, 26.0),
        "NT": (133.5, 19.0),
        "SA": (135.0, 29.5),
        "Q": (145.0, 22.0),
        "NSW": (148.0, 31.5),
        "V": (143.5, 37.5),
        "T": (147.0, 44.0),
    }
    borders = "WA-NT WA-SA NT-SA NT-Q SA-Q SA-NSW SA-V Q-NSW NSW-V"
    graph = build(places, (border.split("-") for border in borders.split()))
    graph.places = list(places.values())
    return graph
