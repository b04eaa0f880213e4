"""The plain formulation with names and pictures, and the brute force that it improves on."""

import heapq
from typing import Any

from clew import scene
from clew.models.graph import Graph
from clew.problem import Path
from clew.puzzles.color.plain import PlainColoring


class Backtracking(PlainColoring):
    """The plain formulation, on a graph whose vertices have names."""

    def __init__(self, graph: Graph, colors: int) -> None:
        super().__init__(graph.neighbors, colors)
        self.graph = graph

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
        if path and (rivals or len(path) < len(self.graph)):
            picture.lines = [[last]]
        return picture

    def state_label(self, path: Path) -> str:
        return f"{len(self.graph) - len(path)} to color"

    def label(self, path: Path) -> str:
        return f"{self.graph.labels[len(path) - 1]}={path[-1]}"


def huddled(graph: Graph) -> Graph:
    """The same graph, in an order that gives each vertex the most neighbors before it. A wrong
    color then shows soon, where in a file's order the plain search may never recover from it."""
    number: dict[int, int] = {}
    earlier = [0] * len(graph)
    waiting = sorted((0, -len(near), v) for v, near in enumerate(graph.neighbors))
    while waiting:
        if (vertex := heapq.heappop(waiting)[2]) not in number:
            number[vertex] = len(number)
            for other in graph.neighbors[vertex]:
                earlier[other] += 1
                heapq.heappush(waiting, (-earlier[other], -len(graph.neighbors[other]), other))
    return Graph(
        [graph.labels[v] for v in number],
        [sorted(number[other] for other in graph.neighbors[v]) for v in number],
        [],
        places=graph.places and [graph.places[v] for v in number],
        shapes=graph.shapes and [graph.shapes[v] for v in number],
    )


class EveryAssignment(Backtracking):
    """Brute force: looks at the edges only when every vertex has a color."""

    def allows(self, vertex: int, color: int) -> bool:
        return True

    def choices(self, vertex: int) -> range:
        return range(self.colors if vertex < len(self.color) else 0)

    def tree_widths(self) -> list[int]:
        return [self.colors] * len(self.color)

    def is_solution(self, vertex: int) -> bool:
        return vertex == len(self.color) and all(
            self.color[u] != self.color[v] for u in range(vertex) for v in self.neighbors[u]
        )
