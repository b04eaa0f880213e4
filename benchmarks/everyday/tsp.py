"""The traveling salesman on random points, nearest city first, bounded by the cheapest exits."""

import math
import random

import clew

SMALL, LARGE = 8, 15  # cities


def distances(n):
    dice = random.Random(1)
    cities = [(dice.randrange(1000), dice.randrange(1000)) for _ in range(n)]
    return [[round(math.dist(a, b)) for b in cities] for a in cities]


class TSP(clew.Problem):
    def __init__(self, d):
        self.d, self.n = d, len(d)
        self.cheapest = [min(x for j, x in enumerate(row) if j != i) for i, row in enumerate(d)]

    def start(self):
        return 0, frozenset(range(1, self.n)), 0

    def choices(self, state):
        at, left, _ = state
        return sorted(left, key=lambda c: self.d[at][c])

    def extend(self, state, c):
        at, left, length = state
        return c, left - {c}, length + self.d[at][c]

    def is_solution(self, state):
        return not state[1]

    def cost(self, state):
        return state[2] + self.d[state[0]][0]

    def bound(self, state):
        return state[2] + self.cheapest[state[0]] + sum(self.cheapest[c] for c in state[1])


def with_clew(n, **options):
    return clew.best(TSP(distances(n)), **options).cost


def plain(n):
    d = distances(n)
    best, cheapest = math.inf, TSP(d).cheapest

    def go(at, left, length):
        nonlocal best
        if not left:
            best = min(best, length + d[at][0])
            return
        if length + cheapest[at] + sum(cheapest[c] for c in left) >= best:
            return
        for c in sorted(left, key=lambda c: d[at][c]):
            go(c, left - {c}, length + d[at][c])

    go(0, frozenset(range(1, n)), 0)
    return best
