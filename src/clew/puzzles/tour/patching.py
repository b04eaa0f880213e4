"""A guess at a tour of a directed graph, after Karp's patching.

A tour gives each vertex a successor of its own, which is a bipartite matching and so easy to find.
A matching falls into cycles, and it is changed along alternating paths until there is just one.
This is local search: that there is no matching proves that there is no tour, but no other failure
does.
"""

import random

from clew.models.graph import Neighbors

FREE = -1
MAX_PATCHED = 20_000  # vertices, since a matching can take quadratic time
MAX_WORK = 3_000_000  # vertices looked at
TRIES = 30  # for each vertex
UPHILL = 0.05  # the chance of keeping a change that makes more cycles


def matching(successors: Neighbors) -> list[int] | None:
    """For each vertex a predecessor of its own, if that is possible."""
    before = [FREE] * len(successors)
    return before if all(assign(successors, before, u) for u in range(len(before))) else None


def assign(successors: Neighbors, before: list[int], first: int, barred: int = FREE) -> bool:
    """Give a vertex a successor that is not `barred`, moving others to new ones to make room."""
    came, queue = {first: (FREE, FREE)}, [first]  # who wants a vertex's successor, and that one
    for u in queue:
        for v in successors[u]:
            if before[v] == FREE and (u, v) != (first, barred):
                while u != FREE:
                    before[v] = u
                    u, v = came[u]
                return True
            if before[v] != FREE and before[v] not in came:
                came[before[v]] = u, v
                queue.append(before[v])
    return False


def cycles_of(before: list[int]) -> list[list[int]]:
    """Each runs backward."""
    cycles, seen = [], [False] * len(before)
    for v in range(len(before)):
        cycle = []
        while not seen[v]:
            seen[v] = True
            cycle.append(v)
            v = before[v]
        cycles += [cycle] if cycle else []
    return cycles


def one_cycle(successors: Neighbors, before: list[int]) -> list[int]:
    """A cycle through every vertex, or [] if a bounded effort on a matching finds none."""
    chance, cycles, n = random.Random(0), cycles_of(before), len(before)
    for _ in range(min(TRIES * n, MAX_WORK // n)):
        if len(cycles) == 1:
            break
        v, changed = chance.choice(chance.choice(cycles)), before.copy()
        changed[v] = FREE
        if assign(successors, changed, before[v], barred=v):
            found = cycles_of(changed)
            if len(found) <= len(cycles) or chance.random() < UPHILL:
                before, cycles = changed, found
    return cycles[0][::-1] if len(cycles) == 1 else []
