"""An order for the vertices that keeps the frontier narrow.

Once some vertices have been dealt with, the frontier is those of their neighbors that have not.
A merged count takes time exponential in its width, so a good order is worth searching for.
"""

import random
from collections.abc import Iterable
from heapq import heappop, heappush
from typing import NamedTuple

from clew.models.graph import Neighbors, components, spread

MAX_EFFORT = 600_000  # edges looked at, over all tries
WIDEST = 40  # beyond which one frontier is as hopeless as another


class Order(NamedTuple):
    cost: float  # about how many states a merged count meets
    width: int
    vertices: list[int]


def narrow_order(neighbors: Neighbors, growth: float, hints: Iterable[list[int]] = ()) -> Order:
    """The best of some greedy orders and the `hints`, if each vertex more on the frontier
    multiplies the states by `growth`. The more that is at stake, the more orders are tried."""
    parts = [narrow_part(neighbors, part, growth) for part in components(neighbors)]
    orders = [*hints, [v for part in parts for v in part]]
    return min((measure(neighbors, order, growth) for order in orders), key=lambda o: o.cost)


def narrow_part(neighbors: Neighbors, part: list[int], growth: float) -> list[int]:
    if len(part) <= 2:
        return part
    far = spread(neighbors, part[-1], set(part))[-1]
    lowest = sorted(part, key=lambda v: len(neighbors[v]))
    firsts, chance = [far, part[-1], *lowest], random.Random(0)
    size = sum(len(neighbors[v]) + 4 for v in part)
    allowance = MAX_EFFORT * len(part) / len(neighbors)
    best, tries = measure(neighbors, part, growth), 0
    while tries < 3 or (tries * size < min(best.cost / 4, allowance) and best.width < WIDEST):
        first = firsts[tries // 3 % len(firsts)]
        order = greedy(neighbors, first, tries % 3, chance)
        best = min(best, measure(neighbors, order, growth), measure(neighbors, order[::-1], growth))
        tries += 1
    return best.vertices


def greedy(neighbors: Neighbors, first: int, style: int, chance: random.Random) -> list[int]:
    """Take next the vertex that adds least to the frontier. Ties go to the one that has waited
    longest, which suits grids; or shortest, which suits trees; or to any."""
    fresh: dict[int, int] = {}  # for vertices not yet taken, the neighbors never yet reached
    arrival: dict[int, float] = {}
    heap: list[tuple[int, float, int]] = []
    taken: dict[int, None] = {}

    def reach(v: int) -> None:
        arrival[v] = (len(arrival), -len(arrival), chance.random())[style]
        fresh.setdefault(v, len(neighbors[v]))
        for w in neighbors[v]:
            fresh[w] = fresh.get(w, len(neighbors[w])) - 1
            if w in arrival and w not in taken:
                heappush(heap, (fresh[w], arrival[w], w))
        heappush(heap, (fresh[v], arrival[v], v))

    reach(first)
    while heap:
        u = heappop(heap)[2]
        if u not in taken:
            taken[u] = None
            for v in sorted(neighbors[u], key=lambda v: fresh[v]):
                if v not in arrival:
                    reach(v)
    return list(taken)


def measure(neighbors: Neighbors, order: list[int], growth: float) -> Order:
    reached: set[int] = set()
    cost, widest = 0.0, 0
    for done, v in enumerate(order, 1):
        reached.add(v)
        reached.update(neighbors[v])
        widest = max(widest, len(reached) - done)
        cost += growth ** min(len(reached) - done, WIDEST)
    return Order(cost, widest, order)


def assign_slots(neighbors: Neighbors, order: list[int]) -> list[int]:
    """Number the vertices so that those on a frontier together differ. A vertex gives up its slot
    as its turn begins, so one of its neighbors may take it over."""
    slot, free, slots = [-1] * len(neighbors), list[int](), 0
    for u in order:
        for v in u, *neighbors[u]:
            if slot[v] < 0:
                slot[v], slots = (heappop(free), slots) if free else (slots, slots + 1)
            if v == u:
                heappush(free, slot[u])
    return slot


def later_neighbors(neighbors: Neighbors, order: list[int]) -> Neighbors:
    """For each turn, the neighbors of its vertex whose turns are still to come."""
    turn = {v: at for at, v in enumerate(order)}
    return [[v for v in neighbors[u] if turn[v] > at] for at, u in enumerate(order)]
