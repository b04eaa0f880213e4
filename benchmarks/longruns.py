"""What progress, checkpoints and clusters cost, how good the ETA is, and a simulated cluster.

The sections are "cost" and "eta", and when named "guesses", "dask" and "simulation".
"""

import random
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import problems
from harness import GENERAL, HERE, SPECIAL, Table, arguments, call

import clew
from clew.puzzles import MagicSquare, Queens
from clew.search.verbs.counting import WORTH_A_TRIAL

sys.path += [str(HERE.parent / "tests"), str(HERE.parent / "tests" / "checkpoints")]
from everyday import BitQueens
from faults import Sums, Walks
from loopback import Loopback

CORES = 1000


@dataclass
class Lopsided(clew.Problem):
    """Sums of 1, 4 and 9, with a hash that keeps states apart. Each first branch holds 70%."""

    n: int

    def start(self):
        return self.n, 1

    def choices(self, state):
        return range(1, 4)

    def allows(self, state, root):
        return root * root <= state[0]

    def extend(self, state, root):
        return state[0] - root * root, (state[1] * 31 + root) & 0xFFFFFF

    def is_solution(self, state):
        return state[0] == 0


@dataclass
class Subsets(clew.Problem):
    """Random weights that nearly fill a sack. Sizes follow the room left, and not a rank."""

    n: int

    def __post_init__(self):
        generator = random.Random(1)
        self.weights = [generator.randrange(10**5, 10**6) for _ in range(self.n)]

    def start(self):
        return 0, 3_000_000

    def choices(self, state):
        return range(state[0], self.n)

    def allows(self, state, item):
        return self.weights[item] <= state[1]

    def extend(self, state, item):
        return item + 1, state[1] - self.weights[item]

    def is_solution(self, state):
        return state[1] < 1000


def checkpointed(problem):
    with tempfile.TemporaryDirectory() as folder:
        return clew.count(problem, checkpoint=Path(folder, "run"), progress=False)


def cost(options):
    table, tree, sums = Table(options), Lopsided(65), Sums(800)

    def plain(problem):
        return lambda: clew.count(problem, progress=False)

    bare_tree, bare_sums = call(plain(tree)).warm(), call(plain(sums)).warm()
    for name, ours, bare in [
        ("A count with progress", call(clew.count, tree, progress=id), bare_tree),
        ("A count with a checkpoint", call(checkpointed, tree), bare_tree),
        ("A merged count with a checkpoint", call(checkpointed, sums), bare_sums),
    ]:
        table.row(name, GENERAL, ours, "The same without it", bare)
    # Those ratios are mostly noise. But all the extra work for a tree is the calling thread's.
    tree = Lopsided(69)
    for name, count in [
        ("plain", plain(tree)),
        ("progress", lambda: clew.count(tree, progress=id)),
        ("checkpoint", lambda: checkpointed(tree)),
    ]:
        own, whole = time.thread_time(), time.process_time()
        count()
        share = (time.thread_time() - own) / (time.process_time() - whole)
        print(f"The calling thread's share of the processor time, {name}: {share:.1%}")


def eta(options):
    show(
        options,
        ("19 queens", SPECIAL, Queens(19)),
        ("18 queens, row by row", GENERAL, BitQueens(18)),
        ("5x5 magic squares", SPECIAL, MagicSquare(5)),
        ("A lopsided tree", GENERAL, Lopsided(67)),
    )


def guesses(options):
    show(
        options,
        ("graceful orders of 18", GENERAL, problems.Graceful(18)),
        ("paths across a 6x8 grid", GENERAL, problems.Walks(6, 8)),
        ("walks of 21 steps, in place", GENERAL, Walks(21)),
        ("subsets that fill a sack", GENERAL, Subsets(75)),
    )


def show(options, *jobs):
    """Each guess after a tenth of a run, over the truth. The nodes' is free of timing noise."""
    print("| Work | Method | Time | Time left, in each round | Nodes left |\n" + "|---" * 5 + "|")
    for name, method, problem in jobs:
        warm_up(problem)
        times, sizes = [], []
        for _ in range(options.rounds):
            clew.count(problem, progress=(reports := []).append)
            end = reports[-1]
            now = next(now for now in reports if now.seconds >= end.seconds / 10)
            times.append(now.eta and now.eta / (end.seconds - now.seconds))
            sizes.append(now.share and now.nodes * (1 / now.share - 1) / (end.nodes - now.nodes))
        cells = [", ".join(f"{x:.2f}" if x else "none" for x in row) for row in (times, sizes)]
        print(f"| {name} | {method} | {end.seconds:.0f} s | {' | '.join(cells)} |", flush=True)


def warm_up(problem):
    """Fill the cache of compiled code, a trial of merging included."""

    def stop(progress):
        if progress.seconds > WORTH_A_TRIAL + 0.5 and progress.eta:
            raise InterruptedError

    try:
        clew.count(problem, engine="compiled", progress=stop)
    except InterruptedError:
        return


def dask(options, client):
    tree = Lopsided(71)
    Table(options).row(
        "A count on two Dask workers",
        GENERAL,
        call(clew.count, tree, cluster=client, progress=False),
        "Two threads",
        call(clew.count, tree, workers=2, progress=False),
    )


def simulation(client):
    from simulation import level, measure, simulate

    executor, trips = client.get_executor(pure=False), []
    for _ in range(30):
        began = time.perf_counter()
        executor.submit(len, b"").result()
        trips.append(time.perf_counter() - began)
    began = time.process_time()
    for job in [executor.submit(len, bytes(2000)) for _ in range(500)]:
        job.result()
    overhead, latency = (time.process_time() - began) / 500, statistics.median(trips)
    print(
        f"SIMULATION of {CORES:,} cores whose code is compiled already, from task times measured "
        f"here. A Dask task took {overhead * 1000:.2f} ms of the client's time, and "
        f"{latency * 1000:.1f} ms there and back.\n\n"
        "| Work | Method | Subtrees timed | One core | Simulated | Efficiency |"
    )
    print("|---" * 6 + "|")
    for name, method, problem in [
        ("21 queens, row by row", GENERAL, BitQueens(21)),
        ("21 queens, from the catalog", SPECIAL, Queens(21).for_verb("count")),
        ("22 queens, row by row", GENERAL, BitQueens(22)),
    ]:
        paths = level(problem, 200_000)
        times = measure(problem, paths, seconds=3)
        alone, together = simulate(paths, times, CORES, overhead, latency)
        print(
            f"| {name} | {method} | {len(times)} of {len(paths):,} | {alone:,.0f} s "
            f"| {together:.1f} s | {alone / CORES / together:.0%} |",
            flush=True,
        )


def main():
    options = arguments(__doc__)
    sections, options.only = options.only or ["cost", "eta"], []
    for section in cost, eta, guesses:
        if section.__name__ in sections:
            section(options)
            print()
    if {"dask", "simulation"} & {*sections}:
        from distributed import Client

        with (
            tempfile.TemporaryDirectory() as folder,
            Loopback(folder) as cluster,
            Client(cluster.address) as client,
        ):
            cluster.worker(), cluster.worker()
            client.wait_for_workers(2)
            if "dask" in sections:
                dask(options, client)
            if "simulation" in sections:
                simulation(client)


if __name__ == "__main__":
    main()
