"""Many 9x9 sudokus as one search, so that they share its setup and its machine code.

A band is three rows, and a mask of its 27 cells has them row by row. A triad is the three cells
that a row shares with a box. A digit takes one triad from each row and each box of a band, and
likewise for the columns of three stacked boxes. Dropping the triads that are in no such matching
finds all the locked candidates, and leaves each hidden single alone in its row.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import permutations
from operator import or_

from clew import Trusted
from clew.models.formulation import table
from clew.problem import Path

CAPACITY = 3600  # puzzles; up to so many, the machine code is the same
ROW, BAND = (1 << 9) - 1, (1 << 27) - 1
COLUMN, BOX = 0o001_001_001, 0o007_007_007  # the first of each in a band

# A board is a list of masks. At 9 * band + digit are the cells where the digit is still a
# candidate, and PLACED further on those where it stands. At OPEN + band are the empty cells, and
# at PAIRS + band those with two candidates. Digits count from 0.
Board = list[int]
PLACED, OPEN, PAIRS = 27, 54, 57


def matched_cells(triads: int) -> int:
    """The cells of those triads, of a band's nine, that are in some matching."""
    masks = (mask for used, mask in MATCHINGS if triads & used == used)
    return reduce(or_, masks, 0)


MATCHINGS = [
    (1 << a | 8 << b | 64 << c, 7 << 3 * a | 7 << 9 + 3 * b | 7 << 18 + 3 * c)
    for a, b, c in permutations(range(3))
]
MATCHED = [matched_cells(triads) for triads in range(512)]
TRIADS = [sum(bool(row >> 3 * box & 7) << box for box in range(3)) for row in range(512)]
ALONE = [row if row.bit_count() == 1 else 0 for row in range(512)]
PEERS = [(ROW << at // 9 * 9 | BOX << at % 9 // 3 * 3) ^ 1 << at for at in range(27)]
TENS = [10 ** (8 - column) for column in range(9)]


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def lock_rows(cells: int) -> int:
    """What is left of a digit's cells in a band, since each row needs a box of its own."""
    triads = TRIADS[cells & ROW] | TRIADS[cells >> 9 & ROW] << 3 | TRIADS[cells >> 18 & ROW] << 6
    return cells & MATCHED[triads]


def columns_of(cells: int) -> int:
    return (cells | cells >> 9 | cells >> 18) & ROW


def rotated(columns: int) -> int:
    """Each column takes the place of the one before it in its box."""
    return columns >> 1 & 0o333 | columns << 2 & 0o444


def left_by(one: int, other: int) -> int:
    """The cells that a digit may have in a band, given its columns in the other two."""
    return rotated(one & rotated(other) | other & rotated(one)) * COLUMN


def alone(cells: int) -> int:
    """Those that have no other in their row."""
    return ALONE[cells & ROW] | ALONE[cells >> 9 & ROW] << 9 | ALONE[cells >> 18 & ROW] << 18


def candidates(board: Board, band: int, at: int) -> int:
    """The digits that a cell may have, as a mask."""
    digits = 0
    for digit in range(9):
        digits |= (board[9 * band + digit] >> at & 1) << digit
    return digits


def assign(board: Board, band: int, at: int, digit: int) -> None:
    """Leave a digit just this cell in its row, where `narrow` will place it."""
    board[9 * band + digit] &= ~PEERS[at]


def narrow(board: Board, digit: int) -> bool:
    """Drop a digit's locked candidates and place its hidden singles. False is a contradiction."""
    a = board[digit] & board[OPEN] | board[PLACED + digit]
    b = board[digit + 9] & board[OPEN + 1] | board[PLACED + digit + 9]
    c = board[digit + 18] & board[OPEN + 2] | board[PLACED + digit + 18]
    dropped = 1
    while dropped:
        x, y, z = lock_rows(a), lock_rows(b), lock_rows(c)
        p, q, r = columns_of(x), columns_of(y), columns_of(z)
        a, b, c = x & left_by(q, r), y & left_by(p, r), z & left_by(p, q)
        dropped = a ^ x | b ^ y | c ^ z
    for band, cells in (0, a), (1, b), (2, c):
        placed = board[PLACED + 9 * band + digit] = alone(cells)
        board[9 * band + digit] = cells ^ placed
        board[OPEN + band] &= ~placed
    return a != 0  # which empties the other bands too


def displaced(board: Board) -> int:
    """The digits, as a mask, that are candidates in a cell which has been filled."""
    a, b, c = ~board[OPEN], ~board[OPEN + 1], ~board[OPEN + 2]
    digits = 0
    for digit in range(9):
        digits |= (board[digit] & a | board[digit + 9] & b | board[digit + 18] & c != 0) << digit
    return digits


def assign_naked_singles(board: Board, band: int) -> int:
    """Return their digits as a mask, or -1 if a cell has no candidate. Also note the pairs."""
    once = twice = thrice = digits = 0
    for digit in range(9):
        cells = board[9 * band + digit]
        once, twice, thrice = once | cells, twice | once & cells, thrice | twice & cells
    board[PAIRS + band] = twice ^ thrice
    singles = board[OPEN + band] & ~twice
    while singles:
        at = lowest(singles)
        if not (only := candidates(board, band, at)):
            return -1
        assign(board, band, at, lowest(only))
        digits, singles = digits | only, singles & singles - 1
    return digits


def propagate(board: Board, changed: int) -> bool:
    """Draw all the conclusions from a change to a mask of digits. False is a contradiction."""
    while changed > 0:
        if not narrow(board, lowest(changed)):
            return False
        changed = changed & changed - 1 or displaced(board)
        if not changed:
            for band in range(3):
                changed |= assign_naked_singles(board, band)
    return changed == 0


def cell_to_guess(board: Board) -> int:
    """Of the cells with the fewest candidates, the one with the most empty peers."""
    kind = PAIRS if board[PAIRS] | board[PAIRS + 1] | board[PAIRS + 2] else OPEN
    best = -1
    for band in range(3):
        cells = board[kind + band]
        while cells:
            at = lowest(cells)
            column, cells = COLUMN << at % 9, cells & cells - 1
            peers = (board[OPEN + band] & PEERS[at] & ~column).bit_count()
            for other in range(3):
                peers += (board[OPEN + other] & column).bit_count()
            digits = 2 if kind == PAIRS else candidates(board, band, at).bit_count()
            best = max(best, 9 - digits << 12 | peers << 7 | 27 * band + at)
    return best & 127  # the cell's number, below its merits


# What to choose next, which cell or row that is for, and the board.
State = tuple[int, int, Board]
PUZZLE, GUESS, ANSWER, NOTHING = range(4)


class Bands(Trusted):
    """Takes lines of 81 digits, with 0 for a blank. A solution is a line's index and its answer.

    The first choice is the puzzle, and the next are guesses. The last nine spell out the rows,
    so that `solution` has no reasoning to repeat.

    >>> import clew
    >>> line = "530070000600195000098000060800060003400803001700020006060000280000419005000080079"
    >>> [(index, answer[:9]) for index, answer in clew.solutions(Bands([line, line]))]
    [(0, '534678912'), (1, '534678912')]
    """

    def __init__(self, lines: Sequence[str]) -> None:
        rows = [int(line[at : at + 9]) for line in lines for at in range(0, 81, 9)]
        self.puzzles, self.rows = len(lines), table(rows, room=9 * CAPACITY)

    def start(self) -> State:
        return PUZZLE, self.puzzles, [BAND] * 27 + [0] * 27 + [BAND] * 3 + [0] * 3

    def choices(self, state: State) -> Iterator[int]:
        wanted, at, board = state
        if wanted == PUZZLE:
            yield from range(at)
        elif wanted == GUESS:
            digits = candidates(board, at // 27, at % 27)
            while digits:
                yield lowest(digits)
                digits &= digits - 1
        elif wanted == ANSWER:
            row = 0
            for digit in range(9):
                column = lowest(board[PLACED + at // 3 * 9 + digit] >> at % 3 * 9)
                row += (digit + 1) * TENS[column]
            yield row

    def extend(self, state: State, choice: int) -> State:
        wanted, at, board = state
        if wanted == ANSWER:
            return ANSWER, at + 1, board
        board = board[:]
        if wanted == PUZZLE:
            self.assign_givens(board, choice)
        else:
            assign(board, at // 27, at % 27, choice)
        if not propagate(board, 1 << choice if wanted == GUESS else (1 << 9) - 1):
            return NOTHING, 0, board
        if board[OPEN] | board[OPEN + 1] | board[OPEN + 2]:
            return GUESS, cell_to_guess(board), board
        return ANSWER, 0, board

    def assign_givens(self, board: Board, puzzle: int) -> None:
        for cell in range(81):
            if given := self.rows[9 * puzzle + cell // 9] // TENS[cell % 9] % 10:
                assign(board, cell // 27, cell % 27, given - 1)

    def is_solution(self, state: State) -> bool:
        return state[0] == ANSWER and state[1] == 9

    def solution(self, path: Path) -> tuple[int, str]:
        return path[0], "".join(map(str, path[-9:]))
