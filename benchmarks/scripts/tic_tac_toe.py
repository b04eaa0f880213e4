"""Score each opening move of tic-tac-toe with plain minimax."""

LINES = [
    (0, 1, 2),
    (3, 4, 5),
    (6, 7, 8),
    (0, 3, 6),
    (1, 4, 7),
    (2, 5, 8),
    (0, 4, 8),
    (2, 4, 6),
]


def has_won(board, player):
    return any(all(board[i] == player for i in line) for line in LINES)


def empty_squares(board):
    return [i for i, mark in enumerate(board) if mark == " "]


def max_value(board):
    if has_won(board, "O"):
        return -1
    if " " not in board:
        return 0
    value = -2
    for square in empty_squares(board):
        board[square] = "X"
        value = max(value, min_value(board))
        board[square] = " "
    return value


def min_value(board):
    if has_won(board, "X"):
        return 1
    if " " not in board:
        return 0
    value = 2
    for square in empty_squares(board):
        board[square] = "O"
        value = min(value, max_value(board))
        board[square] = " "
    return value


def main():
    names = {1: "X wins", 0: "draw", -1: "O wins"}
    for first in range(9):
        board = [" "] * 9
        board[first] = "X"
        print(f"X on {first}: {names[min_value(board)]}")
        for reply in empty_squares(board):
            board[reply] = "O"
            print(f"    O on {reply}: {names[max_value(board)]}")
            board[reply] = " "


if __name__ == "__main__":
    main()
