"""Choose, explore, unchoose: queens on one board that the hooks change and change back."""

import clew


class Queens(clew.Problem):
    def __init__(self, n):
        self.n = n
        self.queens = []

    def start(self):
        return 0

    def choices(self, row):
        return range(self.n)

    def allows(self, row, column):
        return all(c != column and abs(c - column) != row - r for r, c in enumerate(self.queens))

    def extend(self, row, column):
        self.queens.append(column)
        return row + 1

    def retract(self, row, column):
        self.queens.pop()

    def is_solution(self, row):
        return row == self.n


if __name__ == "__main__":
    print(clew.solve(Queens(8)))
    print(clew.count(Queens(8)))
