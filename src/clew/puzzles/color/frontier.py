"""Counting colorings by merging.

All that the past says about the future is, for each color, the vertices that can no longer have
it. Which color is which does not matter, so those sets are kept sorted, and states merge.
"""

from collections.abc import Iterable
from functools import partial
from itertools import combinations
from operator import add
from typing import Any, NamedTuple

from clew import scene
from clew.models.frontier.fields import PackedFields
from clew.models.frontier.ordering import Order, measure, narrow_order, narrower
from clew.models.frontier.slots import vertex_slots
from clew.models.graph import Graph, Neighbors
from clew.problem import Path, Trusted

MAX_FRINGE_DEGREE = 16
BLOCK = 1000  # colors
State = tuple[int, int]  # the turn, and the sets packed side by side with the largest lowest


class Sweep(NamedTuple):
    """The order of the vertices: those that need the frontier, and then the fringe."""

    neighbors: Neighbors  # without the fringe's edges
    order: Order  # of the other vertices
    fringe: dict[int, int]  # in order, with the number of neighbors before each


def plan_sweep(graph: Graph, colors: int) -> Sweep:
    """A vertex whose neighbors all meet has the same number of colors left in any coloring, so it
    can wait in the fringe, and never widens the frontier. Trees and cliques vanish that way."""
    near, fringe = [set(others) for others in graph.neighbors], dict[int, int]()
    waiting = [*range(len(graph))]
    while waiting:
        v = waiting.pop()
        few = v not in fringe and len(near[v]) < min(colors, MAX_FRINGE_DEGREE)
        if few and all(u in near[w] for u, w in combinations(near[v], 2)):
            fringe[v] = len(near[v])
            while near[v]:
                waiting.append(w := near[v].pop())
                near[w].remove(v)
    neighbors = [sorted(others) for others in near]
    order = narrow_order(neighbors, growth(colors))
    order = order._replace(vertices=[v for v in order.vertices if v not in fringe])
    return Sweep(neighbors, order, dict(reversed(fringe.items())))


def beam_sweep(sweep: Sweep, colors: int) -> Sweep | None:
    """The same in a much better order, if a beam search finds one."""
    price = partial(measure, sweep.neighbors, growth=growth(colors))
    order = narrower(sweep.neighbors, sweep.order, price)
    return None if order is None else sweep._replace(order=order)


def growth(colors: int) -> float:
    """About how the states multiply with each vertex more on the frontier."""
    return min(max(colors - 1, 1.5), 3)


class ColorFrontier(PackedFields, Trusted):
    """A choice is a place among the sorted sets. Each is a field, with a bit for each slot.

    The fringe comes last, when the sets are empty, and a choice there is one of the colors left.
    """

    def __init__(self, graph: Graph, colors: int, sweep: Sweep) -> None:
        order = [*sweep.order.vertices, *sweep.fringe]
        self.graph, self.order = graph, order
        self.palette = [colors - sweep.fringe.get(v, 0) for v in order]
        slot, later = vertex_slots(sweep.neighbors, order)
        self.turns = len(order)
        self.size_fields(2 << max(slot))
        self.own = [1 << slot[v] for v in order]
        self.later = [sum(1 << slot[v] for v in others) for others in later]

    def start(self) -> State:
        return 0, 0

    def choices(self, state: State) -> Iterable[int]:
        return range(self.palette[state[0]])

    def allows(self, state: State, place: int) -> bool:
        turn, sets = state
        return not sets >> place * self.bits & self.own[turn]

    def extend(self, state: State, place: int) -> State:
        turn, sets = state
        keep, later = self.mask ^ self.own[turn], self.later[turn]
        result = self.insert(0, sets >> place * self.bits & keep | later)
        while sets:
            if place:
                result = self.insert(result, sets & keep)
            sets, place = sets >> self.bits, place - 1
        return turn + 1, result

    def insert(self, sets: int, new: int) -> int:
        """The sorted sets, with one more."""
        at = 0
        while sets >> at & self.mask > new:
            at += self.bits
        above = sets >> at
        return sets ^ (above ^ (above << self.bits | new)) << at

    def is_solution(self, state: State) -> bool:
        return state[0] == self.turns

    def colored(self, path: Path) -> dict[int, int]:
        """Sort the sets again, this time remembering whose they are."""
        barred: dict[int, int] = {}
        color: dict[int, int] = {}
        for turn, place in enumerate(path):
            if place < len(barred):
                chosen = sorted(barred, key=lambda c: -barred[c])[place]
            else:
                chosen = place - len(barred)
                near = {color[w] for w in self.graph.neighbors[self.order[turn]] if w in color}
                for taken in sorted(near.union(barred)):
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


class CountedFrontier(ColorFrontier, Trusted):
    """The colors whose sets are empty are all alike, so the first stands for them all."""

    def choices(self, state: State) -> Iterable[int]:
        turn, sets = state
        return range(min((sets.bit_length() - 1) // self.bits + 2, self.palette[turn]))

    def weight(self, state: State, place: int) -> int:
        return 1 if state[1] >> place * self.bits else self.palette[state[0]] - place


class BeamColorFrontier(CountedFrontier, Trusted):
    """The same in a beam's order, which a checkpoint tells from the greedy one by this name."""


class ManyColors(ColorFrontier, Trusted):
    """Takes a place in two choices, a block and then an offset, so that neither has many options.
    The state also has the block's first place and its size, which is 0 until it is chosen."""

    def start(self) -> Any:
        return 0, 0, 0, 0

    def choices(self, state: Any) -> Iterable[int]:
        return range(state[3]) if state[3] else range(0, self.palette[state[0]], BLOCK)

    def allows(self, state: Any, choice: int) -> bool:
        turn, sets, first, size = state
        return not size or super().allows((turn, sets), first + choice)

    def extend(self, state: Any, choice: int) -> Any:
        turn, sets, first, size = state
        if size:
            return *super().extend((turn, sets), first + choice), 0, 0
        empty = -(-sets.bit_length() // self.bits)  # from here on, all places are alike
        return turn, sets, min(choice, empty), min(BLOCK, self.palette[turn] - choice)

    def colored(self, path: Path) -> dict[int, int]:
        return super().colored(tuple(map(add, path[::2], path[1::2])))


class FewestOnFrontier(ColorFrontier, Trusted):
    """The first choice is how many colors to allow, from the fewest up. Its states merge, so the
    search remembers those that cannot be colored, and does not try every way to reach them."""

    def __init__(self, graph: Graph, tries: list[int], sweep: Sweep) -> None:
        super().__init__(graph, 0, sweep)  # so the palette has what the fringe takes away
        self.tries = tries

    def start(self) -> Any:
        return 0, 0, 0

    def choices(self, state: Any) -> Iterable[int]:
        turn, sets, allowed = state
        used = -(-sets.bit_length() // self.bits)
        return range(min(used + 1, allowed + self.palette[turn]) if allowed else len(self.tries))

    def allows(self, state: Any, place: int) -> bool:
        return not state[2] or super().allows(state[:2], place)

    def extend(self, state: Any, choice: int) -> Any:
        if state[2]:
            return *super().extend(state[:2], choice), state[2]
        return 0, 0, self.tries[choice]

    def cost(self, state: Any) -> int:
        return int(state[2])

    def bound(self, state: Any) -> int:
        return int(state[2] or self.tries[0])

    def colored(self, path: Path) -> dict[int, int]:
        return super().colored(path[1:])
