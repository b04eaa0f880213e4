"""Queens up to rotation and reflection."""

from collections.abc import Iterable, Iterator

from clew.problem import Problem, bits
from clew.puzzles.queens.board import Attacks, Queens
from clew.scene import Cell


class DistinctQueens(Queens):
    """Keeps the first of each family of solutions, among those that have the placed queens."""

    def __init__(self, n: int, *, placed: Iterable[Cell] = ()) -> None:
        super().__init__(n, placed=placed)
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
        return state[0] == self.n and not any(self.is_earlier(image) for image in range(1, 8))

    def is_earlier(self, image: int) -> bool:
        for row in range(self.n):
            if (column := self.column_in(image, row)) != self.column[row]:
                earlier = column < self.column[row]
                return earlier and all(self.column_in(image, r) == c for r, c in self.placed)
        return False

    def column_in(self, image: int, row: int) -> int:
        """The bits of `image` say whether to flip the rows, flip the columns, and transpose."""
        column = (self.row if image & 4 else self.column)[self.n - 1 - row if image & 1 else row]
        return self.n - 1 - column if image & 2 else column

    def for_verb(self, verb: str) -> Problem:
        return self
