"""Kills a checkpointed count at random moments, and demands the exact total and node count.

    python tests/checkpoints/faults.py [--kills 100] [--seed N]

Each life has other workers and another walker. Saves come far more often than usual, so that many
kills land inside one. It needs `fork`, which spares each life the time to start Python.
"""

import argparse
import multiprocessing
import random
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import clew
from clew.search.checkpoints import checkpoint


@dataclass
class Walks(clew.Problem):
    """Self-avoiding walks of so many steps, on a board that is marked in place."""

    steps: int

    def __post_init__(self):
        self.width = 2 * self.steps + 3
        self.moves = [1, -1, self.width, -self.width]
        self.used = [cell == self.width**2 // 2 for cell in range(self.width**2)]

    def start(self):
        return self.width**2 // 2, 0

    def choices(self, state):
        return self.moves

    def allows(self, state, move):
        return not self.used[state[0] + move]

    def extend(self, state, move):
        self.used[state[0] + move] = True
        return state[0] + move, state[1] + 1

    def retract(self, state, move):
        self.used[state[0] + move] = False

    def is_solution(self, state):
        return state[1] == self.steps


@dataclass
class Sums(clew.Problem):
    """Subsets of 1 to n that hold half of the total."""

    n: int
    merge = True

    def start(self):
        return self.n, self.n * (self.n + 1) // 4

    def choices(self, state):
        return range(0 if state[0] == 0 else 2 if state[1] >= state[0] else 1)

    def extend(self, state, taken):
        return state[0] - 1, state[1] - taken * state[0]

    def is_solution(self, state):
        return state[0] == 0 and state[1] == 0


def live(problem, file, options, ready):
    checkpoint.SAVE_SECONDS = checkpoint.THRIFT = 0
    clew.count(problem, checkpoint=file, progress=lambda _: ready.set(), **options)


def totals(problem, **options):
    search = clew.Search(problem, **options)
    return search.count(), search.stats.nodes, search.stats.tests


def survive(problem, kills, generator, folder, engines=("python", "compiled")):
    """Count again and again until so many kills have landed. Return the number of counts."""
    expected, fork, counts = (
        totals(problem, engine=engines[-1]),
        multiprocessing.get_context("fork"),
        0,
    )
    clew.search.progress.meter.REPORT_SECONDS, before = 0, clew.search.progress.meter.REPORT_SECONDS
    try:
        while kills:
            file = Path(folder, f"{type(problem).__name__}{counts}.sqlite")
            while kills:
                options = {"workers": generator.randint(1, 3), "engine": generator.choice(engines)}
                life = fork.Process(
                    target=live, args=(problem, file, options, ready := fork.Event())
                )
                life.start()
                while generator.random() > 0.002 and life.is_alive() and not ready.is_set():
                    time.sleep(0.002)
                life.join(generator.uniform(0, 0.25))
                life.kill()
                life.join()
                if life.exitcode == 0:
                    break
                assert life.exitcode == -9, f"a life ended with status {life.exitcode}"
                kills -= 1
            found, counts = totals(problem, checkpoint=file, engine=engines[-1]), counts + 1
            assert found == expected, f"{found} after kills, and {expected} without"
    finally:
        clew.search.progress.meter.REPORT_SECONDS = before
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="for each of two problems")
    parser.add_argument("--seed", type=int)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for problem in Walks(17), Sums(200):
            counts = survive(problem, arguments.kills, random.Random(arguments.seed), folder)
            print(f"{problem}: {arguments.kills} kills in {counts} counts, all exact", flush=True)
