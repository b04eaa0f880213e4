"""An order for the vertices that keeps the frontier narrow.

Once some vertices have been dealt with, the frontier is those of their neighbors that have not.
A merged count takes time exponential in its width, so a good order is worth searching for.

Take a greedy order and price it. If a count would be long, ask `narrower` for a beam search.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

from clew.models.frontier.growing import beam_search, fewest_reached
from clew.models.frontier.slots import lives
from clew.models.graph import Adjacency, Neighbors, components, spread

MAX_EFFORT = 600_000  # edges looked at, over all tries
WIDEST = 40  # beyond which one frontier is as hopeless as another
HOPELESS = 3**WIDEST  # states
MIN_BREADTH, MAX_BEAM_STEPS, STATES_PER_STEP = 10, 200_000, 20_000
MIN_GAIN = 5  # for a beam's order to be used, since a regular one does better than it looks
Edge = TypeVar("Edge", bound=Sequence[Any])  # which begins with its two ends


class Order(NamedTuple):
    """The vertices in turn, and what a pass over them takes."""

    cost: float  # about how many states a merged count meets
    width: int
    vertices: list[int]


Price = Callable[[list[int]], Order]


def narrow_order(neighbors: Neighbors, growth: float, hints: Iterable[list[int]] = ()) -> Order:
    """The best of some greedy orders and the `hints`, if each vertex more on the frontier
    multiplies the states by `growth`. The more that is at stake, the more orders are tried."""
    parts = [narrow_part(neighbors, part, growth) for part in components(neighbors)]
    orders = [*hints, [v for part in parts for v in part]]
    return min((measure(neighbors, order, growth) for order in orders), key=lambda o: o.cost)


def narrow_part(neighbors: Neighbors, part: list[int], growth: float) -> list[int]:
    """The best greedy order of a connected part, from several first vertices."""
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
        order = fewest_reached(neighbors, first, tries % 3, chance)
        best = min(best, measure(neighbors, order, growth), measure(neighbors, order[::-1], growth))
        tries += 1
    return best.vertices


def measure(neighbors: Neighbors, order: list[int], growth: float) -> Order:
    """An order with its cost, if each vertex on the frontier multiplies states by `growth`."""
    reached: set[int] = set()
    cost, widest = 0.0, 0
    for done, v in enumerate(order, 1):
        reached.add(v)
        reached.update(neighbors[v])
        widest = max(widest, len(reached) - done)
        cost += growth ** min(len(reached) - done, WIDEST)
    return Order(cost, widest, order)


def measure_edges(edges: list[Edge], order: list[int], growth: int) -> Order:
    """As `measure`, for a pass that decides the edges `in_turn`. Its frontier is the vertices that
    have edges both decided and undecided."""
    changes = [0] * len(edges)
    for first, last in lives(edge[:2] for edge in in_turn(edges, order)).values():
        changes[first] += 1
        changes[last] -= 1
    widths = Counter(accumulate(changes))
    return Order(sum(times * growth**width for width, times in widths.items()), max(widths), order)


def beam_breadth(cost: float, vertices: int) -> int:
    """A breadth that takes a fraction of the time of a count of that cost, or 0 if none does."""
    breadth = int(min(cost // STATES_PER_STEP, MAX_BEAM_STEPS)) // max(vertices, 1)
    return breadth if breadth >= MIN_BREADTH and cost <= HOPELESS else 0


def narrower(neighbors: Adjacency, order: Order, price: Price) -> Order | None:
    """A much cheaper order of the same vertices, if a beam search is worth making and finds one."""
    if not (breadth := beam_breadth(order.cost, len(order.vertices))):
        return None
    found = price(beam_search(neighbors, order.vertices, breadth))
    return found if MIN_GAIN * found.cost < order.cost else None


def in_turn(edges: list[Edge], order: list[int]) -> list[Edge]:
    """The edges sorted so that each vertex in turn has all its remaining ones decided."""
    rank, last = {v: at for at, v in enumerate(order)}, len(order)

    def turn(edge: Edge) -> int:
        one, other = rank.get(edge[0], last), rank.get(edge[1], last)
        return one * (last + 1) + other if one < other else other * (last + 1) + one

    return sorted(edges, key=turn)
