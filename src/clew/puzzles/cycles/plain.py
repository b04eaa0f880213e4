"""The simple cycles of a directed graph, as in a textbook. Copy this file and run it."""

from collections.abc import Iterable

import clew

Walk = tuple[int, ...]  # the vertices so far


class SimpleCycles(clew.Problem):
    """Choose a vertex, and walk among greater ones until a step leads back to it.

    So each cycle is found once, from its least vertex.
    """

    def __init__(self, successors: dict[int, list[int]]) -> None:
        self.successors = successors

    def start(self) -> Walk:
        return ()

    def choices(self, walk: Walk) -> Iterable[int]:
        return self.successors[walk[-1]] if walk else list(self.successors)

    def allows(self, walk: Walk, vertex: int) -> bool:
        return not walk or vertex == walk[0] or (vertex > walk[0] and vertex not in walk)

    def extend(self, walk: Walk, vertex: int) -> Walk:
        return (*walk, vertex)

    def is_solution(self, walk: Walk) -> bool:
        return len(walk) > 1 and walk[-1] == walk[0]


if __name__ == "__main__":
    cycles = SimpleCycles({1: [2], 2: [1, 3], 3: [1, 3]})
    print(list(clew.solutions(cycles)))
