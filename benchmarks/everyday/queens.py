"""LeetCode 52: count the placements of n queens, with three sets."""

import clew

SMALL, LARGE = 7, 14


class Queens(clew.Problem):
    def __init__(self, n):
        self.n, self.cols, self.pos, self.neg = n, set(), set(), set()

    def start(self):
        return 0

    def choices(self, r):
        return range(self.n)

    def allows(self, r, c):
        return not (c in self.cols or r + c in self.pos or r - c in self.neg)

    def extend(self, r, c):
        self.cols.add(c)
        self.pos.add(r + c)
        self.neg.add(r - c)
        return r + 1

    def retract(self, r, c):
        self.cols.remove(c)
        self.pos.remove(r + c)
        self.neg.remove(r - c)

    def is_solution(self, r):
        return r == self.n


def with_clew(n, **options):
    return clew.count(Queens(n), **options)


def plain(n):
    cols, pos, neg, count = set(), set(), set(), 0

    def backtrack(r):
        nonlocal count
        if r == n:
            count += 1
            return
        for c in range(n):
            if c in cols or r + c in pos or r - c in neg:
                continue
            cols.add(c)
            pos.add(r + c)
            neg.add(r - c)
            backtrack(r + 1)
            cols.remove(c)
            pos.remove(r + c)
            neg.remove(r - c)

    backtrack(0)
    return count
