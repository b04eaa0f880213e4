"""N-queens from brute force to pruning. Each rung builds one more rule into its choices."""

from collections.abc import Iterable
from itertools import combinations
from typing import Self

from clew import Grid, InputError, Problem
from clew.problem import Path
from clew.puzzles.queens.board import Squares, attacks, draw_search, is_wanted
from clew.scene import Cell

MOST_COMPARED = 100


class AnySquare(Problem):
    """Put each queen on any square, and look at the board only when all are down."""

    def __init__(self, n: int, placed: Squares, distinct: bool) -> None:
        self.n, self.placed, self.distinct = n, placed, distinct

    def if_small(self) -> Self:
        """Refuse a board on which even a few probes of brute force would take too long."""
        if self.n > MOST_COMPARED:
            raise InputError(f"the ladder takes up to {MOST_COMPARED} queens, not {self.n}")
        return self

    def start(self) -> Squares:
        return ()

    def choices(self, state: Squares) -> Iterable[Cell]:
        return self.squares(state) if len(state) < self.n else ()

    def squares(self, state: Squares) -> list[Cell]:
        return [(row, column) for row in range(self.n) for column in range(self.n)]

    def extend(self, state: Squares, square: Cell) -> Squares:
        return (*state, square)

    def is_solution(self, state: Squares) -> bool:
        return (
            len(state) == self.n
            and not any(attacks(one, other) for one, other in combinations(state, 2))
            and state == tuple(sorted(state))  # or each board would count once for each order
            and is_wanted(state, self.placed, self.distinct)
        )

    def solution(self, path: Path) -> tuple[int, ...]:
        return tuple(column for _, column in path)

    def tree_widths(self) -> list[int] | None:
        return [self.n**2] * self.n

    def picture(self, path: Path) -> Grid:
        return draw_search(self.n, self.placed, path)

    def label(self, path: Path) -> str:
        return "{},{}".format(*path[-1])


class DistinctSquares(AnySquare):
    """No two queens share a square."""

    def squares(self, state: Squares) -> list[Cell]:
        return [square for square in super().squares(state) if square not in state]

    def tree_widths(self) -> list[int] | None:
        return [self.n**2 - queens for queens in range(self.n)]


class OnePerRow(AnySquare):
    """No two queens share a row."""

    def squares(self, state: Squares) -> list[Cell]:
        return [(len(state), column) for column in range(self.n)]

    def tree_widths(self) -> list[int] | None:
        return [self.n] * self.n


class Permutations(OnePerRow):
    """No two queens share a row or a column."""

    def squares(self, state: Squares) -> list[Cell]:
        taken = self.solution(state)
        return [square for square in super().squares(state) if square[1] not in taken]

    def tree_widths(self) -> list[int] | None:
        return [*range(self.n, 0, -1)]


class Pruned(OnePerRow):
    """Backtracking: look at the board after every queen."""

    def allows(self, state: Squares, square: Cell) -> bool:
        others = (*state, *(queen for queen in self.placed if queen != square))
        return not any(attacks(square, queen) for queen in others)

    def is_solution(self, state: Squares) -> bool:
        return len(state) == self.n and is_wanted(state, self.placed, self.distinct)

    def tree_widths(self) -> list[int] | None:
        return None
