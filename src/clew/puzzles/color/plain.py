"""Graph coloring by backtracking: give each vertex in turn a color that no neighbor has."""

import clew

NONE = -1  # the color of a vertex that has none yet


class PlainColoring(clew.Problem):
    """Vertices and colors are numbered from 0. A state is the vertex to color next."""

    def __init__(self, neighbors: list[list[int]], colors: int) -> None:
        self.neighbors, self.colors = neighbors, colors
        self.color = [NONE] * len(neighbors)

    def start(self) -> int:
        return 0

    def choices(self, vertex: int) -> range:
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
        return self.cost(vertex)  # since a color that has been used stays used


if __name__ == "__main__":
    pentagon = PlainColoring([[4, 1], [0, 2], [1, 3], [2, 4], [3, 0]], colors=3)
    print(clew.count(pentagon), clew.solve(pentagon))
