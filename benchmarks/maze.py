"""The shortest path through a large maze, from an array to the path, in process.

The peers are dijkstra3d and SciPy, where they are installed.
"""

import numpy as np
from harness import SPECIAL, Table, arguments, call, is_installed

import clew
from clew.puzzles import Maze

CELLS = 1000  # a side, which makes 2001 squares


def carved(seed, loops):
    plan = Maze.generate(CELLS, CELLS, seed=seed, loops=loops).plan
    return np.frombuffer(plan.floor, bool).reshape(-1, plan.width)[1:-1, 1:-1].copy()


def ours(floor, start, finish):
    return clew.best(Maze(floor, start=start, finish=finish), workers=1).cost


def dijkstra3d(floor, start, finish):
    import dijkstra3d

    field = np.asfortranarray(floor.T)
    path = dijkstra3d.binary_dijkstra(field, start[::-1], finish[::-1], connectivity=4)
    return len(path) - 1


def scipy(floor, start, finish):
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order

    width, flat = floor.shape[1], floor.ravel()
    across, down = (np.flatnonzero(flat[:-step] & flat[step:]) for step in (1, width))
    ends = np.concatenate([across, down]), np.concatenate([across + 1, down + width])
    graph = csr_array((np.ones(len(ends[0])), ends), shape=(flat.size, flat.size))
    first, path = start[0] * width + start[1], [finish[0] * width + finish[1]]
    parents = memoryview(breadth_first_order(graph, first, directed=False)[1])
    while path[-1] != first:
        path.append(parents[path[-1]])
    return len(path) - 1


RIVALS = {dijkstra3d: "dijkstra3d", scipy: "SciPy, building a sparse matrix first"}


def main():
    table = Table(arguments(__doc__))
    rivals = [rival for rival in RIVALS if is_installed(rival.__name__)]
    for kind, loops in ("without", 0), ("with", 50_000):
        if table.wants(name := f"Shortest path in a 2001x2001 maze {kind} loops"):
            task = carved(1, loops), (1, 1), (2 * CELLS - 1, 2 * CELLS - 1)
            mine = call(ours, *task)
            for rival in rivals:
                table.row(name, SPECIAL, mine, RIVALS[rival], call(rival, *task).warm())


if __name__ == "__main__":
    main()
