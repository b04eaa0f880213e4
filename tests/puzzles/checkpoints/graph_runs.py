"""The runs whose format 1 checkpoints are in this folder. Release 0.1.0 wrote them, as a script."""

import random
from contextlib import suppress
from itertools import combinations, permutations
from pathlib import Path

import clew
from clew.puzzles import Coloring, Cycles, Maze, Tour


def graph(n, density):
    chance = random.Random(1)
    return {u: [v for v in range(u) if chance.random() < density] for u in range(n)}


def room(side, sealed=False):
    rows = ["." * side] * side
    rows[-2] = "#" * side if sealed else rows[-2]
    return Maze("\n".join(rows))


def heights(n, density):
    """Heights of a graph's vertices, where each edge is level or climbs by 2."""
    model = clew.Constraints(dict.fromkeys(range(n), range(6)))
    for u, near in graph(n, density).items():
        for v in near:
            model.require(lambda a, b: a - b in (0, 2), [u, v])
    return model


# The formulation, and the verb, the puzzle and where it was stopped
RUNS = {
    "color-CountedFrontier": ("count", lambda: Coloring(graph(30, 0.15), 4), 1500),
    "color-CountedColorings": ("count", lambda: Coloring(graph(45, 0.5), 8), 300),
    "color-FewestColors": ("best", lambda: Coloring(graph(50, 0.5)), 300),
    "cycles-Masked": ("count", lambda: Cycles(permutations(range(9), 2)), 150),
    "tour-TourFrontier": ("count", lambda: Tour((4, 5), holes=[(1, 1)]), 3000),
    "tour-Walk": ("count", lambda: Tour([*combinations(range(9), 2)]), 1500),
    "maze-Frontier": ("count", lambda: Maze.generate(14, 14, seed=4, loops=45), 3000),
    "maze-Frontier-beam": ("count", lambda: Maze.generate(30, 30, seed=4, loops=150), 3000),
    "maze-Marking": ("best", lambda: room(9), None),
    "maze-Sweeping": ("best", lambda: room(730), None),
    "maze-Sweeping-sealed": ("best", lambda: room(230, sealed=True), None),
    "constraints-CountingSweep": ("count", lambda: heights(20, 0.15), 200),
    "constraints-Propagation": ("count", lambda: heights(24, 0.15), 1500),
}

if __name__ == "__main__":
    for name, (verb, make, nodes) in RUNS.items():
        file = Path(__file__).with_name(f"{name}.v1.sqlite")
        if not file.exists():
            with suppress(clew.Incomplete):
                getattr(clew, verb)(make(), checkpoint=file, max_nodes=nodes, engine="python")
