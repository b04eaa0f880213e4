"""A vertex holds a slot of the state while it is on the frontier, and then another takes it over.

Checkpoints hold states, so which slot a vertex gets must never change.
"""

from collections.abc import Iterable
from heapq import heappop, heappush

from clew.models.graph import Neighbors

Lives = dict[int, list[int]]  # the first and last step of each vertex, in the order of the first


def lives(steps: Iterable[Iterable[int]]) -> Lives:
    """When each vertex joins the frontier and leaves it, given the vertices of each step."""
    spans: Lives = {}
    for at, step in enumerate(steps):
        for v in step:
            spans.setdefault(v, [at, at])[1] = at
    return spans


def assign_slots(spans: Lives, rotate: bool = False) -> dict[int, int]:
    """Give each vertex the lowest free slot, or to `rotate`, the one that has been free longest."""
    slots: dict[int, int] = {}
    held: list[tuple[int, int]] = []  # both are heaps of a time and a slot
    free: list[tuple[int, int]] = []
    for v, (first, last) in spans.items():
        while held and held[0][0] < first:
            since, slot = heappop(held)
            heappush(free, (since if rotate else 0, slot))
        slots[v] = heappop(free)[1] if free else len(held)
        heappush(held, (last, slots[v]))
    return slots


def vertex_slots(neighbors: Neighbors, order: list[int]) -> tuple[list[int], Neighbors]:
    """For a pass that takes a whole vertex in each turn: the slot of each vertex, and for each
    turn the neighbors that are still to come. One of those may take over the vertex's own slot."""
    turn = {v: at for at, v in enumerate(order)}
    later = [[v for v in neighbors[u] if turn[v] > at] for at, u in enumerate(order)]
    steps = (step for u, others in zip(order, later, strict=True) for step in ([u], others))
    slots = assign_slots(lives(steps))
    return [slots[v] for v in range(len(neighbors))], later
