"""Semi-meanders, OEIS A000682: foldings of a strip of stamps with the first on top."""

import clew

SMALL, LARGE = 8, 16  # stamps


def crosses(pile):
    pos = {s: i for i, s in enumerate(pile)}
    k = len(pile) - 1
    lo, hi = sorted((pos[k], pos[k - 1]))
    return any((lo < pos[j] < hi) != (lo < pos[j - 1] < hi) for j in range(k - 2, 0, -2))


class Meanders(clew.Problem):
    def __init__(self, n):
        self.n = n

    def start(self):
        return (0,)

    def choices(self, pile):
        return range(1, len(pile) + 1)

    def allows(self, pile, i):
        return not crosses(self.extend(pile, i))

    def extend(self, pile, i):
        return pile[:i] + (len(pile),) + pile[i:]

    def is_solution(self, pile):
        return len(pile) == self.n


def with_clew(n, **options):
    return clew.count(Meanders(n), **options)


def plain(n):
    def go(pile):
        if len(pile) == n:
            return 1
        return sum(
            go(folded)
            for i in range(1, len(pile) + 1)
            if not crosses(folded := pile[:i] + (len(pile),) + pile[i:])
        )

    return go((0,))
