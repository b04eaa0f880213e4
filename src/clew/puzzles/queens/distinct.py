"""Queens up to rotation and reflection."""

from collections.abc import Iterator

from clew import bits
from clew.models.symmetries import FLIP_COLUMNS, FLIP_ROWS, SYMMETRIES, TRANSPOSE
from clew.puzzles.queens.bitmasks import Attacks, Bitmasks
from clew.puzzles.queens.board import Squares

OTHERS = SYMMETRIES[1:]


class DistinctQueens(Bitmasks):
    """Keeps the first of each family of solutions, among those that have the placed queens."""

    def __init__(self, n: int, placed: Squares) -> None:
        super().__init__(n, placed)
        self.column = [0] * n  # of the queen in each row
        self.row = [0] * n  # of the queen in each column

    def choices(self, state: Attacks) -> Iterator[int]:
        row, columns, left, right = state
        squares = 0
        if row < self.n:
            squares = self.open[row] if self.placed else self.outer_limits(row, columns)
        return bits(~(columns | left | right) & squares)

    def outer_limits(self, row: int, columns: int) -> int:
        """In the first of a family, no queen on an edge is nearer a corner than the top one."""
        last, gap, sides = self.n - 1, self.column[0], 1 | 1 << self.n - 1
        if row == 0:
            return (2 << last // 2) - 1
        if row > last - gap and columns & sides != sides:
            return 0
        return self.full & ~sides if row < gap else self.full

    def extend(self, state: Attacks, bit: int) -> Attacks:
        self.column[state[0]] = bit.bit_length() - 1
        self.row[bit.bit_length() - 1] = state[0]
        return super().extend(state, bit)

    def is_solution(self, state: Attacks) -> bool:
        return state[0] == self.n and not any(self.is_earlier(other) for other in OTHERS)

    def is_earlier(self, symmetry: int) -> bool:
        """Whether the board's image under a symmetry comes before it, and has the placed queens."""
        for row in range(self.n):
            if (column := self.column_in(symmetry, row)) != self.column[row]:
                earlier = column < self.column[row]
                return earlier and all(self.column_in(symmetry, r) == c for r, c in self.placed)
        return False

    def column_in(self, symmetry: int, row: int) -> int:
        """The column of a row's queen in the board's image."""
        columns = self.row if symmetry & TRANSPOSE else self.column
        column = columns[self.n - 1 - row if symmetry & FLIP_ROWS else row]
        return self.n - 1 - column if symmetry & FLIP_COLUMNS else column
