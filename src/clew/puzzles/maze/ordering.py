"""The order in which a count decides corridors. Its time is exponential in the frontier's width."""

import heapq
from collections import Counter
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from clew.engine.values import Link, unwind
from clew.problem import bits
from clew.puzzles.maze.corridors import FINISH, START, Corridor

MIN_BREADTH, MAX_BEAM_STEPS = 10, 200_000
HOPELESS = 3**40  # effort


class Region(NamedTuple):
    """Junctions that come first in an order, as bits."""

    width: int  # of the border
    cost: int
    inside: int
    border: int
    link: Link


def in_narrow_order(leading: list[list[Corridor]]) -> list[Corridor]:
    """Each corridor once, in the best of a few orders for keeping the frontier small."""
    corridors = [c for near in leading for c in near if c.target < c.source]
    if not corridors:
        return []
    inner = range(START, len(leading))
    neighbors = {j: {c.target for c in leading[j]} - {FINISH} for j in inner}
    sweeps = [
        sorted(inner, key=lambda junction: leading[junction][0].cell),
        sorted(inner, key=lambda junction: leading[junction][0].cell[::-1]),
    ]
    orders = [sweeps[0], greedy(neighbors, [*inner])]
    best = min((arranged(corridors, order) for order in orders), key=effort)
    if effort(best) > HOPELESS**3:  # so the refusal comes soon
        return best
    sweeps += [sweep[::-1] for sweep in sweeps]
    orders = sweeps[1:] + [greedy(neighbors, sweep) for sweep in sweeps]
    best = min([best, *(arranged(corridors, order) for order in orders)], key=effort)
    # Search for a better order for a fraction of the time that this one would take.
    breadth = min(effort(best) // 20_000, MAX_BEAM_STEPS) // len(inner)
    if breadth < MIN_BREADTH or effort(best) > HOPELESS:
        return best
    found = arranged(corridors, beam_search(neighbors, breadth))
    return found if 5 * effort(found) < effort(best) else best  # a sweep does better than it looks


def greedy(neighbors: dict[int, set[int]], sweep: list[int]) -> list[int]:
    """Grow a region by the junction that adds least to its border; ties go by the sweep."""
    rank = {junction: at for at, junction in enumerate(sweep)}
    growth = {junction: len(near) for junction, near in neighbors.items()}
    heap, order = [(0, 0, sweep[0])], {}
    while heap:
        if (junction := heapq.heappop(heap)[2]) not in order:
            order[junction] = True
            for other in neighbors[junction]:
                growth[other] -= 2
                heapq.heappush(heap, (growth[other], rank[other], other))
    return [*order]


def beam_search(neighbors: dict[int, set[int]], breadth: int) -> list[int]:
    """Grow many regions side by side, and keep those with the smallest borders."""
    masks = {1 << junction: sum(1 << k for k in near) for junction, near in neighbors.items()}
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
        regions = heapq.nsmallest(breadth, grown.values(), key=itemgetter(0, 1))
    return [bit.bit_length() - 1 for bit in unwind(regions[0].link)]


def arranged(corridors: list[Corridor], order: list[int]) -> list[Corridor]:
    """Each junction in turn has all its remaining corridors decided."""
    rank = {junction: at for at, junction in enumerate([*order, FINISH])}

    def turn(corridor: Corridor) -> int:
        one, other = rank[corridor.source], rank[corridor.target]
        return one * len(rank) + other if one < other else other * len(rank) + one

    return sorted(corridors, key=turn)


def lives(corridors: list[Corridor]) -> dict[int, list[int]]:
    """The first and last corridor of each junction, in the order of the first."""
    spans: dict[int, list[int]] = {}
    for at, corridor in enumerate(corridors):
        for junction in corridor.source, corridor.target:
            spans.setdefault(junction, [at, at])[1] = at
    return spans


def effort(corridors: list[Corridor]) -> int:
    """Each junction of the frontier about triples the states."""
    changes = [0] * len(corridors)
    for first, last in lives(corridors).values():
        changes[first] += 1
        changes[last] -= 1
    return sum(times * 3**width for width, times in Counter(accumulate(changes)).items())
