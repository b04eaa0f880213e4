"""LeetCode 37: solve a sudoku on a board of one-letter strings."""

import clew

SMALL = "..3.2.6..9..3.5..1..18.64....81.29..7.......8..67.82....26.95..8..2.3..9..5.1.3.."
LARGE = "1..........23......9..7.8...5...9.......459.....6...2...6....31..15...6..7....4.."


def new_board(puzzle):
    return [list(puzzle[i : i + 9]) for i in range(0, 81, 9)]


def is_valid(board, r, c, ch):
    for i in range(9):
        if (
            board[r][i] == ch
            or board[i][c] == ch
            or board[3 * (r // 3) + i // 3][3 * (c // 3) + i % 3] == ch
        ):
            return False
    return True


def find_empty(board):
    for r in range(9):
        for c in range(9):
            if board[r][c] == ".":
                return r, c
    return None


class Sudoku(clew.Problem):
    def __init__(self, puzzle):
        self.puzzle = puzzle

    def start(self):
        return new_board(self.puzzle)

    def choices(self, board):
        r, c = find_empty(board)
        return [(r, c, str(d)) for d in range(1, 10)]

    def allows(self, board, move):
        return is_valid(board, *move)

    def extend(self, board, move):
        r, c, ch = move
        board[r][c] = ch
        return board

    def retract(self, board, move):
        board[move[0]][move[1]] = "."

    def is_solution(self, board):
        return find_empty(board) is None


def with_clew(puzzle, **options):
    board = new_board(puzzle)
    for r, c, ch in clew.solve(Sudoku(puzzle), **options):
        board[r][c] = ch
    return board


def plain(puzzle):
    def solve(board):
        cell = find_empty(board)
        if cell is None:
            return True
        r, c = cell
        for d in range(1, 10):
            if is_valid(board, r, c, str(d)):
                board[r][c] = str(d)
                if solve(board):
                    return True
                board[r][c] = "."
        return False

    board = new_board(puzzle)
    solve(board)
    return board
