"""Small problems as people write them."""

from dataclasses import dataclass

import clew

QUEENS = [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596]  # OEIS A000170


@dataclass
class BitQueens(clew.Problem):
    n: int

    def start(self):
        return 0, 0, 0

    def choices(self, state):
        columns, left, right = state
        return clew.bits(~(columns | left | right) & ((1 << self.n) - 1))

    def extend(self, state, bit):
        columns, left, right = state
        return columns | bit, (left | bit) << 1, (right | bit) >> 1

    def is_solution(self, state):
        return state[0] == (1 << self.n) - 1


class BoardQueens(clew.Problem):
    """Writes to its board, and needs no retract: each row is written before it is read."""

    def __init__(self, n):
        self.n = n
        self.board = [0] * n

    def start(self):
        return 0

    def choices(self, row):
        return range(self.n)

    def allows(self, row, column):
        return all(abs(self.board[r] - column) not in (0, row - r) for r in range(row))

    def extend(self, row, column):
        self.board[row] = column
        return row + 1

    def is_solution(self, row):
        return row == self.n


class ListQueens(clew.Problem):
    def __init__(self, n):
        self.n = n
        self.queens = []

    def start(self):
        return 0

    def choices(self, row):
        return range(self.n)

    def allows(self, row, column):
        return all(abs(c - column) not in (0, row - r) for r, c in enumerate(self.queens))

    def extend(self, row, column):
        self.queens.append(column)
        return row + 1

    def retract(self, row, column):
        self.queens.pop()

    def is_solution(self, row):
        return row == self.n


@dataclass
class Digits(clew.Problem):
    length: int
    base: int = 10

    def start(self):
        return 0

    def choices(self, state):
        return range(self.base)

    def extend(self, state, digit):
        return state + 1

    def is_solution(self, state):
        return state == self.length
