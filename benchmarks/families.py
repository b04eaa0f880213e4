"""Our models for Graphillion. As a script: `tours EDGES`, or `colorings EDGES COLORS`.

The file has an edge on each line. Its order is kept, so it decides how fast Graphillion is.
"""

import sys

from graphillion import GraphSet, setset


def tours(edges):
    """From the first vertex to the last."""
    GraphSet.set_universe(edges, traversal="as-is")
    return GraphSet.paths(edges[0][0], edges[-1][1], is_hamilton=True).len()


def colorings(edges, colors):
    """A coloring is a set of (vertex, color) items, and their family grows a vertex at a time,
    from the highest number down. An edge has its lower vertex first."""
    order = sorted({v for edge in edges for v in edge})
    setset.set_universe([(v, color) for v in order for color in range(colors)])
    family = setset([set()])
    for v in reversed(order):
        grown, later = setset(), [w for u, w in edges if u == v]
        for color in range(colors):
            free = family
            for w in later:
                free = free.non_supersets((w, color))
            grown |= free.join(setset([{(v, color)}]))
        family = grown
    return family.len()


if __name__ == "__main__":
    _, question, file, *numbers = sys.argv
    with open(file) as lines:
        edges = [tuple(map(int, line.split())) for line in lines]
    print({"tours": tours, "colorings": colorings}[question](edges, *map(int, numbers)))
