"""Count the winning games of peg solitaire, merged on a frozenset of pegs."""

from functools import cache

import clew

SMALL, LARGE = (3, 4), (3, 8)  # rows and columns


def board(rows, columns):
    return frozenset((r, c) for r in range(rows) for c in range(columns))


def jumps(pegs, holes):
    for r, c in sorted(pegs):
        for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            over, to = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
            if over in pegs and to in holes and to not in pegs:
                yield (r, c), over, to


class Solitaire(clew.Problem):
    merge = True

    def __init__(self, rows, columns):
        self.holes = board(rows, columns)

    def start(self):
        return self.holes - {(0, 0)}

    def choices(self, pegs):
        return jumps(pegs, self.holes)

    def extend(self, pegs, jump):
        peg, over, to = jump
        return pegs - {peg, over} | {to}

    def is_solution(self, pegs):
        return len(pegs) == 1


def with_clew(shape, **options):
    return clew.count(Solitaire(*shape), **options)


def plain(shape):
    holes = board(*shape)

    @cache
    def wins(pegs):
        if len(pegs) == 1:
            return 1
        return sum(wins(pegs - {peg, over} | {to}) for peg, over, to in jumps(pegs, holes))

    return wins(holes - {(0, 0)})
