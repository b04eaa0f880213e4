"""Fixed polyominoes, OEIS A001168, by Redelmeier's method with cells as pairs."""

import clew

SMALL, LARGE = 7, 15  # cells


def neighbors(cell):
    x, y = cell
    around = (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)
    return [(a, b) for a, b in around if b > 0 or (b == 0 and a >= 0)]


class Polyominoes(clew.Problem):
    def __init__(self, n):
        self.n = n

    def start(self):
        return 0, ((0, 0),), frozenset({(0, 0)})

    def choices(self, state):
        return range(len(state[1]))

    def extend(self, state, i):
        size, untried, seen = state
        new = tuple(c for c in neighbors(untried[i]) if c not in seen)
        return size + 1, untried[i + 1 :] + new, seen | set(new)

    def is_solution(self, state):
        return state[0] == self.n


def with_clew(n, **options):
    return clew.count(Polyominoes(n), **options)


def plain(n):
    counts, seen = [0] * (n + 1), {(0, 0)}

    def go(size, untried):
        for i, cell in enumerate(untried):
            counts[size + 1] += 1
            if size + 1 < n:
                new = [c for c in neighbors(cell) if c not in seen]
                seen.update(new)
                go(size + 1, untried[i + 1 :] + new)
                seen.difference_update(new)

    go(0, [(0, 0)])
    return counts[n]
