"""Costas arrays, OEIS A008404, with a set of the vectors between the dots."""

import clew

SMALL, LARGE = 6, 11


class Costas(clew.Problem):
    def __init__(self, n):
        self.n, self.perm, self.vectors = n, [], set()

    def start(self):
        return 0

    def choices(self, k):
        return [v for v in range(self.n) if v not in self.perm]

    def allows(self, k, v):
        return all((k - i, v - p) not in self.vectors for i, p in enumerate(self.perm))

    def extend(self, k, v):
        self.vectors.update((k - i, v - p) for i, p in enumerate(self.perm))
        self.perm.append(v)
        return k + 1

    def retract(self, k, v):
        self.perm.pop()
        self.vectors.difference_update((k - i, v - p) for i, p in enumerate(self.perm))

    def is_solution(self, k):
        return k == self.n


def with_clew(n, **options):
    return clew.count(Costas(n), **options)


def plain(n):
    perm, vectors = [], set()

    def go(k):
        if k == n:
            return 1
        total = 0
        for v in range(n):
            if v in perm:
                continue
            new = [(k - i, v - p) for i, p in enumerate(perm)]
            if vectors.isdisjoint(new):
                vectors.update(new)
                perm.append(v)
                total += go(k + 1)
                perm.pop()
                vectors.difference_update(new)
        return total

    return go(0)
