"""Large magic squares: a greedy choice of numbers that keeps lines balanced, with restarts."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from clew import Incomplete, Trusted, bits, solve
from clew.models.restarts import Restartable, Restarts
from clew.problem import Path
from clew.puzzles.magic.line_by_line import LineByLine, Progress
from clew.puzzles.magic.sheet import Square
from clew.scene import Cell

ENDGAME = 15  # the blanks that the first attempts search in full
PATIENCE = 60  # attempts, before the endgame grows by a blank
GUIDE_NODES = 5_000_000


def balanced(n: int, *, given: Mapping[Cell, int], distinct: bool) -> Restarts:
    square = Balanced(n, given=given, distinct=distinct)
    return Restarts(square, 1 + PATIENCE * max(square.blanks - ENDGAME - 4, 0))


class Balanced(LineByLine, Restartable, Trusted):
    """Guesses the numbers that keep each line's average near the middle, and spends the extreme
    ones early. Those left for the end are then close together, with many ways to fit."""

    def __init__(self, n: int, *, given: Mapping[Cell, int], distinct: bool) -> None:
        super().__init__(n, given=given, distinct=distinct)
        self.keep_in_order([])  # `solution` turns the square instead
        self.blanks = len(self.order)

    def guesses(self, state: Progress, attempt: int) -> Iterable[int]:
        step, fitting = state[0], self.fitting(state)
        if fitting and self.blanks - step > ENDGAME + attempt // PATIENCE:
            return [min(bits(fitting), key=lambda bit: self.score(attempt, step, bit))]
        return bits(fitting)

    def score(self, attempt: int, step: int, bit: int) -> int:
        """The strain of a number and of one that it forces, with noise to vary the attempts."""
        number = bit.bit_length() - 1
        noise = (attempt * 7919 + step * 104729 + number * 613) ** 2 % 1009
        score = self.strain(attempt, step, number) + noise * self.size**2 // 2000
        for line, blanks in self.crossings[step]:
            if blanks == 1 and (line, 0) in self.crossings[step + 1]:
                score += self.strain(attempt, step + 1, self.needs[line] - number)
        return score

    def strain(self, attempt: int, step: int, number: int) -> int:
        """How far a number pulls its lines from the middle, less a bonus for being extreme."""
        ends = self.size + 1  # twice the middle number
        strain = -(5 + attempt % 4) * (2 * number - ends) ** 2
        for line, blanks in self.crossings[step]:
            if blanks > 1:
                strain += 16 * (2 * (self.needs[line] - number) - blanks * ends) ** 2 // blanks
        return strain

    def solution(self, path: Path) -> Square:
        return self.least_image(super().solution(path))


class Guided(LineByLine, Trusted):
    """Lists all squares, starting from one that is known. In plain order, a large square would
    begin with the small numbers, and it could take years to back up to them.

    The choice 1, which stands for no number, is the known square's number.
    """

    def __init__(self, n: int, *, given: Mapping[Cell, int], distinct: bool) -> None:
        super().__init__(n, given=given, distinct=distinct)
        known: Square | None = None
        with suppress(Incomplete):
            attempts = balanced(n, given=given, distinct=distinct)
            known = solve(attempts, max_nodes=GUIDE_NODES, workers=1)
        self.guide = [1 << known[at // n][at % n] if known else 0 for at in self.order]

    def choices(self, state: Progress) -> Iterable[int]:
        fitting = self.fitting(state)
        guide = fitting and fitting & self.guide[state[0]]
        return bits(fitting ^ guide | 1 if guide else fitting)

    def extend(self, state: Progress, bit: int) -> Progress:
        return super().extend(state, self.guide[state[0]] if bit == 1 else bit)

    def written(self, path: Path) -> dict[int, int]:
        pairs = zip(path, self.guide, strict=False)
        return super().written(tuple([guide if bit == 1 else bit for bit, guide in pairs]))
