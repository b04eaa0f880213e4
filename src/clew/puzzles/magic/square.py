"""Magic squares, a cell at a time in reading order."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from clew.formats.files import File
from clew.problem import Problem
from clew.puzzles.magic.reading import read_square
from clew.puzzles.magic.sheet import Numbers, Sheet
from clew.results import InputError


class MagicSquare(Sheet):
    """Write 1 to n * n in a square so that each row, column and diagonal has the same sum.

    A solution is a tuple of rows. `given` holds the numbers that are there already, by (row,
    column). With `distinct`, rotations and reflections count as one.

    >>> import clew
    >>> clew.count(MagicSquare(3)), clew.count(MagicSquare(3, distinct=True))
    (8, 1)
    >>> clew.solve(MagicSquare(3, given={(0, 0): 8, (0, 1): 1}))
    ((8, 1, 6), (3, 5, 7), (4, 9, 2))
    """

    def start(self) -> Numbers:
        return ()

    def choices(self, numbers: Numbers) -> Iterable[int]:
        if len(numbers) == self.size:
            return []
        if self.preset[len(numbers)]:
            return [self.preset[len(numbers)]]
        return [x for x in range(1, self.size + 1) if x not in numbers and x not in self.preset]

    def allows(self, numbers: Numbers, number: int) -> bool:
        return self.is_promising((*numbers, number))

    def extend(self, numbers: Numbers, number: int) -> Numbers:
        return (*numbers, number)

    def is_solution(self, numbers: Numbers) -> bool:
        return len(numbers) == self.size

    def is_promising(self, numbers: Numbers) -> bool:
        """Whether each full line has the total, and each other line has room left."""
        filled = len(numbers)
        for line in self.lines:
            so_far = sum(numbers[at] for at in line if at < filled)
            if so_far != self.total if line[-1] < filled else so_far >= self.total:
                return False
        return all(numbers[a] < numbers[b] for a, b in self.ordered if b < filled)

    def for_verb(self, verb: str) -> Problem:
        from clew.puzzles.magic import balanced, families, five, lines

        if type(self) is not MagicSquare or self.n <= 3:
            return self
        if verb == "count" and self.n == 5 and not self.given:
            return five.OrderFive(self.distinct)
        if verb == "sample" and len(self.given) < (least := (self.n - 4) ** 2):
            raise InputError(
                f"sample would have to visit every square of order {self.n}, and they are too "
                f"many: give at least {least} of the numbers with --place, or use solve"
            )
        faster: dict[str, Callable[..., Problem]] = {
            "count": families.Weighted,
            "sample": families.AnyMember,
            "solve": balanced.balanced if self.n > 4 else lines.LineByLine,
            "solutions": balanced.Guided if self.n > 5 else lines.LineByLine,
        }
        return faster.get(verb, lines.LineByLine)(self.n, given=self.given, distinct=self.distinct)

    def ladder(self) -> dict[str, Problem]:
        from clew.puzzles.magic import families, lines

        rungs: dict[str, Callable[..., Problem]] = {
            "every arrangement": EveryArrangement,
            "pruned by sums": InReadingOrder,
            "line by line": lines.LineByLine,
            "with symmetry": families.Weighted,
        }
        return {k: v(self.n, given=self.given, distinct=self.distinct) for k, v in rungs.items()}

    @classmethod
    def read(cls, file: File, *, distinct: bool = False) -> MagicSquare:
        """The partly filled square in a file, a row to a line."""
        n, given = read_square(file)
        return cls(n, given=given, distinct=distinct)


class InReadingOrder(MagicSquare):
    """The plain search, whatever the verb."""


class EveryArrangement(MagicSquare):
    """Brute force: fill the whole square, and only then add up."""

    def allows(self, numbers: Numbers, number: int) -> bool:
        return True

    def is_solution(self, numbers: Numbers) -> bool:
        return len(numbers) == self.size and self.is_promising(numbers)

    def tree_widths(self) -> list[int]:
        return [1 if given else self.preset[at:].count(0) for at, given in enumerate(self.preset)]
