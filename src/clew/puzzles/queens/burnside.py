"""Counting queens up to rotation and reflection, by Burnside's lemma.

The number of families is the mean, over the board's eight symmetries, of how many solutions each
leaves as they are. The identity leaves them all. A reflection leaves none, since a queen would
attack its image. The rotations leave so few that an exact cover soon counts them.
"""

from itertools import product

import clew
from clew import Trusted
from clew.models.symmetries import QUARTER_TURNS, symmetries_of
from clew.puzzles.queens.halves import Decided, Halves
from clew.scene import Cell

ROTATIONS = -1  # the first choice, whose weight is the rotations' share
ENDED = -2  # in place of the middle queen's column, after that choice


class Burnside(Halves, Trusted):
    """All the solutions by half boards, and those that each rotation leaves as they are."""

    weight_of_a_solution = 8

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.fixed = count_fixed(n, quarters=2) + 2 * count_fixed(n, quarters=1)

    def choices(self, state: Decided) -> range:
        return range(ROTATIONS if state[0] < 0 else 0, super().choices(state).stop)

    def allows(self, state: Decided, choice: int) -> bool:
        return choice == ROTATIONS or super().allows(state, choice)

    def extend(self, state: Decided, choice: int) -> Decided:
        if choice == ROTATIONS:
            return ENDED, 0, self.open_columns
        return super().extend(state, choice)

    def weight(self, state: Decided, choice: int) -> int:
        return self.fixed if choice == ROTATIONS else super().weight(state, choice)


def count_fixed(n: int, quarters: int) -> int:
    """How many solutions look the same after so many quarter turns.

    >>> count_fixed(4, quarters=1), count_fixed(8, quarters=2)
    (2, 4)
    """

    def lines(squares: frozenset[Cell]) -> list[tuple[str, int]]:
        return [x for r, c in squares for x in [("-", r), ("|", c), ("/", r + c), ("\\", r - c)]]

    board = [*product(range(n), range(n))]
    turns = symmetries_of(board, QUARTER_TURNS[::quarters])
    orbits = dict.fromkeys(frozenset(turn[square] for turn in turns) for square in board)
    options = map(lines, orbits)
    cover = clew.ExactCover(
        [option for option in options if len({*option}) == len(option)],
        primary=product("-|", range(n)),
        secondary=product("/\\", range(-n, 2 * n)),
    )
    return clew.count(cover, workers=1, progress=False)
