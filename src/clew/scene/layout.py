"""Places for the vertices of a graph that gives none."""

import math
from collections.abc import Sequence

from clew.scene.data import Point

MOST_ARRANGED = 500  # vertices; the work grows with the cube
ROUNDS = 150


def arrange(size: int, edges: Sequence[tuple[int, int]]) -> list[Point]:
    """A sparse graph is spread by its distances, and a dense or huge one goes on a circle."""
    pairs = {frozenset(edge) for edge in edges if edge[0] != edge[1]}
    if 3 < size <= MOST_ARRANGED and 0 < len(pairs) <= min(4 * size, 0.3 * size * (size - 1)):
        return by_distance(size, edges)
    angles = [math.tau * vertex / size for vertex in range(size)]
    return [(math.sin(angle), -math.cos(angle)) for angle in angles]


def by_distance(size: int, edges: Sequence[tuple[int, int]]) -> list[Point]:
    """Stress majorization: move each vertex until lengths on paper follow those in the graph."""
    import numpy as np

    hops = np.full((size, size), np.inf)
    for one, other in edges:
        hops[one, other] = hops[other, one] = 1
    np.fill_diagonal(hops, 0)
    for via in range(size):
        hops = np.minimum(hops, hops[:, via, None] + hops[via])
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() / 2 + 1.5
    centering = np.eye(size) - 1 / size
    values, vectors = np.linalg.eigh(-centering @ hops**2 @ centering / 2)
    axes = vectors[:, -2:] * np.sqrt(abs(values[-2:]))
    places = axes[:, 1] + 1j * axes[:, 0] + 0.1 * np.exp(2.4j * np.arange(size))  # parts twins
    weights = (1 - np.eye(size)) / np.maximum(hops, 1) ** 2
    for _ in range(ROUNDS):
        apart = places[:, None] - places
        wanted = places + hops * apart / np.maximum(abs(apart), 1e-9)
        places = (places + (weights * wanted).sum(1) / weights.sum(1)) / 2
    return [(place.real, place.imag) for place in places.tolist()]
