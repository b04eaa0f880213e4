"""Ways to order a graph's vertices, by growing a region whose border stays small.

`beam_search` is the best, and serves every model. The greedy rules give a quick first order. Each
shrinks another border: the vertices just outside, the edges across, or the vertices just inside.
None may change, since listings, seeded samples and checkpoints follow their orders.
"""

import random
from collections.abc import Collection, Iterable, Iterator, Mapping
from heapq import heappop, heappush, nsmallest
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from clew.engine.walkers.moves import Link, unwind
from clew.models.graph import Adjacency, Neighbors, components
from clew.problem import bits

LOOKAHEAD = 32  # candidates for the next vertex
Near = Mapping[int, Collection[int]]  # the neighbors of each vertex


def fewest_reached(neighbors: Neighbors, first: int, ties: int, chance: random.Random) -> list[int]:
    """Take next the vertex that reaches the fewest new ones. By `ties`, prefer the one that has
    waited longest (0), which suits grids; or shortest (1), which suits trees; or any (2)."""
    fresh: dict[int, int] = {}  # for vertices not yet taken, the neighbors never yet reached
    arrival: dict[int, float] = {}
    heap: list[tuple[int, float, int]] = []
    taken: dict[int, None] = {}

    def reach(v: int) -> None:
        arrival[v] = (len(arrival), -len(arrival), chance.random())[ties]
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


def fewest_cut(neighbors: Near, line: list[int]) -> list[int]:
    """Take next the vertex that leaves the fewest edges across the border. A `line` of all the
    vertices gives the first, and breaks ties."""
    rank = {v: at for at, v in enumerate(line)}
    growth = {v: len(near) for v, near in neighbors.items()}
    heap, order = [(0, 0, line[0])], {}
    while heap:
        if (u := heappop(heap)[2]) not in order:
            order[u] = True
            for v in neighbors[u]:
                growth[v] -= 2
                heappush(heap, (growth[v], rank[v], v))
    return [*order]


def least_held(neighbors: Near, size: Mapping[int, float]) -> Iterator[int]:
    """Take next the vertex that adds least to the `size` of those held: the vertices taken that
    still wait for a neighbor."""
    waiting = {v: set(near) for v, near in neighbors.items()}
    untaken = dict.fromkeys(sorted(neighbors, key=lambda v: (len(neighbors[v]), size[v])))
    next_door: dict[int, None] = {}
    held: set[int] = set()

    def growth(u: int) -> tuple[float, int]:
        freed = sum(size[v] for v in held if waiting[v] == {u})
        return size[u] * bool(waiting[u]) - freed, len(waiting[u])

    while untaken:
        u = min(islice(next_door, LOOKAHEAD), key=growth, default=next(iter(untaken)))
        del untaken[u]
        next_door.pop(u, None)
        for v in sorted(neighbors[u]):
            waiting[v].remove(u)
            if v in untaken:
                next_door[v] = None
        held = {v for v in (*held, u) if waiting[v]}
        yield u


class Region(NamedTuple):
    """Vertices that come first in an order, as bits."""

    width: int  # of the border
    cost: int
    inside: int
    border: int
    link: Link


def beam_search(neighbors: Adjacency, vertices: Iterable[int], breadth: int) -> list[int]:
    """An order in which few vertices at a time wait just outside the region."""
    parts = ({v: neighbors[v] for v in sorted(part)} for part in components(neighbors, vertices))
    return [v for part in parts for v in narrowest_region(part, breadth)]


def narrowest_region(neighbors: Near, breadth: int) -> list[int]:
    """Grow many regions of a connected graph side by side, and keep the narrowest."""
    masks = {1 << u: sum(1 << v for v in near) for u, near in neighbors.items()}
    regions = [Region(1, 0, 0, seed, None) for seed in [*masks][:: len(masks) // breadth + 1]]
    for _ in neighbors:
        grown: dict[int, Region] = {}
        for _, cost, inside, border, link in regions:
            for bit in bits(border):
                new = masks[bit] & ~(inside | border)
                width = (border ^ bit | new).bit_count()
                region = Region(
                    width, cost + 3**width, inside | bit, border ^ bit | new, (link, bit)
                )
                if region.inside not in grown or region.cost < grown[region.inside].cost:
                    grown[region.inside] = region
                if new.bit_count() < 2:  # which widens nothing, so no other is worth trying
                    break
        regions = nsmallest(breadth, grown.values(), key=itemgetter(0, 1))
    return [bit.bit_length() - 1 for bit in unwind(regions[0].link)]
