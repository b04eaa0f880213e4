"""Labeled posets, OEIS A001035: each pair is <, > or incomparable, by do, test and undo."""

from itertools import combinations, permutations

import clew

SMALL, LARGE = 6, 19  # the pairs to decide: 6 settle four elements, and 21 all seven
N = 7


def consistent(less, i, j):
    for k in range(i):
        for a, b, c in permutations((k, i, j)):
            if less[a][b] and less[b][c] and not less[a][c]:
                return False
    return True


class Posets(clew.Problem):
    def __init__(self, pairs):
        self.pairs = sorted(combinations(range(N), 2), key=lambda p: p[::-1])[:pairs]
        self.less = [[False] * N for _ in range(N)]

    def start(self):
        return 0

    def choices(self, k):
        return "<>|"

    def allows(self, k, relation):
        self.extend(k, relation)
        ok = consistent(self.less, *self.pairs[k])
        self.retract(k, relation)
        return ok

    def extend(self, k, relation):
        i, j = self.pairs[k]
        self.less[i][j], self.less[j][i] = relation == "<", relation == ">"
        return k + 1

    def retract(self, k, relation):
        i, j = self.pairs[k]
        self.less[i][j] = self.less[j][i] = False

    def is_solution(self, k):
        return k == len(self.pairs)


def with_clew(size, **options):
    return clew.count(Posets(size), **options)


def plain(size):
    p = Posets(size)
    pairs, less = p.pairs, p.less

    def go(k):
        if k == len(pairs):
            return 1
        i, j = pairs[k]
        total = 0
        for less[i][j], less[j][i] in ((True, False), (False, True), (False, False)):
            if consistent(less, i, j):
                total += go(k + 1)
        return total

    return go(0)
