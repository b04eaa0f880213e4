"""Tours, colorings and cycles against Graphillion, Gecode and NetworkX.

Graphillion and NetworkX are used if they can be imported. `--peer gecode=FOLDER` names the folder
under which Gecode is installed, such as /usr. The rows for the United States need CLEW_CORPUS.
"""

import random
import sys
from itertools import combinations, permutations, product

from harness import (
    CLEW,
    HERE,
    SPECIAL,
    Table,
    arguments,
    call,
    command,
    corpus,
    fresh,
    is_installed,
    number_after,
    our_model,
    saved,
    timed,
)

import clew
from clew.formats.graphs.reading import as_graph
from clew.models.frontier.ordering import narrow_order
from clew.puzzles import Coloring, Cycles

GRAPHILLION = [sys.executable, HERE / "families.py"]
DIAGRAM = "Graphillion, building a diagram"


def board(n, is_edge):
    """Edges between the squares of an n by n board, numbered from 1, in row order."""
    squares = list(enumerate(product(range(n), repeat=2), 1))
    return [
        (u, v)
        for (u, (r, c)), (v, (s, d)) in combinations(squares, 2)
        if is_edge(abs(r - s), abs(c - d))
    ]


def king(down, right):
    return max(down, right) == 1


def rook(down, right):
    return down + right == 1


def queen(down, right):
    return not down or not right or down == right


def lines(edges):
    return "".join(" ".join(map(str, edge)) + "\n" for edge in edges)


def tours(table):
    for n, moves in (8, king), (13, rook):
        name = f"{moves.__name__.title()} tours of {n}x{n}, whole process"
        words = [*CLEW, "count", "tour", n, "--moves", moves.__name__, "--workers", 1]
        ours = command(*words, "--start", "0,0", "--finish", f"{n - 1},{n - 1}", weigh=True)
        theirs = command(*GRAPHILLION, "tours", saved("board", lines(board(n, moves))), weigh=True)
        table.row(name, SPECIAL, ours, DIAGRAM, theirs)


def our_colorings(edges, colors):
    return clew.count(Coloring(edges, colors), workers=1)


def graphillion_colorings(edges, colors):
    """For a fresh process, since Graphillion remembers its work."""
    import families

    return timed(families.colorings, edges, colors)


def colorings(table):
    """clew gets the edges shuffled, and Graphillion gets a good order for nothing."""
    jobs = [(f"3-colorings of the {n}x{n} grid", board(n, rook), 3) for n in (8, 10)]
    if folder := corpus():
        borders = (folder / "graphs/contiguous-usa.dat").read_text().splitlines()
        jobs.append(("4-colorings of the United States", [*map(str.split, borders)], 4))
    for name, edges, colors in jobs:
        graph = as_graph(edges)
        order = narrow_order(graph.neighbors, 2).vertices
        turn = {v: at for at, v in enumerate(order)}
        ordered = [sorted((turn[u], turn[v])) for u, v in graph.edges()]
        shuffled = random.Random(0).sample(edges, len(edges))
        ours = call(our_colorings, shuffled, colors)
        table.row(name, SPECIAL, ours, DIAGRAM, fresh(graphillion_colorings, ordered, colors))
        file = saved("shuffled", lines(shuffled))
        ours = command(*CLEW, "count", "color", file, "--colors", colors, "--workers", 1)
        theirs = command(*GRAPHILLION, "colorings", saved("ordered", lines(ordered)), colors)
        table.row(f"{name}, whole process", SPECIAL, ours, DIAGRAM, theirs)


def chromatic_numbers(table):
    gecode = our_model(table.options, "gecode")
    for n in 6, 8:
        edges = [("e", *edge) for edge in board(n, queen)]
        file = saved("queens.col", lines([("p", "edge", n * n, len(edges)), *edges]))
        ours = command(*CLEW, "best", "color", file, "--workers", 1, parse=number_after("cost"))
        name = f"Chromatic number of `queen{n}_{n}`, whole process"
        table.row(name, SPECIAL, ours, "Gecode", command(gecode, "chromatic", file))


def from_least_vertex(cycles):
    return sorted(tuple(c[c.index(min(c)) :] + c[: c.index(min(c))]) for c in cycles)


def cycles(table):
    import networkx

    chance = random.Random(0)
    graph = networkx.DiGraph(arc for arc in permutations(range(11), 2) if chance.random() < 0.85)
    name = "Cycles of a dense 11-vertex digraph"

    ours = call(lambda: clew.count(Cycles(graph), workers=1))
    theirs = call(lambda: sum(1 for _ in networkx.simple_cycles(graph)))
    table.row(f"{name}, counted", SPECIAL, ours, "NetworkX, listing them", theirs)

    ours = call(lambda: [*clew.solutions(Cycles(graph), workers=1)], parse=from_least_vertex)
    theirs = call(lambda: [*networkx.simple_cycles(graph)], parse=from_least_vertex)
    table.row(f"{name}, listed", SPECIAL, ours, "NetworkX", theirs)


def main():
    table = Table(arguments(__doc__))
    if is_installed("graphillion"):
        tours(table)
        colorings(table)
    chromatic_numbers(table)
    cycles(table)


if __name__ == "__main__":
    main()
