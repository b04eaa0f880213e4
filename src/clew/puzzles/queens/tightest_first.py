"""One placement of very many queens: the most constrained line first, with restarts."""

from clew import Grid, Trusted
from clew.models.restarts import Restartable, Restarts
from clew.problem import Path
from clew.puzzles.queens.board import Squares, draw
from clew.scene import Cell

ATTEMPTS = 200
ENDGAME = 24  # the last queens, which are all that an attempt backtracks over


def tightest_first(n: int, placed: Squares) -> Restarts:
    return Restarts(TightestFirst(n, placed), ATTEMPTS)


class TightestFirst(Restartable, Trusted):
    """Fills next the row or column with the fewest free squares, in a scrambled order.

    The state is the number of queens still to place, and a choice is a square's number.
    """

    def __init__(self, n: int, placed: Squares) -> None:
        self.n, self.placed = n, placed
        # Lines are numbered: rows, columns, then the diagonals of each slope.
        self.taken = [False] * 6 * n
        self.room = [n] * 2 * n  # the free squares of each row and column
        for row, column in placed:
            self.take(row, column, True)
        if placed:
            self.room = [len(self.free_squares(line)) for line in range(2 * n)]

    def start(self) -> int:
        return self.n - len(self.placed)

    def choices(self, to_place: int) -> list[int]:
        return self.scrambled(to_place, ATTEMPTS)

    def guesses(self, to_place: int, attempt: int) -> list[int]:
        squares = self.scrambled(to_place, attempt)
        return squares[:1] if to_place > ENDGAME else squares

    def scrambled(self, to_place: int, attempt: int) -> list[int]:
        """The free squares of the tightest line, from one that looks random."""
        open_lines = (line for line in range(2 * self.n) if not self.taken[line])
        squares = self.free_squares(min(open_lines, key=lambda line: self.room[line]))
        first = (attempt * 7919 + to_place * 104729) ** 2 % 1_000_003 % max(len(squares), 1)
        return squares[first:] + squares[:first]

    def extend(self, to_place: int, square: int) -> int:
        row, column = divmod(square, self.n)
        self.recount(row, column, -1)
        self.take(row, column, True)
        return to_place - 1

    def retract(self, to_place: int, square: int) -> None:
        row, column = divmod(square, self.n)
        self.take(row, column, False)
        self.recount(row, column, +1)

    def is_solution(self, to_place: int) -> bool:
        return to_place == 0

    def solution(self, path: Path) -> tuple[int, ...]:
        return tuple(column for _, column in sorted(self.queens(path)))

    def picture(self, path: Path) -> Grid:
        return draw(self.n, self.queens(path))

    def queens(self, path: Path) -> list[Cell]:
        return [*self.placed, *(divmod(square, self.n) for square in path)]

    def take(self, row: int, column: int, taken: bool) -> None:
        n = self.n
        for line in row, n + column, 2 * n + row + column, 5 * n + row - column:
            self.taken[line] = taken

    def is_free(self, row: int, column: int) -> bool:
        n, taken = self.n, self.taken
        return 0 <= column < n and not (
            taken[row]
            | taken[n + column]
            | taken[2 * n + row + column]
            | taken[5 * n + row - column]
        )

    def free_squares(self, line: int) -> list[int]:
        n = self.n
        if line < n:
            return [line * n + column for column in range(n) if self.is_free(line, column)]
        return [row * n + line - n for row in range(n) if self.is_free(row, line - n)]

    def recount(self, row: int, column: int, change: int) -> None:
        """Change the room of the lines through each free square that a queen here attacks."""
        for other in range(self.n):
            self.room[self.n + other] += change * self.is_free(row, other)
            if other != row and not self.taken[other]:
                for hit in column, column + other - row, column - other + row:
                    if self.is_free(other, hit):
                        self.room[other] += change
                        self.room[self.n + hit] += change
