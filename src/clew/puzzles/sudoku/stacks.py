"""Sampling a 9x9 sudoku that has too many solutions to count.

A band is three boxes in a row, and a stack is three in a column. A box's layout says which of its
columns each digit is in. Once every box has one, the bands no longer affect each other. So a trial
draws the layouts of each stack, and for each band a rank below the most fillings that it could
have. It succeeds if each band has a filling of that rank. Every solution comes from exactly one
such trial, so all are equally likely.
"""

from functools import cache
from itertools import combinations, permutations
from math import prod
from random import Random
from typing import Any

from clew import Problem, Trusted
from clew.engine.diving import Dive
from clew.models.formulation import Formulation, table
from clew.problem import Path
from clew.puzzles.sudoku.packed import Packed
from clew.puzzles.trials import Trials
from clew.scene import Scene

LAYOUT = (1 << 27) - 1  # A layout has three bits for each digit, of which its column's is set.
MOST_STACKS = 1680 * 56
MOST_FILLINGS = 1728  # of a band with given layouts, which tests/puzzles/test_sudoku.py proves
SHIFTS = [(9 * a, 9 * b + 3, 9 * c + 6) for a, b, c in permutations(range(3))]  # to a digit's rows
HALF = 1 << 32
PROBES = 100
TRIALS_PER_SOLUTION = 10  # that take as long as counting it
CHEAP_TO_COUNT = 100_000  # solutions


@cache
def layouts() -> list[int]:
    return [
        sum(
            (1 if digit in left else 2 if digit in middle else 4) << 3 * digit for digit in range(9)
        )
        for left in combinations(range(9), 3)
        for middle in combinations(sorted({*range(9)} - {*left}), 3)
    ]


@cache
def stacks(top: int, middle: int, bottom: int) -> list[int]:
    """The layouts of a stack that have these bits. Those of its upper two boxes decide it."""
    uppers = [one for one in layouts() if one & top == top and not one & (middle | bottom)]
    lowers = [one for one in layouts() if one & middle == middle and not one & (top | bottom)]
    return [upper | lower << 27 for upper in uppers for lower in lowers if not upper & lower]


def layout_of(stack: int, band: int) -> int:
    return (stack >> 27 * band if band < 2 else ~(stack | stack >> 27)) & LAYOUT


def fullest_first(masks: list[int]) -> list[int]:
    return sorted(range(len(masks)), key=lambda at: -masks[at].bit_count())


def most_fillings(taken: int) -> int:
    """Of the six orders of a filling's rows, givens in one row allow two, and in more rows one."""
    rows = sum(bool(taken >> at & 0o777) for at in (0, 9, 18))
    return MOST_FILLINGS // (1, 3, 6, 6)[rows]


class Stacks(Trials, Formulation, Trusted):
    """A step puts a digit in a band. A trial notes each step's number and cells."""

    def __init__(self, puzzle: Problem, given: list[int], seed: Any) -> None:
        Trials.__init__(self, seed)
        Formulation.__init__(self, puzzle)
        boxes, cells = [0] * 9, [[0] * 9 for _ in range(3)]
        for option in given:
            (band, at), digit = divmod(option // 9, 27), option % 9
            boxes[at % 9 // 3 * 3 + band] |= 1 << 3 * digit + at % 3
            cells[band][digit] |= 1 << at
        found = [stacks(*boxes[at : at + 3]) for at in (0, 3, 6)]
        self.left, self.center, self.right = (table(own, MOST_STACKS, 1 << 54) for own in found)
        # What has the most givens comes first, where it ends a trial soonest.
        bands = fullest_first([*map(sum, cells)])
        steps = [(band, digit) for band in bands for digit in fullest_first(cells[band])]
        self.bands, self.digits = table(bands), table(digit for _, digit in steps)
        self.given = table(cells[band][digit] for band, digit in steps)
        self.taken = table(map(sum, cells))
        self.sizes = table([*map(len, found), *map(most_fillings, self.taken[:3])])

    def succeeds(self, counter: int, notes: list[int] | None) -> bool:
        left = self.left[self.draw(counter, 0)]
        center = self.center[self.draw(counter, 1)]
        right = self.right[self.draw(counter, 2)]
        for turn in range(3):
            band = self.bands[turn]
            boxes = layout_of(left, band), layout_of(center, band), layout_of(right, band)
            rank, first, end = self.draw(counter, 3 + band), 0, 6
            if not self.taken[band]:  # Each order of the first digit's rows has as many fillings.
                rank, first, end = rank // 6, rank % 6, rank % 6 + 1
            if self.fill(9 * turn, boxes, self.taken[band], first, end, rank, notes) >= 0:
                return False
        return True

    def draw(self, counter: int, at: int) -> int:
        """A number below one of the sizes, with no bias."""
        size = self.sizes[at]
        while (word := self.random_word(counter + at) % HALF) >= HALF - HALF % size:
            counter += 6
        return word % size

    def fill(
        self,
        step: int,
        boxes: tuple[int, int, int],
        taken: int,
        first: int,
        end: int,
        rank: int,
        notes: list[int] | None,
    ) -> int:
        """Finish a band, with this step's rows in an order from `first` to `end`. Return the rank
        less the number of ways, or -1 on reaching the way of that rank."""
        at, given = 3 * self.digits[step], self.given[step]
        a, b, c = boxes[0] >> at & 7, boxes[1] >> at & 7, boxes[2] >> at & 7
        for order in range(first, end):
            x, y, z = SHIFTS[order]
            if (cells := a << x | b << y | c << z) & taken != given:
                continue
            if step % 9 == 8:
                rank -= 1
            else:
                rank = self.fill(step + 1, boxes, taken | cells, 0, 6, rank, notes)
            if rank < 0:
                if notes is not None:
                    notes.append(step << 27 | cells ^ given)
                break
        return rank

    def options(self, path: Path) -> Path:
        """The options of the exact cover that fill the blanks."""
        steps = [divmod(note, 1 << 27) for note in self.notes_of(path)]
        return tuple(
            (27 * self.bands[step // 9] + at) * 9 + self.digits[step]
            for step, cells in steps
            for at in range(27)
            if cells >> at & 1
        )

    def solution(self, path: Path) -> Any:
        return super().solution(self.options(path))

    def picture(self, path: Path) -> Scene | None:
        return super().picture(self.options(path))


def beats_counting(puzzle: Problem, given: list[int], draws: int) -> bool:
    """Whether the draws look like less work than a count, by Knuth's estimate of the solutions."""
    packed, generator, solutions = Packed(puzzle, 9, given), Random(0), 0
    start = packed.start()
    for _ in range(PROBES):
        with Dive(packed, start) as dive:
            dive.go_down(generator)
            solutions += dive.solved * dive.paths // PROBES
    if solutions < CHEAP_TO_COUNT:
        return False
    trials = draws * prod(Stacks(puzzle, given, 0).sizes[:6]) // solutions
    return trials < TRIALS_PER_SOLUTION * solutions
