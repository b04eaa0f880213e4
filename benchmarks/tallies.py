"""What a tally costs beside a count of the same problem, in processor time on one core.

python benchmarks/tallies.py
"""

import time

from harness import GENERAL, Table, arguments, call
from problems import Partitions, Queens, QueensInPlace, Walks

import clew


class OpenWalks(Walks):
    """Self-avoiding walks from a corner, of every length. Each node is a solution."""

    stop_at_solutions = False

    def is_solution(self, state):
        return True


class Placements(QueensInPlace):
    """Queens on the first rows, however many those are."""

    stop_at_solutions = False

    def choices(self, row):
        return super().choices(row) if row < self.n else range(0)

    def is_solution(self, row):
        return True


class Subsets(clew.Problem):
    """The subsets of 0 to n - 1. A state has the next item, the sum, and the items as bits."""

    stop_at_solutions = False

    def __init__(self, n):
        self.n = n

    def start(self):
        return 0, 0, 0

    def choices(self, state):
        return range(state[0], self.n)

    def extend(self, state, item):
        return item + 1, state[1] + item, state[2] | 1 << item

    def is_solution(self, state):
        return True


class MergedPartitions(Partitions):
    merge = True


def length(state):
    return state[1].bit_count()


ROWS = {
    "Queens, by a diagonal's last bits": (Queens(16), lambda state: state[2] & 15),
    "Partitions, by the least part": (Partitions(170), lambda state: state[1]),
    "Partitions, merged": (MergedPartitions(900), lambda state: state[1]),
    "Walks between corners, by length": (Walks(6, 7), length),
    "Walks of every length": (OpenWalks(6, 7), length),
    "Queens in place on the first rows": (Placements(14), lambda row: row),
    "Subsets, by size": (Subsets(29), lambda state: state[2].bit_count()),
    "Subsets, by sum": (Subsets(29), lambda state: state[1]),
}


def main():
    table = Table(arguments(__doc__))

    def compare(name, problem, key, **options):
        if table.wants(name):
            search, clock = clew.Search(problem, workers=1, **options), time.process_time
            tally = call(search.tally, key, clock=clock, parse=lambda tally: tally.total())
            table.row(name, GENERAL, tally, "A count", call(search.count, clock=clock).warm())

    for name, (problem, key) in ROWS.items():
        compare(name, problem, key)
    compare("Walks of every length, interpreted", OpenWalks(5, 6), length, engine="python")
    compare("Walks between corners, interpreted", Walks(5, 6), length, engine="python")


if __name__ == "__main__":
    main()
