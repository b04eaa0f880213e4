"""Merging: count the domino tilings of a board without listing them."""

from dataclasses import dataclass

import clew


@dataclass
class Dominoes(clew.Problem):
    """Each choice deals with one square. All that matters about the squares behind is which of
    the next ones they cover, so very many tilings pass through the same state."""

    rows: int
    columns: int
    merge = True

    def start(self):
        return 0, 0  # the square, and a bit for each square from there on that is covered

    def choices(self, state):
        square, covered = state
        row, column = divmod(square, self.columns)
        if covered & 1:
            yield 0
            return
        if column + 1 < self.columns and not covered & 2:
            yield 2
        if row + 1 < self.rows:
            yield 1 << self.columns

    def extend(self, state, other_half):
        square, covered = state
        return square + 1, (covered | other_half) >> 1

    def is_solution(self, state):
        return state[0] == self.rows * self.columns


if __name__ == "__main__":
    print(clew.count(Dominoes(8, 8)))
    print(clew.count(Dominoes(100, 6)))
