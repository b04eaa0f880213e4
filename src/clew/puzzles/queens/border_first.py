"""Counting queens with the board's eight symmetries.

Each edge of the board holds one queen. A symmetry maps the solutions with one such border onto
those with another, so only one border of each family is searched, weighted by the family's size.
"""

from collections.abc import Iterable, Iterator

from clew import Problem, bits
from clew.models.symmetries import turns
from clew.puzzles.queens.board import attacks
from clew.scene import Cell

Border = tuple[int, int, int, int]  # how far along each edge its queen is, clockwise from the top
Words = tuple[int, int, int, int]


class BorderFirst(Problem):
    """Four choices fill the edges, and the rest fill the inner board a row at a time.

    At first a state is `(-edges to go, top, right, bottom)`. Then it is `(rows, columns, left,
    right)`: `rows` has a bit for each row still to fill, the current one lowest, and an end mark;
    `left` and `right` hold every diagonal, and slide past the current row as the search goes down.
    """

    def __init__(self, n: int) -> None:
        self.last = n - 1
        self.inner = n - 2
        self.full = (1 << self.inner) - 1
        self.diagonals = (1 << 2 * self.inner - 1) - 1

    def start(self) -> Words:
        return -4, 0, 0, 0

    def choices(self, state: Words) -> Iterable[int]:
        rows, columns, left, right = state
        if rows < 0:
            return self.edge_squares(state)
        return bits(~(columns | left >> self.inner - 1 | right) & self.full)

    def weight(self, state: Words, choice: int) -> int:
        return self.family_size((state[1], state[2], state[3], choice)) if state[0] == -1 else 1

    def extend(self, state: Words, choice: int) -> Words:
        rows, columns, left, right = state
        if rows < 0:
            if rows == -1:
                return self.inside((columns, left, right, choice))
            return rows + 1, left, right, choice
        return self.next_row(
            rows >> 1, columns | choice, left | choice << self.inner - 1, right | choice, 1
        )

    def is_solution(self, state: Words) -> bool:
        return state[0] == 1

    def next_row(self, rows: int, columns: int, left: int, right: int, moved: int) -> Words:
        """Slide the diagonals down by `moved` rows, and on to a row with no queen."""
        skipped = 0 if rows & 1 else 1 if rows & 2 else 2  # rows that a side edge's queen fills
        moved += skipped
        return rows >> skipped, columns, left << moved & self.diagonals, right >> moved

    def edge_squares(self, state: Words) -> Iterator[int]:
        """The top queen is the nearest of all to a corner."""
        to_go = -state[0]
        top = state[3] if to_go == 3 else state[2] if to_go == 2 else state[1]
        for at in range(self.last // 2 + 1) if to_go == 4 else range(top, self.last - top + 1):
            border = state[1], state[2], state[3], at
            if to_go > 1 or (self.is_peaceful(border) and self.family_size(border)):
                yield at

    def squares(self, border: Border) -> tuple[Cell, ...]:
        top, right, bottom, left = border
        return (0, top), (right, self.last), (self.last, self.last - bottom), (self.last - left, 0)

    def is_peaceful(self, border: Border) -> bool:
        """A queen in a corner stands on two edges; any other two must not attack."""
        return all(
            one == other or not attacks(one, other)
            for at, one in enumerate(self.squares(border))
            for later, other in enumerate(self.squares(border))
            if later > at
        )

    def family_size(self, border: Border) -> int:
        """How many borders the symmetries make of this one, or 0 if it is not the least."""
        top, right, bottom, left = border
        mirrored = self.last - top, self.last - left, self.last - bottom, self.last - right
        turned = turns(border)
        if any(image < border for image in turned[1:] + turns(mirrored)):
            return 0
        return 8 if turned[2] != border else 4 if turned[1] != border else 2

    def inside(self, border: Border) -> Words:
        """The state at the first row of the inner board."""
        rows, columns, left, right = (2 << self.inner) - 1, 0, 0, 0
        for row, column in self.squares(border):
            rows &= ~(1 << row >> 1 & self.full)
            columns |= 1 << column >> 1 & self.full
            left |= self.diagonal(column - row + self.inner - 1)
            right |= self.diagonal(column + row - 2)
        return self.next_row(rows, columns, left, right, 0)

    def diagonal(self, number: int) -> int:
        return 1 << number if 0 <= number < 2 * self.inner - 1 else 0
