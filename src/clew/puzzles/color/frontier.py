"""Counting colorings by merging.

All that the past says about the future is, for each color, the vertices that can no longer have
it. Which color is which does not matter, so those sets are kept sorted, and states merge.
"""

from collections.abc import Iterable
from typing import Any

from clew import scene
from clew.problem import Path, Tuned
from clew.puzzles.graphs.graph import Graph
from clew.puzzles.graphs.ordering import assign_slots, later_neighbors

State = tuple[int, int]  # the turn, and the sets packed side by side with the largest lowest


class ColorFrontier(Tuned):
    """A choice is a place among the sorted sets. A set has a bit for each slot on the frontier."""

    merge = True

    def __init__(self, graph: Graph, colors: int, order: list[int]) -> None:
        self.graph, self.colors, self.order = graph, colors, order
        slot = assign_slots(graph.neighbors, order)
        self.turns, self.width = len(order), max(slot) + 1
        self.full = (1 << self.width) - 1
        self.own = [1 << slot[v] for v in order]
        self.later = [
            sum(1 << slot[v] for v in later) for later in later_neighbors(graph.neighbors, order)
        ]

    def start(self) -> State:
        return 0, 0

    def choices(self, state: State) -> Iterable[int]:
        return range(self.colors)

    def allows(self, state: State, place: int) -> bool:
        turn, sets = state
        return not sets >> place * self.width & self.own[turn]

    def extend(self, state: State, place: int) -> State:
        turn, sets = state
        keep, later = self.full ^ self.own[turn], self.later[turn]
        result = self.insert(0, sets >> place * self.width & keep | later)
        while sets:
            if place:
                result = self.insert(result, sets & keep)
            sets, place = sets >> self.width, place - 1
        return turn + 1, result

    def insert(self, sets: int, new: int) -> int:
        at = 0
        while sets >> at & self.full > new:
            at += self.width
        above = sets >> at
        return sets ^ (above ^ (above << self.width | new)) << at

    def is_solution(self, state: State) -> bool:
        return state[0] == self.turns

    def colored(self, path: Path) -> dict[int, int]:
        """Sort the sets again, this time remembering whose they are."""
        barred: dict[int, int] = {}
        color = {}
        for turn, place in enumerate(path):
            if place < len(barred):
                chosen = sorted(barred, key=lambda c: -barred[c])[place]
            else:
                chosen = place - len(barred)
                for taken in sorted(barred):
                    chosen += taken <= chosen
            color[self.order[turn]] = chosen
            barred = {c: mask & ~self.own[turn] for c, mask in barred.items()}
            barred[chosen] = barred.get(chosen, 0) | self.later[turn]
            barred = {c: mask for c, mask in barred.items() if mask}
        return color

    def solution(self, path: Path) -> dict[Any, int]:
        return {self.graph.labels[v]: color for v, color in sorted(self.colored(path).items())}

    def picture(self, path: Path) -> scene.Graph:
        return self.graph.draw(colors=self.colored(path))


class CountedFrontier(ColorFrontier):
    """The colors whose sets are empty are all alike, so the first stands for them all."""

    def choices(self, state: State) -> Iterable[int]:
        return range(min((state[1].bit_length() + 2 * self.width - 1) // self.width, self.colors))

    def weight(self, state: State, place: int) -> int:
        return 1 if state[1] >> place * self.width else self.colors - place
