"""Merged counting against TdZdd and Graphillion, and what trying it costs where it does not pay."""

import importlib.util
import sys
from functools import partial

import problems
from harness import CLEW, Table, arguments, command, peak_megabytes, peer

import clew

GRAPHILLION = """
import sys
from graphillion import GraphSet
n = int(sys.argv[1])
edges = [(v, w) for v in range(n * n) for w in (v + 1, v + n) if w < n * n and (w % n or w > v + 1)]
GraphSet.set_universe(edges, traversal="as-is")
print(GraphSet.paths(0, n * n - 1).len())
"""


class HopefulQueens(problems.Queens):
    merge = True


def main():
    options = arguments(__doc__)
    table = Table(options)
    memory = {}
    for n in 12, 13, 14:
        name, ours = f"GridPaths({n})", partial(clew.count, problems.GridPaths(n), workers=1)
        rivals = {"TdZdd": peer(options, "tdzdd", n)}
        if importlib.util.find_spec("graphillion"):
            rivals["Graphillion"] = command(
                "env", "OMP_NUM_THREADS=1", sys.executable, "-c", GRAPHILLION, n
            )
        for rival_name, rival in rivals.items():
            table.row(name, ours, rival_name, rival)
        if table.wants(name):
            whole = command(*CLEW, "count", f"{problems.__file__}:GridPaths", n, "--workers", 1)
            memory[name] = {
                k: peak_megabytes(run) for k, run in {"clew": whole, **rivals}.items() if run
            }
    count = partial(clew.count, problems.GridPaths(14))
    table.row(
        "14x14 paths, 2 workers", partial(count, workers=2), "1 worker", partial(count, workers=1)
    )
    for n in 15, 17:
        hopeful, plain = (
            partial(clew.count, c(n), workers=1) for c in (HopefulQueens, problems.Queens)
        )
        table.row(f"Queens({n}) with `merge = True`", hopeful, "without", plain)
    print("\nPeak memory of the whole process, in MB:", memory)


if __name__ == "__main__":
    main()
