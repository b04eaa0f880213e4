"""N-queens a row at a time, with the attacked squares of the next row kept as bit masks."""

from collections.abc import Iterator

from clew import Grid, Problem, bits
from clew.problem import Path, choice_by_choice
from clew.puzzles.queens.board import Squares, draw_search

# The row, and its squares that are attacked along columns and along each slope of diagonal.
Attacks = tuple[int, int, int, int]


class Bitmasks(Problem):
    """Offers only free squares. A choice is a square of the row, as the bit `1 << column`."""

    def __init__(self, n: int, placed: Squares) -> None:
        self.n, self.placed = n, placed
        self.full = (1 << n) - 1
        self.open = open_squares(n, placed)

    def start(self) -> Attacks:
        return 0, 0, 0, 0

    def choices(self, state: Attacks) -> Iterator[int]:
        row, columns, left, right = state
        return bits(~(columns | left | right) & (self.open[row] if self.placed else self.full))

    def extend(self, state: Attacks, bit: int) -> Attacks:
        row, columns, left, right = state
        return row + 1, columns | bit, (left | bit) << 1 & self.full, (right | bit) >> 1

    def is_solution(self, state: Attacks) -> bool:
        return state[0] == self.n

    @choice_by_choice
    def solution(self, bit: int) -> int:
        return bit.bit_length() - 1  # the column

    def picture(self, path: Path) -> Grid:
        return draw_search(self.n, self.placed, [*enumerate(self.solution(path))])


def open_squares(n: int, placed: Squares) -> tuple[int, ...]:
    """For each row, the mask of the squares that the placed queens leave."""
    own = {row: 1 << column for row, column in placed}
    columns = sum(own.values())
    falling = sum(bit << n - row for row, bit in own.items())
    rising = sum(bit << row for row, bit in own.items())
    full = (1 << n) - 1
    return tuple(own.get(r) or full & ~(columns | falling >> n - r | rising >> r) for r in range(n))
