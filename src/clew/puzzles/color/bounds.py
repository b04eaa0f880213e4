"""Quick bounds on the chromatic number: a clique from below, and a greedy coloring from above."""

import random
from collections.abc import Iterable
from itertools import count

from clew.models.graph import Neighbors

EFFORT = 60  # looks at each edge, on average, that a bound may take
SWAPS = 60  # tried for one vertex


def smallest_last(neighbors: Neighbors) -> tuple[list[int], list[int]]:
    """Remove a vertex of least degree, again and again. Return the vertices with the last removed
    first, and each one's core number: it has at most that many neighbors before it."""
    degree = [len(near) for near in neighbors]
    buckets: list[list[int]] = [[] for _ in range(max(degree, default=0) + 1)]
    for v, size in enumerate(degree):
        buckets[size].append(v)
    order, core, low, deepest = list[int](), [-1] * len(neighbors), 0, 0
    while len(order) < len(neighbors):
        if not buckets[low]:
            low += 1
        elif core[u := buckets[low].pop()] < 0:
            core[u] = deepest = max(deepest, low)
            order.append(u)
            for v in neighbors[u]:
                if core[v] < 0:
                    degree[v] -= 1
                    buckets[degree[v]].append(v)
            low = max(low - 1, 0)
    return order[::-1], core


def find_clique(neighbors: Neighbors, order: list[int]) -> list[int]:
    """Grow a clique greedily from each vertex, among its neighbors that are before it in order."""
    before: dict[int, set[int]] = {}
    best: list[int] = []
    near = [set(others) for others in neighbors]
    for v in order:
        before[v] = {w for w in neighbors[v] if w in before}
    effort = EFFORT * sum(map(len, neighbors)) + 1000
    for v in order:
        clique, common = [v], before[v]
        while common and len(clique) + len(common) > len(best) and effort > 0:
            effort -= len(common) * (1 + len(common) // 4)
            clique.append(max((len(near[w] & common), w) for w in common)[1])
            common = common & near[clique[-1]]
        best = max(best, clique, key=len)
    return best


def first_fit(neighbors: Neighbors, color: dict[int, int], v: int) -> int:
    taken = {color.get(w) for w in neighbors[v]}
    return next(c for c in count() if c not in taken)


def greedy_coloring(neighbors: Neighbors, order: list[int], colors: int) -> dict[int, int]:
    """Give each vertex the first color that fits. Before using more than `colors`, try to free one
    by swapping two colors along Kempe chains. That nearly always colors a map with four."""
    color: dict[int, int] = {}
    chance, effort = random.Random(0), EFFORT * sum(map(len, neighbors))
    for v in order:
        for _ in range(SWAPS):
            if effort < 0 or colors < 2 or first_fit(neighbors, color, v) < colors:
                break
            one, other = chance.sample(range(colors), 2)
            firsts = [w for w in neighbors[v] if color.get(w) == one]
            effort -= len(neighbors[v]) + swap_chains(neighbors, color, firsts, one, other)
        color[v] = first_fit(neighbors, color, v)
        colors = max(colors, color[v] + 1)
    return color


def swap_chains(
    neighbors: Neighbors, color: dict[int, int], firsts: Iterable[int], one: int, other: int
) -> int:
    """Swap two colors wherever they are connected to `firsts`, and return the edges looked at."""
    chain = list(firsts)
    seen = set(chain)
    for u in chain:
        color[u] = wanted = one + other - color[u]
        for v in neighbors[u]:
            if color.get(v) == wanted and v not in seen:
                seen.add(v)
                chain.append(v)
    return sum(len(neighbors[u]) for u in chain)
