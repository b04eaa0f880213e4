"""Tours by backtracking: step to any neighbor that has not been visited, until all have been."""

import clew


class PlainTour(clew.Problem):
    """Visit each vertex once, from one of `firsts` to one of `lasts`. Vertices are numbered from
    0, and a state is how many have been visited."""

    def __init__(self, neighbors: list[list[int]], firsts: list[int], lasts: list[int]) -> None:
        self.neighbors, self.firsts, self.lasts = neighbors, firsts, lasts
        self.route: list[int] = []
        self.visited = [False] * len(neighbors)

    def start(self) -> int:
        return 0

    def choices(self, steps: int) -> list[int]:
        return self.neighbors[self.route[-1]] if steps else self.firsts

    def allows(self, steps: int, vertex: int) -> bool:
        return not self.visited[vertex]

    def extend(self, steps: int, vertex: int) -> int:
        self.route.append(vertex)
        self.visited[vertex] = True
        return steps + 1

    def retract(self, steps: int, vertex: int) -> None:
        self.route.pop()
        self.visited[vertex] = False

    def is_solution(self, steps: int) -> bool:
        return 0 < steps == len(self.neighbors) and self.route[-1] in self.lasts


if __name__ == "__main__":
    square = PlainTour([[1, 3], [0, 2], [1, 3], [0, 2]], firsts=[0], lasts=[1, 2, 3])
    print(clew.count(square), clew.solve(square))
