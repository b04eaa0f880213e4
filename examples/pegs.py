"""A set as the state: count the ways to win triangular peg solitaire."""

import clew

DIRECTIONS = (0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)


class PegSolitaire(clew.Problem):
    def __init__(self, rows, empty=(0, 0)):
        self.holes = {(r, c) for r in range(rows) for c in range(r + 1)}
        self.empty = empty

    def start(self):
        return frozenset(self.holes - {self.empty})

    def choices(self, pegs):
        for r, c in sorted(pegs):  # sorted, so that the order is the same on every engine
            for dr, dc in DIRECTIONS:
                over, to = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
                if over in pegs and to in self.holes and to not in pegs:
                    yield (r, c), over, to

    def extend(self, pegs, jump):
        start, over, to = jump
        return pegs - {start, over} | {to}

    def is_solution(self, pegs):
        return len(pegs) == 1


if __name__ == "__main__":
    print(clew.count(PegSolitaire(4, empty=(1, 0))), "games leave one peg")
