"""The fewest moves for a sliding puzzle, by A*.

`revisit = False` keeps the search from going round in circles, `bound` steers it, and `dominance`
says that of two ways to one board, the shorter will do.
"""

from dataclasses import dataclass
from math import isqrt

import clew


@dataclass
class Sliding(clew.Problem):
    """A state is the board and the moves made. A choice moves the blank, which is 0."""

    board: tuple
    revisit = False

    def __post_init__(self):
        self.side = side = isqrt(len(self.board))
        self.steps = {"up": -side, "down": side, "left": -1, "right": 1}
        self.goal = (*range(1, side * side), 0)

    def start(self):
        return self.board, 0

    def choices(self, state):
        row, column = divmod(state[0].index(0), self.side)
        room = row, self.side - 1 - row, column, self.side - 1 - column
        return [move for move, free in zip(self.steps, room, strict=True) if free]

    def extend(self, state, move):
        board, moves = state
        tile = board[board.index(0) + self.steps[move]]
        return tuple(tile if t == 0 else 0 if t == tile else t for t in board), moves + 1

    def is_solution(self, state):
        return state[0] == self.goal

    def cost(self, state):
        return state[1]

    def bound(self, state):
        """Each tile must still travel its Manhattan distance."""
        (board, moves), side = state, self.side
        return moves + sum(
            abs(at // side - (tile - 1) // side) + abs(at % side - (tile - 1) % side)
            for at, tile in enumerate(board)
            if tile
        )

    def dominance(self, state):
        board, moves = state
        return board, (moves,)


if __name__ == "__main__":
    moves, length = clew.best(Sliding((4, 1, 3, 7, 2, 6, 0, 5, 8)))
    print(length, "moves:", *moves)
    print(clew.best(Sliding((5, 1, 7, 3, 9, 2, 11, 4, 13, 6, 15, 8, 0, 10, 14, 12))).cost, "moves")
