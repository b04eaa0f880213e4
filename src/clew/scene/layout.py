"""Places for the vertices of a graph that gives none."""

import cmath
import math
from collections.abc import Sequence
from itertools import combinations
from random import Random

from clew.scene.data import Point

MOST_ARRANGED = 500  # vertices; the work grows with the square
ROUNDS = 20
LAST_STEP = 0.05


def arrange(size: int, edges: Sequence[tuple[int, int]]) -> list[Point]:
    """A sparse graph is spread by its distances, and a dense or huge one goes on a circle."""
    pairs = {frozenset(edge) for edge in edges if edge[0] != edge[1]}
    if 3 < size <= MOST_ARRANGED and 0 < len(pairs) <= min(4 * size, 0.3 * size * (size - 1)):
        return by_distance(size, edges)
    angles = [math.tau * vertex / size for vertex in range(size)]
    return [(math.sin(angle), -math.cos(angle)) for angle in angles]


def by_distance(size: int, edges: Sequence[tuple[int, int]]) -> list[Point]:
    """Move one pair of vertices at a time until lengths on paper follow those in the graph.

    This is stochastic gradient descent on the stress, with steps that shrink from round to round.
    """
    random, hops = Random(0), distances(size, edges)
    longest = max(max(row.values()) for row in hops)
    apart = longest / 2 + 1.5  # for two that no path joins
    pairs = [(u, v, hops[u].get(v, apart)) for u, v in combinations(range(size), 2)]
    random.shuffle(pairs)
    places = [complex(random.random(), random.random()) for _ in range(size)]
    first_step = max(longest, apart) ** 2
    for done in range(ROUNDS):
        step = first_step * (LAST_STEP / first_step) ** (done / (ROUNDS - 1))
        shares = {wanted: min(step / wanted**2, 1) / 2 for wanted in (*range(1, size), apart)}
        for u, v, wanted in pairs:
            gap = places[u] - places[v] or 1e-9
            move = gap * (1 - wanted / abs(gap)) * shares[wanted]
            places[u] -= move
            places[v] += move
    return lengthwise(places)


def distances(size: int, edges: Sequence[tuple[int, int]]) -> list[dict[int, int]]:
    """From each vertex, the number of edges to each that it can reach."""
    neighbors: list[list[int]] = [[] for _ in range(size)]
    for u, v in edges:
        neighbors[u].append(v)
        neighbors[v].append(u)
    found = [{start: 0} for start in range(size)]
    for hops in found:
        queue = [*hops]
        for u in queue:  # which grows
            for v in neighbors[u]:
                if v not in hops:
                    hops[v] = hops[u] + 1
                    queue.append(v)
    return found


def lengthwise(places: list[complex]) -> list[Point]:
    """Turned so that they spread most from left to right."""
    center = sum(places) / len(places)
    turn = cmath.rect(1, -cmath.phase(sum((place - center) ** 2 for place in places)) / 2)
    return [(z.real, z.imag) for z in ((place - center) * turn for place in places)]
