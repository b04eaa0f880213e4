"""The strongly connected components of a directed graph."""

from collections.abc import Iterator

from clew.models.graph import Neighbors, spread


def reverse(successors: Neighbors) -> Neighbors:
    """The graph with every arc turned around."""
    predecessors: Neighbors = [[] for _ in successors]
    for u, near in enumerate(successors):
        for v in near:
            predecessors[v].append(u)
    return predecessors


def strong_components(successors: Neighbors) -> dict[int, int]:
    """Kosaraju's algorithm: the same number for vertices that can reach each other."""
    predecessors, unseen = reverse(successors), set(range(len(successors)))
    order = list(finishing_order(successors))
    return {v: u for u in reversed(order) if u in unseen for v in spread(predecessors, u, unseen)}


def finishing_order(successors: Neighbors) -> Iterator[int]:
    """The vertices, each as a depth-first search leaves it."""
    seen = [False] * len(successors)
    stack = [(-1, iter(range(len(successors))))]
    while stack:
        v = next((v for v in stack[-1][1] if not seen[v]), None)
        if v is not None:
            seen[v] = True
            stack.append((v, iter(successors[v])))
        elif (done := stack.pop()[0]) >= 0:
            yield done
