"""A growing tuple as the state: the shortest ruler whose marks are all different lengths apart."""

from dataclasses import dataclass
from itertools import combinations
from math import comb

import clew


@dataclass
class Golomb(clew.Problem):
    marks: int
    longest: int

    def start(self):
        return (0,)

    def choices(self, ruler):
        return range(ruler[-1] + 1, self.longest + 1)

    def allows(self, ruler, mark):
        gaps = [b - a for a, b in combinations((*ruler, mark), 2)]
        return len(set(gaps)) == len(gaps)

    def extend(self, ruler, mark):
        return (*ruler, mark)

    def is_solution(self, ruler):
        return len(ruler) == self.marks

    def cost(self, ruler):
        return ruler[-1]

    def bound(self, ruler):
        """The gaps to come are all different, so they are at least 1, 2, 3, ..."""
        return ruler[-1] + comb(self.marks - len(ruler) + 1, 2)

    def solution(self, path):
        return (0, *path)


if __name__ == "__main__":
    print(clew.best(Golomb(marks=6, longest=25)).solution)
