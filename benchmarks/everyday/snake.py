"""Count the paths from a corner through every cell of a grid, pruned by a recursive flood fill."""

import clew

SMALL, LARGE = (4, 4), (5, 8)  # rows and columns


def neighbors(cell):
    r, c = cell
    return (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)


def flood(cell, free, reached):
    reached.add(cell)
    for other in neighbors(cell):
        if other in free and other not in reached:
            flood(other, free, reached)


def reaches_all(cell, free):
    reached = set()
    flood(cell, free, reached)
    return len(reached) == len(free)


def free_cells(rows, columns):
    return {(r, c) for r in range(rows) for c in range(columns)} - {(0, 0)}


class Snake(clew.Problem):
    def __init__(self, rows, columns):
        self.free = free_cells(rows, columns)

    def start(self):
        return 0, 0

    def choices(self, head):
        return neighbors(head)

    def allows(self, head, cell):
        return cell in self.free and reaches_all(cell, self.free)

    def extend(self, head, cell):
        self.free.remove(cell)
        return cell

    def retract(self, head, cell):
        self.free.add(cell)

    def is_solution(self, head):
        return not self.free


def with_clew(shape, **options):
    return clew.count(Snake(*shape), **options)


def plain(shape):
    free = free_cells(*shape)

    def paths(head):
        if not free:
            return 1
        total = 0
        for cell in neighbors(head):
            if cell in free and reaches_all(cell, free):
                free.remove(cell)
                total += paths(cell)
                free.add(cell)
        return total

    return paths((0, 0))
