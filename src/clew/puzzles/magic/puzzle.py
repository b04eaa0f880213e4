"""`MagicSquare`: the puzzle with its options, and the table of ways to search it."""

from __future__ import annotations

from collections.abc import Callable

from clew import InputError, Method, Portfolio, Problem
from clew.formats.files import File
from clew.formats.magic import read_square
from clew.puzzles.magic.balanced import Guided, balanced
from clew.puzzles.magic.families import AnyMember, Weighted
from clew.puzzles.magic.geometry import check_given
from clew.puzzles.magic.line_by_line import LineByLine
from clew.puzzles.magic.order_five import OrderFive
from clew.puzzles.magic.reading_order import EveryArrangement, InReadingOrder, WithSums


class MagicSquare(InReadingOrder, Portfolio):
    """Write 1 to n * n in a square so that each row, column and diagonal has the same sum.

    A solution is a tuple of rows. `given` holds the numbers that are there already, by (row,
    column). With `distinct`, rotations and reflections count as one.

    >>> import clew
    >>> clew.count(MagicSquare(3)), clew.count(MagicSquare(3, distinct=True))
    (8, 1)
    >>> clew.solve(MagicSquare(3, given={(0, 0): 8, (0, 1): 1}))
    ((8, 1, 6), (3, 5, 7), (4, 9, 2))
    """

    checkpoint_version = 1

    def methods(self) -> list[Method]:
        return METHODS

    @classmethod
    def read(cls, file: File, *, distinct: bool = False) -> MagicSquare:
        """The partly filled square in a file, a row to a line."""
        n, given = read_square(file, check_given)
        return cls(n, given=given, distinct=distinct)


def by(formulation: Callable[..., Problem]) -> Callable[[MagicSquare], Problem]:
    """Makes a formulation with a square's order and options."""
    return lambda square: formulation(square.n, given=square.given, distinct=square.distinct)


def any_member(square: MagicSquare) -> Problem:
    """Sampling counts first, so it refuses a square that could never be counted."""
    if len(square.given) < (least := max(square.n - 4, 0) ** 2):
        raise InputError(
            f"sample would have to visit every square of order {square.n}, and they are too "
            f"many: give at least {least} of the numbers with --place, or use solve"
        )
    return by(AnyMember)(square)


METHODS = [
    Method("plain", by(InReadingOrder), chosen=lambda s, verb: True, compared=False),
    Method("plain", by(WithSums), verbs=(), shown=lambda s, goal: True, compared=False),
    Method("every arrangement", by(EveryArrangement)),
    Method("pruned by sums", by(InReadingOrder)),  # the name of "plain" on the ladder
    Method("line by line", by(LineByLine), chosen=lambda s, verb: s.n > 3),
    Method("with symmetry", by(Weighted), verbs={"count"}, chosen=lambda s, verb: s.n > 3),
    Method(
        "order five",
        lambda s: OrderFive(s.distinct),
        verbs={"count"},
        fits=lambda s: s.n == 5 and not s.given,
        chosen=lambda s, verb: True,
        compared=False,
    ),
    Method(
        "any member", any_member, verbs={"sample"}, chosen=lambda s, verb: s.n > 3, compared=False
    ),
    Method(
        "balanced", by(balanced), verbs={"solve"}, chosen=lambda s, verb: s.n > 4, compared=False
    ),
    Method(
        "guided", by(Guided), verbs={"solutions"}, chosen=lambda s, verb: s.n > 5, compared=False
    ),
]
