"""A state puzzle: `revisit = False` keeps the search from going round in circles."""

from dataclasses import dataclass

import clew

STEPS = {"up": -3, "down": 3, "left": -1, "right": 1}
GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)


@dataclass
class EightPuzzle(clew.Problem):
    """A choice moves the blank, which is 0."""

    board: tuple
    revisit = False

    def start(self):
        return self.board

    def choices(self, board):
        row, column = divmod(board.index(0), 3)
        for move, possible in zip(STEPS, (row > 0, row < 2, column > 0, column < 2), strict=True):
            if possible:
                yield move

    def extend(self, board, move):
        tile = board[board.index(0) + STEPS[move]]
        return tuple(tile if number == 0 else 0 if number == tile else number for number in board)

    def is_solution(self, board):
        return board == GOAL


if __name__ == "__main__":
    moves, length = clew.best(EightPuzzle((4, 1, 3, 7, 2, 6, 0, 5, 8)))
    print(length, "moves:", *moves)
