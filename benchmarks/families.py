"""Our models for Graphillion. As a script: `paths N`, `tours FILE` or `colorings FILE COLORS`.

The file has an edge on each line. Its order is kept, so it decides how fast Graphillion is.
"""

import os
import sys

os.environ["OMP_NUM_THREADS"] = "1"  # which is read on import

from graphillion import GraphSet, setset


def paths(n):
    """Between opposite corners of a grid, whose edges are in row order."""
    across = [(v, v + 1) for v in range(n * n) if v % n < n - 1]
    down = [(v, v + n) for v in range(n * n - n)]
    GraphSet.set_universe(sorted(across + down), traversal="as-is")
    return GraphSet.paths(0, n * n - 1).len()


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


def argument(word):
    if word.isdigit():
        return int(word)
    with open(word) as lines:
        return [tuple(map(int, line.split())) for line in lines]


if __name__ == "__main__":
    question = {"paths": paths, "tours": tours, "colorings": colorings}[sys.argv[1]]
    print(question(*map(argument, sys.argv[2:])))
