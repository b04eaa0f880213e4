"""`best` against DIDPPy (pip install didppy) and plain IDA*, and on two workers.

Each rival runs in a process of its own, which reports the processor time of its search, with the
making of its model and clew's translation, and by how much the search raised its peak memory.
"""

import json
import resource
import sys
import time
from functools import partial

from harness import Table, arguments, command
from optima import fifteen, hooks
from optima.instances import distances, knapsack, time_windows
from problems import GridPaths

import clew

SOLVERS = "CABS", "CAASDy", "BreadthFirstSearch", "DFBB", "ACPS", "APPS"
FAMILIES = {
    "windows": (hooks.TimeWindows, "salesman", lambda n, seed: time_windows(n, 200, seed)),
    "wide windows": (hooks.TimeWindows, "salesman", lambda n, seed: time_windows(n, 600, seed)),
    "salesman": (hooks.Salesman, "salesman", lambda n, seed: [distances(n, seed)]),
    "sets": (hooks.SalesmanWithSets, "salesman", lambda n, seed: [distances(n, seed)]),
    "knapsack": (hooks.Knapsack, "knapsack", knapsack),
}
PROOFS = [
    ("windows", 60, 1),
    ("windows", 70, 2),
    ("salesman", 17, 2),
    ("salesman", 18, 1),
    ("sets", 18, 1),
    ("knapsack", 500, 1),
    ("knapsack", 700, 2),
]
UNFINISHED = [("salesman", 60, 1), ("wide windows", 60, 1), ("knapsack", 5000, 1)]


def clew_cost(family, data, seconds):
    try:
        found = clew.best(FAMILIES[family][0](*data), workers=1, timeout=seconds)
    except clew.Incomplete as stop:
        found = stop.found
    return found and abs(found.cost), bool(found and found.proved)


def didppy_cost(solver, family, data, seconds):
    import didppy
    from optima import twins

    model = getattr(twins, FAMILIES[family][1])(*data)
    found = getattr(didppy, solver)(model, quiet=True, time_limit=seconds).search()
    return found.cost, found.is_optimal


def measure(solver, family, size, seed, seconds):
    """A small instance comes first, so that neither is charged for loading its libraries."""
    search = partial(clew_cost if solver == "clew" else partial(didppy_cost, solver), family)
    make = FAMILIES[family][2]
    if solver == "clew":
        clew.best(FAMILIES[family][0](*make(6, seed)), engine="compiled")
    else:
        search(make(6, seed), seconds)
    data, before, began = make(size, seed), peak(), time.process_time()
    cost, proved = search(data, seconds)
    took = time.process_time() - began
    return {
        "cost": cost,
        "proved": proved,
        "seconds": took,
        "grew": peak() - before,
        "peak": peak(),
    }


def peak():
    """In megabytes. Linux's `ru_maxrss` would begin at that of the parent."""
    if sys.platform == "linux":
        with open("/proc/self/status") as status:
            return next(int(row.split()[1]) for row in status if "VmHWM" in row) >> 10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 20


def apart(*what):
    return json.loads(command(sys.executable, __file__, "--measure", json.dumps(what))())


def proofs(table):
    """DIDPPy's solvers are tried in turn, each for no longer than the best so far."""
    for instance in PROOFS:
        if not table.wants(name := "proof: {} {}, seed {}".format(*instance)):
            continue
        limit, rival = 30.0, None
        for solver in SOLVERS:
            if (run := apart(solver, *instance, limit))["proved"] and run["seconds"] < limit:
                limit, rival = run["seconds"], solver
        apart("clew", *instance, 60)  # which warms the cache
        rounds = [
            [apart(s, *instance, 60) for s in ("clew", rival)] for _ in range(table.options.rounds)
        ]
        ours, theirs = (
            min(runs, key=lambda run: run["seconds"]) for runs in zip(*rounds, strict=True)
        )
        if ours["cost"] != theirs["cost"] or not ours["proved"]:
            sys.exit(f"{name}: {ours} against {theirs}")
        cells = ["{seconds:.3f} s, +{grew} MB ({peak} MB)".format(**run) for run in (ours, theirs)]
        ratio = theirs["seconds"] / ours["seconds"]
        print(f"| {name} | {rival} | {cells[0]} | {cells[1]} | {ratio:.1f}x |", flush=True)


def early_costs(table):
    for instance in UNFINISHED:
        for seconds in 1, 10:
            if table.wants(
                name := "cost after {3} s: {0} {1}, seed {2}".format(*instance, seconds)
            ):
                apart("clew", *instance, 2)
                ours, theirs = (apart(s, *instance, seconds)["cost"] for s in ("clew", "CABS"))
                print(f"| {name} | CABS | {ours} | {theirs} | |", flush=True)


def main():
    table = Table(arguments(__doc__))
    proofs(table)
    early_costs(table)
    for steps, seed in (44, 9), (48, 3):
        board = fifteen.scrambled(steps, seed)
        for kind in fifteen.Graph, fifteen.Dominated, fifteen.Tree:
            table.row(
                f"fifteen: {kind.__name__}, seed {seed}",
                lambda kind=kind, board=board: clew.best(kind(board), workers=1).cost,
                "plain IDA*",
                partial(fifteen.plain, board),
                clock=time.process_time,
            )
    for name, verb, problem in [
        ("salesman 23", clew.best, hooks.Salesman(distances(23, 1))),
        ("wide windows 25", clew.best, hooks.TimeWindows(*time_windows(25, 600, 1))),
        ("15x15 paths, counted", clew.count, GridPaths(15)),
    ]:
        two, one = (partial(verb, problem, workers=workers) for workers in (2, 1))
        table.row(f"2 workers: {name}", two, "1 worker", one)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        print(json.dumps(measure(*json.loads(sys.argv[2]))))
    else:
        main()
