"""Advent of Code 2023, day 23: the longest path on a grid, with complex numbers as positions."""

import clew

SMALL, LARGE = 4, 8  # rows of the map
MAP = [".......", ".#...#.", ".......", "...#...", ".#...#.", ".......", ".#....#", "......."]
OPEN = {complex(x, y) for y, row in enumerate(MAP) for x, ch in enumerate(row) if ch == "."}


def region(rows):
    """The open cells of the first rows, and the last of them."""
    return {z for z in OPEN if z.imag < rows}, complex(6, rows - 1)


class Hike(clew.Problem):
    def __init__(self, rows):
        self.open, self.end = region(rows)
        self.seen = {0j}

    def start(self):
        return 0j

    def choices(self, z):
        return [z + d for d in (1, -1, 1j, -1j) if z + d in self.open and z + d not in self.seen]

    def extend(self, z, to):
        self.seen.add(to)
        return to

    def retract(self, z, to):
        self.seen.remove(to)

    def is_solution(self, z):
        return z == self.end

    def cost(self, z):
        return -len(self.seen)


def with_clew(rows, **options):
    return -clew.best(Hike(rows), **options).cost


def plain(rows):
    cells, end = region(rows)
    seen = {0j}

    def go(z):
        if z == end:
            return len(seen)
        best = 0
        for d in (1, -1, 1j, -1j):
            if (to := z + d) in cells and to not in seen:
                seen.add(to)
                best = max(best, go(to))
                seen.remove(to)
        return best

    return go(0j)
