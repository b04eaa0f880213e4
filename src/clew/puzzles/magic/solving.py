"""Finding large magic squares."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from clew.problem import Path, Trusted, bits
from clew.puzzles.magic.lines import LineByLine, Progress
from clew.puzzles.magic.sheet import Square
from clew.results import Incomplete
from clew.scene import Cell, Grid
from clew.search.verbs import solve

ENDGAME = 15  # the blanks that the first attempts search in full
PATIENCE = 60  # attempts, before the endgame grows by a blank
GUIDE_NODES = 5_000_000
State = tuple[int, Progress]  # the attempt comes first


class Balanced(Trusted):
    """Tries first the numbers that keep each line's average near the middle, and spends the
    extreme ones early. Those left for the end are then close together, with many ways to fit.

    An unlucky early number would take ages to back up to. So the first choice picks an attempt,
    which backtracks only in the endgame; the last attempt searches everything.
    """

    def __init__(self, n: int, *, given: Mapping[Cell, int], distinct: bool) -> None:
        self.square = LineByLine(n, given=given, distinct=distinct)
        self.square.keep_in_order([])  # `solution` turns the square instead
        self.blanks = len(self.square.order)
        self.attempts = 1 + PATIENCE * max(self.blanks - ENDGAME - 4, 0)

    def start(self) -> State:
        return 0, self.square.start()

    def choices(self, state: State) -> Iterable[int]:
        attempt, progress = state
        if not attempt:
            return range(1, self.attempts + 1)
        step, fitting = progress[0], self.square.fitting(progress)
        if (
            fitting
            and attempt < self.attempts
            and self.blanks - step > ENDGAME + attempt // PATIENCE
        ):
            return [min(bits(fitting), key=lambda bit: self.score(attempt, step, bit))]
        return bits(fitting)

    def extend(self, state: State, choice: int) -> State:
        attempt, progress = state
        return (attempt, self.square.extend(progress, choice)) if attempt else (choice, progress)

    def retract(self, state: State, choice: int) -> None:
        if state[0]:
            self.square.retract(state[1], choice)

    def is_solution(self, state: State) -> bool:
        return self.square.is_solution(state[1])

    def score(self, attempt: int, step: int, bit: int) -> int:
        """The strain of a number and of one that it forces, with noise to vary the attempts."""
        square, number = self.square, bit.bit_length() - 1
        noise = (attempt * 7919 + step * 104729 + number * 613) ** 2 % 1009
        score = self.strain(attempt, step, number) + noise * square.size**2 // 2000
        for line, blanks in square.crossings[step]:
            if blanks == 1 and (line, 0) in square.crossings[step + 1]:
                score += self.strain(attempt, step + 1, square.needs[line] - number)
        return score

    def strain(self, attempt: int, step: int, number: int) -> int:
        ends = self.square.size + 1  # twice the middle number
        strain = -(5 + attempt % 4) * (2 * number - ends) ** 2
        for line, blanks in self.square.crossings[step]:
            if blanks > 1:
                strain += (
                    16 * (2 * (self.square.needs[line] - number) - blanks * ends) ** 2 // blanks
                )
        return strain

    def solution(self, path: Path) -> Square:
        return self.square.least_image(self.square.solution(path[1:]))

    def picture(self, path: Path) -> Grid:
        return self.square.draw(self.solution(path))


class Guided(LineByLine, Trusted):
    """Lists all squares, starting from one that is known. In plain order, a large square would
    begin with the small numbers, and it could take years to back up to them.

    The choice 1, which stands for no number, is the known square's number.
    """

    def __init__(self, n: int, *, given: Mapping[Cell, int], distinct: bool) -> None:
        super().__init__(n, given=given, distinct=distinct)
        known: Square | None = None
        with suppress(Incomplete):
            balanced = Balanced(n, given=given, distinct=distinct)
            known = solve(balanced, max_nodes=GUIDE_NODES, workers=1)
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
