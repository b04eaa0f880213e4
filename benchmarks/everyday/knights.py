"""Count the knight's tours that start in a corner, with a dict of moves and a set of squares."""

import clew

SMALL, LARGE = (3, 7), (3, 11)  # rows and columns
JUMPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]


def knight_moves(rows, columns):
    squares = {(r, c) for r in range(rows) for c in range(columns)}
    return {
        (r, c): [(r + dr, c + dc) for dr, dc in JUMPS if (r + dr, c + dc) in squares]
        for r, c in sorted(squares)
    }


class Tours(clew.Problem):
    def __init__(self, rows, columns):
        self.moves = knight_moves(rows, columns)
        self.visited = {(0, 0)}

    def start(self):
        return 0, 0

    def choices(self, square):
        return self.moves[square]

    def allows(self, square, to):
        return to not in self.visited

    def extend(self, square, to):
        self.visited.add(to)
        return to

    def retract(self, square, to):
        self.visited.discard(to)

    def is_solution(self, square):
        return len(self.visited) == len(self.moves)


def with_clew(shape, **options):
    return clew.count(Tours(*shape), **options)


def plain(shape):
    moves, visited = knight_moves(*shape), {(0, 0)}

    def tours(square):
        if len(visited) == len(moves):
            return 1
        total = 0
        for to in moves[square]:
            if to not in visited:
                visited.add(to)
                total += tours(to)
                visited.discard(to)
        return total

    return tours((0, 0))
