"""`best` against DIDPPy (pip install didppy) and plain IDA*, and on two workers.

Each rival runs in a process of its own, which reports the processor time of its search, with the
making of its model and clew's translation, and by how much the search raised its peak memory.
"""

import resource
import sys
import time
from dataclasses import replace
from functools import cache, partial

from harness import (
    GENERAL,
    Table,
    arguments,
    call,
    fresh,
    in_fresh_process,
    print_head,
    print_row,
    timed,
)
from optima import fifteen, hooks
from optima.instances import distances, knapsack, time_windows

import clew

SOLVERS = "CABS", "CAASDy", "BreadthFirstSearch", "DFBB", "ACPS", "APPS"
FAMILIES = {
    "windows": (hooks.TimeWindows, "salesman", lambda n, seed: time_windows(n, 200, seed)),
    "wide windows": (hooks.TimeWindows, "salesman", lambda n, seed: time_windows(n, 600, seed)),
    "salesman": (hooks.Salesman, "salesman", lambda n, seed: [distances(n, seed)]),
    "sets": (hooks.SalesmanWithSets, "salesman", lambda n, seed: [distances(n, seed)]),
    "knapsack": (hooks.Knapsack, "knapsack", knapsack),
}
PROOFS = {
    "Time windows, 60 cities": ("windows", 60, 1),
    "Salesman, 17 cities": ("salesman", 17, 2),
    "Salesman, 17 cities, with a `frozenset`": ("sets", 17, 2),
    "Knapsack, 700 items": ("knapsack", 700, 2),
}
UNFINISHED = {
    "Salesman, 60 cities": ("salesman", 60, 1),
    "Wide time windows, 60 cities": ("wide windows", 60, 1),
    "Knapsack, 5,000 items, where more is better": ("knapsack", 5000, 1),
}
SAME_FOR_DIDPPY = {"sets": "salesman"}
FIFTEENS = {
    fifteen.Graph: "`revisit = False`",
    fifteen.Dominated: "`dominance`",
    fifteen.Tree: "a tree",
}
LIMIT = 60  # seconds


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
    data, before = make(size, seed), peak()
    run = timed(search, data, seconds, clock=time.process_time)
    cost, is_proved = run.answer
    return replace(run, answer=cost, megabytes=peak() - before, is_finished=is_proved)


def peak():
    """In megabytes. Linux's `ru_maxrss` would begin at that of the parent."""
    if sys.platform == "linux":
        with open("/proc/self/status") as status:
            return next(int(row.split()[1]) for row in status if "VmHWM" in row) >> 10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 20


@cache
def fastest_solver(*instance):
    """Its name and its contender. Each is tried for no longer than the best so far."""
    limit, tried = LIMIT, {}
    for solver in SOLVERS:
        tried[solver] = fresh(measure, solver, *instance, limit)
        if (run := tried[solver].run()).is_finished:
            limit = min(limit, run.seconds)
    name = min(tried, key=lambda solver: tried[solver].best.rank())
    return f"DIDPPy's {name}", tried[name]


def proofs(table):
    for name, (family, *size) in PROOFS.items():
        if table.wants(name):
            rival = fastest_solver(SAME_FOR_DIDPPY.get(family, family), *size)
            table.row(name, GENERAL, fresh(measure, "clew", family, *size, LIMIT), *rival)


def best_cost(problem, workers=1):
    return clew.best(problem, workers=workers).cost


def fifteens(table):
    for number, board in enumerate([fifteen.scrambled(44, 9), fifteen.scrambled(48, 3)], 1):
        theirs = call(fifteen.plain, board, clock=time.process_time)
        for kind, hooks_used in FIFTEENS.items():
            ours = call(best_cost, kind(board), clock=time.process_time)
            name = f"15-puzzle {number}, by {hooks_used}"
            table.row(name, GENERAL, ours, "IDA* in CPython", theirs)


def early_costs(table):
    """Neither finishes, so the costs are the result and need not agree."""
    print_head("Work", "Method", "Rival", "clew's best", "Rival's best")
    for title, instance in UNFINISHED.items():
        for seconds in 1, 10:
            if table.wants(name := f"{title}, after {seconds} s"):
                in_fresh_process(measure, "clew", *instance, 1)  # which warms the cache
                runs = [in_fresh_process(measure, s, *instance, seconds) for s in ("clew", "CABS")]
                costs = ["none" if run.answer is None else f"{run.answer:,}" for run in runs]
                print_row(name, GENERAL, "DIDPPy's CABS", *costs)


def main():
    table = Table(arguments(__doc__))
    proofs(table)
    fifteens(table)
    for name, problem in [
        ("Salesman, 23 cities", hooks.Salesman(distances(23, 1))),
        ("Wide time windows, 25 cities", hooks.TimeWindows(*time_windows(25, 600, 1))),
    ]:
        table.two_workers(name, partial(call, best_cost, problem))
    early_costs(table)


if __name__ == "__main__":
    main()
