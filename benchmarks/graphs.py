"""Tours, colorings and cycles against Graphillion, Gecode and NetworkX.

Graphillion and NetworkX are used if they can be imported. `--peer gecode=COMMAND` takes a DIMACS
file and prints the chromatic number. The row for the United States needs CLEW_CORPUS.
"""

import multiprocessing
import os
import random
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from itertools import combinations, permutations, product
from pathlib import Path

from harness import CLEW, HERE, Table, arguments, command, peak_megabytes, peer

import clew
from clew.formats.graphs.reading import as_graph
from clew.models.frontier.ordering import narrow_order
from clew.puzzles import Coloring, Cycles

GRAPHILLION = [sys.executable, HERE / "families.py"]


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


def save(file, edges, top=""):
    file.write_text(top + "".join(" ".join(map(str, edge)) + "\n" for edge in edges))
    return file


def tours(table, folder):
    notes = []
    for n, moves in (8, king), (13, rook):
        name = f"{moves.__name__} tours of {n}x{n}"
        ours = [*CLEW, "count", "tour", n, "--moves", moves.__name__, "--workers", 1]
        ours += ["--start", "0,0", "--finish", f"{n - 1},{n - 1}"]
        ours = command(*ours)
        theirs = command(*GRAPHILLION, "tours", save(folder / "board", board(n, moves)))
        table.row(name, ours, "Graphillion", theirs)
        if table.wants(name):
            notes += [f"{name}: {peak_megabytes(ours)} MB against {peak_megabytes(theirs)} MB"]
    return notes


def afresh(function, *arguments):
    """Graphillion remembers its work, so each round runs in a fork, whose cost is included."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(function, arguments)


def count_colorings(edges, colors):
    return clew.count(Coloring(edges, colors), workers=1)


def colorings(table, folder):
    """clew gets the edges shuffled, and Graphillion gets a good order for nothing."""
    import families

    jobs = [(f"3-colorings of the {n}x{n} grid", board(n, rook), 3) for n in (8, 10)]
    if corpus := os.environ.get("CLEW_CORPUS"):
        lines = Path(corpus, "graphs/contiguous-usa.dat").read_text().splitlines()
        jobs.append(("4-colorings of the US", [line.split() for line in lines], 4))
    for name, edges, colors in jobs:
        graph = as_graph(edges)
        order = narrow_order(graph.neighbors, 2).vertices
        turn = {v: at for at, v in enumerate(order)}
        ordered = [sorted((turn[u], turn[v])) for u, v in graph.edges()]
        shuffled = random.Random(0).sample(edges, len(edges))
        ours = partial(count_colorings, shuffled, colors)
        table.row(name, ours, "Graphillion", partial(afresh, families.colorings, ordered, colors))
        file = save(folder / "shuffled", shuffled)
        ours = command(*CLEW, "count", "color", file, "--colors", colors, "--workers", 1)
        theirs = command(*GRAPHILLION, "colorings", save(folder / "ordered", ordered), colors)
        table.row(f"{name}, whole process", ours, "Graphillion", theirs)


def chromatic_number(table, folder):
    edges = board(8, queen)
    file = save(folder / "queens.col", [("e", *e) for e in edges], f"p edge 64 {len(edges)}\n")
    best = command(*CLEW, "best", "color", file, "--workers", 1)
    gecode = peer(table.options, "gecode", file)
    table.row("chromatic number of queen8_8", lambda: best().split()[-1], "Gecode", gecode)


def cycles(table):
    import networkx

    chance = random.Random(0)
    graph = networkx.DiGraph(arc for arc in permutations(range(11), 2) if chance.random() < 0.85)

    def theirs():
        return sum(1 for _ in networkx.simple_cycles(graph))

    def listed():
        return sum(1 for _ in clew.solutions(Cycles(graph), workers=1))

    name = "cycles of a dense 11-vertex digraph"
    table.row(f"{name}, counted", lambda: clew.count(Cycles(graph), workers=1), "NetworkX", theirs)
    table.row(f"{name}, listed", listed, "NetworkX", theirs)


def main():
    os.environ["OMP_NUM_THREADS"] = "1"
    table, notes = Table(arguments(__doc__)), []
    with tempfile.TemporaryDirectory() as folder:
        if find_spec("graphillion"):
            notes = tours(table, Path(folder))
            colorings(table, Path(folder))
        chromatic_number(table, Path(folder))
    if find_spec("networkx"):
        cycles(table)
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
