"""Rush Hour in the fewest steps of one cell. A board is a string of 36 letters."""

from collections import deque

import clew

SMALL = "BB...CD..E.CDAAE.CD..E..F...GGF.HHH."
LARGE = ".II....DD...AA..BBEE..JFHGGKJFHCCK.."  # no way out, so every position is visited


def slides(board):
    for car in sorted(set(board) - {"."}):
        lo, hi = board.index(car), board.rindex(car)
        step = 1 if hi - lo < 6 else 6
        if lo - step >= 0 and (step == 6 or lo % 6) and board[lo - step] == ".":
            yield hi, lo - step
        if hi + step < 36 and (step == 6 or hi % 6 < 5) and board[hi + step] == ".":
            yield lo, hi + step


def swap(board, move):
    i, j = move
    cells = list(board)
    cells[i], cells[j] = cells[j], cells[i]
    return "".join(cells)


class RushHour(clew.Problem):
    revisit = False

    def __init__(self, board):
        self.board = board

    def start(self):
        return self.board

    def choices(self, board):
        return slides(board)

    def extend(self, board, move):
        return swap(board, move)

    def is_solution(self, board):
        return board[17] == "A"


def with_clew(start, **options):
    best = clew.best(RushHour(start), **options)
    return best and best.cost


def plain(start):
    seen, queue = {start: 0}, deque([start])
    while queue:
        board = queue.popleft()
        if board[17] == "A":
            return seen[board]
        for move in slides(board):
            if (after := swap(board, move)) not in seen:
                seen[after] = seen[board] + 1
                queue.append(after)
    return None
