"""Brélaz's DSATUR: color next the vertex whose neighbors have the most different colors."""

from collections.abc import Iterable
from typing import Any

from clew import scene
from clew.models.graph import Graph
from clew.problem import Path, Trusted
from clew.puzzles.color.bounds import find_clique, smallest_last

State = tuple[int, int, int]  # the vertex to color, how many have been, and the colors used
DONE = -1
BLOCK, MOST_SCANNED = 128, 1000  # vertices


class Dsatur(Trusted):
    """Ties go to the vertex with the most uncolored neighbors. A clique is colored first.

    A choice is `color * n + vertex`, so that a path can be read without replaying it.
    """

    def __init__(self, graph: Graph, colors: int, clique: list[int] | None = None) -> None:
        self.graph, self.colors, self.n = graph, colors, len(graph)
        self.neighbors = graph.neighbors
        if clique is None:
            clique = find_clique(self.neighbors, smallest_last(self.neighbors)[0])
        self.clique = clique
        self.barred = [0] * self.n  # for each vertex, its neighbors' colors as bits
        self.barred_by = [0] * sum(map(len, self.neighbors))  # a trail of the vertices barred
        self.marks = [0] * (self.n + 1)  # the trail's length before each turn
        # Urgency has three fields: colors barred, uncolored neighbors, and the vertex, negated.
        most = max(map(len, self.neighbors))
        self.per_neighbor = 1 << self.n.bit_length()
        self.per_color = self.per_neighbor << most.bit_length()
        self.away = self.per_color * 2 * (most + 1)  # enough to make it negative
        self.urgency = [
            (len(near) + 1) * self.per_neighbor - 1 - v for v, near in enumerate(self.neighbors)
        ]
        for v in clique:
            self.urgency[v] += self.away // 2
        # A large graph also keeps a ceiling on the urgency in each block of vertices.
        self.large = self.n > MOST_SCANNED
        self.ceilings = [max(self.urgency[v : v + BLOCK]) for v in range(0, self.n, BLOCK)]

    def start(self) -> Any:
        return self.most_urgent(), 0, 0

    def choices(self, state: Any) -> Iterable[int]:
        return self.options(state[0], self.colors)

    def options(self, vertex: int, colors: int) -> Iterable[int]:
        """The choices that give a vertex each of the first so many colors."""
        return range(vertex, vertex + colors * self.n, self.n)

    def allows(self, state: Any, choice: int) -> bool:
        return not self.barred[state[0]] >> choice // self.n & 1

    def extend(self, state: Any, choice: int) -> Any:
        vertex, turn, used = state
        color = choice // self.n
        self.paint(vertex, turn, color)
        return self.most_urgent(), turn + 1, max(used, color + 1)

    def retract(self, state: Any, choice: int) -> None:
        self.unpaint(state[0], state[1], choice // self.n)

    def is_solution(self, state: Any) -> bool:
        return bool(state[0] == DONE)

    def paint(self, vertex: int, turn: int, color: int) -> None:
        """Bar a color from the neighbors, which makes them more urgent."""
        mark, bit = self.marks[turn], 1 << color
        self.urgency[vertex] -= self.away
        for other in self.neighbors[vertex]:
            new = ~self.barred[other] >> color & 1
            self.barred[other] |= bit
            self.urgency[other] += new * self.per_color - self.per_neighbor
            self.barred_by[mark] = other
            mark += new
        self.marks[turn + 1] = mark
        self.notice(vertex)

    def unpaint(self, vertex: int, turn: int, color: int) -> None:
        for mark in range(self.marks[turn], self.marks[turn + 1]):
            self.barred[self.barred_by[mark]] ^= 1 << color
            self.urgency[self.barred_by[mark]] -= self.per_color
        for other in self.neighbors[vertex]:
            self.urgency[other] += self.per_neighbor
        self.urgency[vertex] += self.away
        self.notice(vertex)

    def notice(self, vertex: int) -> None:
        """Raise the ceilings over a vertex and its neighbors, whose urgency may have grown."""
        if self.large:
            for v in [vertex, *self.neighbors[vertex]]:
                self.ceilings[v // BLOCK] = max(self.ceilings[v // BLOCK], self.urgency[v])

    def most_urgent(self) -> int:
        best = self.highest_ceiling() if self.large else max(self.urgency)
        return self.owner(best) if best >= 0 else DONE

    def owner(self, urgency: int) -> int:
        """The vertex that an urgency belongs to."""
        return ~urgency & self.per_neighbor - 1

    def highest_ceiling(self) -> int:
        """Lower the highest until it is one that a vertex reaches."""
        while self.urgency[self.owner(best := max(self.ceilings))] != best:
            block = self.owner(best) // BLOCK
            self.ceilings[block] = max(self.urgency[block * BLOCK : (block + 1) * BLOCK])
        return best

    def colored(self, path: Path) -> dict[int, int]:
        return {choice % self.n: choice // self.n for choice in path}

    def solution(self, path: Path) -> dict[Any, int]:
        color = self.colored(path)
        return {label: color[v] for v, label in enumerate(self.graph.labels)}

    def label(self, path: Path) -> str:
        color, vertex = divmod(path[-1], self.n)
        return f"{self.graph.labels[vertex]}={color}"

    def picture(self, path: Path) -> scene.Graph:
        return self.graph.draw(colors=self.colored(path))


class Canonical(Dsatur, Trusted):
    """The colors not used so far are all alike, so only the first is tried."""

    def choices(self, state: Any) -> Iterable[int]:
        return self.options(state[0], min(state[2] + 1, self.colors))


class CountedColorings(Canonical, Trusted):
    """A new color stands for all that are not used so far."""

    def weight(self, state: State, choice: int) -> int:
        return self.colors - state[2] if choice // self.n == state[2] else 1


class AllColorings(Canonical, Trusted):
    """Finds each way to group the vertices once, and then gives the groups colors in every way.
    Those last choices are `-1 - i`, for the i-th of the colors that are left."""

    def choices(self, state: State) -> Iterable[int]:
        if state[0] == DONE:
            return range(-1, state[1] - self.n - self.colors - 1, -1)
        return super().choices(state)

    def allows(self, state: State, choice: int) -> bool:
        return choice < 0 or super().allows(state, choice)

    def extend(self, state: State, choice: int) -> Any:
        return (DONE, state[1] + 1, state[2]) if choice < 0 else super().extend(state, choice)

    def retract(self, state: State, choice: int) -> None:
        if choice >= 0:
            super().retract(state, choice)

    def is_solution(self, state: State) -> bool:
        return state[1] == self.n + state[2]

    def colored(self, path: Path) -> dict[int, int]:
        left = list(range(len(path) - min(path[self.n :], default=0)))
        names = [left.pop(-1 - choice) for choice in path[self.n :]] + left
        return {choice % self.n: names[choice // self.n] for choice in path[: self.n]}
