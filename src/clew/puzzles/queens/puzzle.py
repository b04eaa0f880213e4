"""`Queens`: the puzzle with its options, and the table of ways to search it."""

from __future__ import annotations

from collections.abc import Iterable

from clew import Grid, InputError, Method, Portfolio, Preparation
from clew.problem import Path
from clew.puzzles.queens import brute_force, halves, plain, shuffles
from clew.puzzles.queens.bitmasks import Attacks, Bitmasks
from clew.puzzles.queens.board import attacks, check_placed, draw_search, is_wanted
from clew.puzzles.queens.border_first import BorderFirst
from clew.puzzles.queens.burnside import Burnside
from clew.puzzles.queens.distinct import DistinctQueens
from clew.puzzles.queens.tightest_first import tightest_first
from clew.scene import Cell
from clew.system import why_no_compiler

MAX_SIZE = 10_000
ROW_BY_ROW = 20  # up to this size, `solve` gives the first solution in the order of `solutions`
CHEAP_TO_COUNT = 13  # Each further queen triples how many draws cost as much as a count.


class Queens(Bitmasks, Portfolio):
    """Put n queens on an n by n board so that none attacks another.

    A solution gives the column of the queen in each row. `placed` holds the (row, column) of
    queens that are there already. With `distinct`, rotations and reflections count as one.

    >>> import clew
    >>> clew.count(Queens(8)), clew.count(Queens(8, distinct=True))
    (92, 12)
    >>> clew.solve(Queens(8, placed=[(0, 3)]))
    (3, 0, 4, 7, 1, 6, 2, 5)
    """

    checkpoint_version = 1

    def __init__(self, n: int, *, placed: Iterable[Cell] = (), distinct: bool = False) -> None:
        if not hasattr(n, "__index__") or not 0 <= n <= MAX_SIZE:
            raise InputError(f"the board's size must be from 0 to {MAX_SIZE}, not {n!r}")
        cells = sorted({(row, column) for row, column in placed})
        check_placed(int(n), cells)
        super().__init__(int(n), tuple((int(row), int(column)) for row, column in cells))
        self.distinct = distinct
        # So that `distinct` also holds for a subclass, which is searched by its own hooks.
        self._families = DistinctQueens(self.n, self.placed) if distinct else None

    def extend(self, state: Attacks, bit: int) -> Attacks:
        if self._families is None:
            return super().extend(state, bit)
        return self._families.extend(state, bit)

    def is_solution(self, state: Attacks) -> bool:
        return state[0] == self.n if self._families is None else self._families.is_solution(state)

    @property
    def title(self) -> str:
        return f"{self.n} queens"

    def methods(self) -> list[Method]:
        return METHODS


class Plain(plain.Queens):
    """The textbook's search, with the options and the picture."""

    def __init__(self, queens: Queens) -> None:
        super().__init__(queens.n)
        self.placed, self.distinct = queens.placed, queens.distinct

    def choices(self, columns: plain.Columns) -> range:
        return super().choices(columns) if len(columns) < self.n else range(0)

    def allows(self, columns: plain.Columns, column: int) -> bool:
        square = len(columns), column
        if any(queen != square and attacks(queen, square) for queen in self.placed):
            return False
        return super().allows(columns, column)

    def is_solution(self, columns: plain.Columns) -> bool:
        full = super().is_solution(columns)
        if full and (self.placed or self.distinct):
            return is_wanted(tuple(enumerate(columns)), self.placed, self.distinct)
        return full

    def picture(self, path: Path) -> Grid:
        return draw_search(self.n, self.placed, [*enumerate(path)])

    def label(self, path: Path) -> str:
        return f"{len(path) - 1},{path[-1]}"


def has_no_options(queens: Queens) -> bool:
    return not (queens.placed or queens.distinct)


def has_halves(queens: Queens) -> bool:
    return queens.n in halves.SIZES and not queens.placed and not why_no_compiler()


METHODS = [
    Method("plain", Plain, shown=lambda q, goal: True, compared=False),
    Method("any square", lambda q: brute_force.AnySquare(q.n, q.placed, q.distinct).if_small()),
    Method("distinct squares", lambda q: brute_force.DistinctSquares(q.n, q.placed, q.distinct)),
    Method("one per row", lambda q: brute_force.OnePerRow(q.n, q.placed, q.distinct)),
    Method("permutations", lambda q: brute_force.Permutations(q.n, q.placed, q.distinct)),
    Method("pruned", lambda q: brute_force.Pruned(q.n, q.placed, q.distinct)),
    Method(
        "bitmasks",
        lambda q: (DistinctQueens if q.distinct else Bitmasks)(q.n, q.placed),
        chosen=lambda q, verb: True,
    ),
    Method(  # The first solution of all is the first of its family, with no need to check.
        "first of all",
        lambda q: Bitmasks(q.n, q.placed),
        verbs={"solve"},
        fits=lambda q: q.distinct,
        chosen=lambda q, verb: True,
        compared=False,
    ),
    Method(
        "symmetry",
        lambda q: BorderFirst(q.n),
        verbs={"count"},
        fits=lambda q: q.n > 3 and has_no_options(q),
        chosen=lambda q, verb: True,
    ),
    Method(  # A special method: its work is done by a kernel of its own, and not by backtracking.
        "half boards",
        lambda q: halves.Halves(q.n),
        verbs={"count"},
        fits=lambda q: not q.distinct and has_halves(q),
        chosen=lambda q, verb: True,
        compared=False,
    ),
    Method(
        "Burnside",
        lambda q: Burnside(q.n),
        verbs={"count"},
        fits=lambda q: q.distinct and has_halves(q),
        chosen=lambda q, verb: True,
        compared=False,
    ),
    Method(
        "shuffles",
        lambda q: shuffles.Shuffles(q.n, Preparation.current().seed),
        verbs={"sample"},
        fits=lambda q: q.n in shuffles.SIZES and has_no_options(q),
        chosen=lambda q, verb: Preparation.current().draws < 3 ** (q.n - CHEAP_TO_COUNT),
        compared=False,
    ),
    Method(  # Its solution may be any member of a family.
        "tightest first",
        lambda q: tightest_first(q.n, q.placed),
        verbs={"solve"},
        fits=lambda q: q.n > ROW_BY_ROW or not q.distinct,
        chosen=lambda q, verb: q.n > ROW_BY_ROW,
        compared=False,
    ),
]
