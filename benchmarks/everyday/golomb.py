"""The shortest Golomb ruler, OEIS A003022, with a frozenset of its differences."""

import clew

SMALL, LARGE = 6, 10  # marks


class Golomb(clew.Problem):
    def __init__(self, n):
        self.n = n

    def start(self):
        return (0,), frozenset()

    def choices(self, state):
        return range(state[0][-1] + 1, self.n**2)

    def allows(self, state, x):
        marks, diffs = state
        return diffs.isdisjoint(x - m for m in marks)

    def extend(self, state, x):
        marks, diffs = state
        return marks + (x,), diffs | {x - m for m in marks}

    def is_solution(self, state):
        return len(state[0]) == self.n

    def cost(self, state):
        return state[0][-1]

    def bound(self, state):
        left = self.n - len(state[0])
        return state[0][-1] + left * (left + 1) // 2


def with_clew(n, **options):
    return clew.best(Golomb(n), **options).cost


def plain(n):
    best = n * n

    def go(marks, diffs):
        nonlocal best
        if len(marks) == n:
            best = marks[-1]
            return
        left = n - len(marks) - 1
        for x in range(marks[-1] + 1, best):
            if x + left * (left + 1) // 2 >= best:
                break
            new = {x - m for m in marks}
            if diffs.isdisjoint(new):
                go(marks + (x,), diffs | new)

    go((0,), frozenset())
    return best
