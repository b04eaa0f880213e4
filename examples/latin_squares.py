"""A NumPy board, changed in place: no number twice in a row or a column."""

import numpy as np

import clew


class LatinSquare(clew.Problem):
    def __init__(self, n):
        self.n = n
        self.board = np.zeros((n, n), dtype=int)

    def start(self):
        return 0  # the next cell to fill

    def choices(self, cell):
        return range(1, self.n + 1)

    def allows(self, cell, number):
        row, column = divmod(cell, self.n)
        return number not in self.board[row] and number not in self.board[:, column]

    def extend(self, cell, number):
        self.board[divmod(cell, self.n)] = number
        return cell + 1

    def retract(self, cell, number):
        self.board[divmod(cell, self.n)] = 0

    def is_solution(self, cell):
        return cell == self.n**2

    def solution(self, path):
        return self.board.tolist()


if __name__ == "__main__":
    print(clew.count(LatinSquare(4)), "squares, such as", clew.solve(LatinSquare(4)))
