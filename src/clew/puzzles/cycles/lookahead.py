"""Looks for a way home before each step, by a breadth-first search backward."""

from collections.abc import Iterable
from typing import Any

from clew import Trusted
from clew.models.graph import Graph, reverse
from clew.puzzles.cycles.backtracking import Circuit, State
from clew.puzzles.cycles.components import strong_components, undirected_homes


class Lookahead(Circuit, Trusted):
    """Steps only where there is still a way home, so every branch ends in a cycle and the time
    between two cycles is polynomial. Johnson's blocking does the same by remembering failures,
    which would tie each branch to those before it; this way they can be searched in any order."""

    def __init__(self, graph: Graph, longest: int, shortest: int = 0) -> None:
        super().__init__(graph, longest, shortest)
        part = strong_components(self.successors)
        self.successors = [
            [v for v in near if part[v] == part[u]] for u, near in enumerate(self.successors)
        ]
        self.predecessors = reverse(self.successors)
        self.homes = [v for v in self.homes if max(self.predecessors[v], default=-1) >= v]
        if not graph.directed:
            self.homes = sorted(undirected_homes(self.successors).intersection(self.homes))
        self.distance = [0] * len(graph)  # scratch: 0 if unseen, -1 if unseen and wanted
        self.ahead: list[int] = []  # a stack of the steps that lead home, and how many each has

    def choices(self, state: State) -> Iterable[int]:
        if not state[2]:
            return self.homes
        return self.ahead[-1 - self.ahead[-1] : -1]

    def allows(self, state: State, there: int) -> bool:
        home, here, made, least = state
        return not made or there != home or (here >= least and made >= self.shortest)

    def extend(self, state: State, there: int) -> Any:
        child = super().extend(state, there)
        size = len(self.ahead)
        if not super().is_solution(child):
            self.look_ahead(child)
        self.ahead.append(len(self.ahead) - size)
        return child

    def retract(self, state: State, there: int) -> None:
        super().retract(state, there)
        for _ in range(self.ahead.pop()):
            self.ahead.pop()

    def look_ahead(self, state: State) -> None:
        """Search back from home, until all the steps from here have been met."""
        home, here, made, least = state
        steps = [v for v in self.successors[here] if v >= home and not self.entered[v]]
        if (
            len(steps) == 1 and made > 2 - self.directed
        ):  # there is a way home from here, so this is it
            self.ahead.append(steps[0])
            return
        distance, queue = self.distance, [home]
        for v in steps:
            distance[v] = -1
        missing, distance[home] = len(steps) + distance[home], 1
        for u in queue:
            if not missing or made + distance[u] > self.longest:
                break
            for v in self.predecessors[u]:
                may_follow = v > home and (u != home or v >= least)
                if may_follow and distance[v] <= 0 and not self.entered[v]:
                    missing, distance[v] = missing + distance[v], distance[u] + 1
                    queue.append(v)
        for v in steps:
            if distance[v] > 0:
                self.ahead.append(v)
        for v in queue + steps:
            distance[v] = 0
