"""Which parts of a graph can have cycles."""

from collections.abc import Iterator

from clew.models.graph import Graph, Neighbors, build, components, reverse, spread


def undirected_homes(neighbors: Neighbors) -> set[int]:
    """The vertices that are the least of some cycle: those that have two later neighbors which
    are already joined, as union-find adds vertices from the last to the first."""
    parent, homes = list(range(len(neighbors))), set()
    for u in reversed(range(len(neighbors))):
        for v in (v for v in neighbors[u] if v >= u):
            while parent[v] != v:
                parent[v] = parent[parent[v]]
                v = parent[v]
            if v == u:
                homes.add(u)
            parent[v] = u
    return homes


def core(graph: Graph) -> Graph:
    """An undirected graph without the trees that hang from it, or stand apart."""
    near = [{*others} for others in graph.neighbors]
    leaves = [v for v, others in enumerate(near) if len(others) == 1]
    for leaf in leaves:  # which grows
        for v in near[leaf]:
            near[v].remove(leaf)
            leaves += [v] * (len(near[v]) == 1)
        near[leaf].clear()
    return build((), ((u, v) for u, others in enumerate(near) for v in others if u < v))


def spare_edges(graph: Graph) -> int:
    """Those beyond a spanning forest. Each at most doubles the number of cycles."""
    return len(graph.edges()) - len(graph) + len([*components(graph.neighbors)])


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
