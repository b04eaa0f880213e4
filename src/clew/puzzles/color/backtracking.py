"""The plain formulation with names and pictures, and the brute force that it improves on."""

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
        return picture

    def label(self, path: Path) -> str:
        return f"{self.graph.labels[len(path) - 1]}={path[-1]}"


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
