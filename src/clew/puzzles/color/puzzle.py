"""The puzzle as users give it: a graph in any form, and perhaps a number of colors."""

import copy
from typing import Any

from clew import scene
from clew.engine.variants import check_max_cost
from clew.formats.graphs.reading import as_graph
from clew.models.graph import Graph, build
from clew.problem import Method, Path, Portfolio, Problem
from clew.puzzles.color.backtracking import Backtracking
from clew.puzzles.color.methods import NO_COLORS, table
from clew.results import InputError

MAX_COLORS = 1_000_000


class Coloring(Backtracking, Portfolio):
    """Color a graph's vertices so that neighbors differ.

    The graph is a file, a NetworkX graph, a mapping of each vertex to its neighbors, an adjacency
    matrix or pairs; by default it is the map of Australia. A solution maps each vertex to a color
    from 0, and its cost is the number of colors. A vertex that is its own neighbor allows no
    coloring: see `obstacle`.

    >>> import clew
    >>> clew.count(Coloring(colors=3))
    18
    >>> clew.best(Coloring([("a", "b"), ("b", "c"), ("c", "a")])).cost
    3
    """

    checkpoint_version = 1

    def __init__(
        self, graph: Any = None, colors: int | None = None, *, ignore_loops: bool = False
    ) -> None:
        if colors is not None and not (hasattr(colors, "__index__") and 0 <= colors <= MAX_COLORS):
            raise InputError(f"the number of colors must be from 0 to {MAX_COLORS:,}, not {colors}")
        graph = australia() if graph is None else as_graph(graph, directed=False)
        self.limited = colors is not None
        if colors is None:
            colors = max(map(len, graph.neighbors), default=0) + 1  # which is always enough
        self.obstacle = None  # why there is plainly no solution
        if graph.loops and not ignore_loops:
            self.obstacle, colors = f"vertex {graph.labels[graph.loops[0]]} is its own neighbor", 0
        super().__init__(graph, int(colors))

    def picture(self, path: Path) -> scene.Graph:
        picture = super().picture(path)
        picture.ending = f"There can be no coloring: {self.obstacle}." if self.obstacle else ""
        return picture

    def methods(self) -> list[Method]:
        return table(self.graph, self.colors, self.limited)

    def up_to_cost(self, max_cost: Any) -> Problem | None:
        """A coloring costs no more than k if it uses only the first k colors."""
        check_max_cost(max_cost, 0)
        if max_cost < 0:
            return None
        fewer, is_fixed = copy.copy(self), self.limited or self.obstacle
        fewer.colors = int(min(max_cost, self.colors if is_fixed else MAX_COLORS))
        fewer.limited = True
        return fewer

    def method_for(self, verb: str) -> Method | None:
        if not self.limited and verb not in ("best", "solve"):
            raise InputError(NO_COLORS)
        return super().method_for(verb)


def australia() -> Graph:
    """The textbook map, with where to draw each state."""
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
