"""Searches that visit one square for all that its symmetries make of it."""

from collections.abc import Iterable, Mapping

from clew import Trusted, bits
from clew.problem import Path
from clew.puzzles.magic.geometry import ordered_pairs, symmetries
from clew.puzzles.magic.line_by_line import LineByLine, Progress
from clew.puzzles.magic.sheet import Square
from clew.scene import Cell

MAX_EXCHANGED = 7  # above this order there are too many symmetries to list


class OneOfEachFamily(LineByLine):
    """Searches the least square of each family. `members` has the symmetries that make the rest."""

    def __init__(self, n: int, *, given: Mapping[Cell, int], distinct: bool) -> None:
        super().__init__(n, given=given, distinct=distinct)
        images = symmetries(self.preset, self.n, exchanges=self.n <= MAX_EXCHANGED)
        self.keep_in_order(ordered_pairs(images, self.order))
        if distinct:  # one of each set that differ by a rotation or reflection
            images = sorted(
                {min(tuple(image[at] for at in turn) for turn in self.images) for image in images}
            )
        self.members, self.family = images, len(images)


class Weighted(OneOfEachFamily, Trusted):
    """For counting."""

    def weight(self, state: Progress, bit: int) -> int:
        return self.family if state[0] == 0 else 1


class AnyMember(OneOfEachFamily, Trusted):
    """For sampling, which takes no weights: one more choice picks a member of the family."""

    def choices(self, state: Progress) -> Iterable[int]:
        if state[0] == len(self.order):
            return range(self.family if self.possible else 0)
        return bits(self.fitting(state))

    def extend(self, state: Progress, choice: int) -> Progress:
        return super().extend(state, choice) if state[1] else (state[0] + 1, 0, 0)

    def retract(self, state: Progress, choice: int) -> None:
        if state[1]:
            super().retract(state, choice)

    def is_solution(self, state: Progress) -> bool:
        return state[0] > len(self.order)

    def solution(self, path: Path) -> Square:
        numbers = sum(super().solution(path), ())
        return self.least_image(self.in_rows(numbers[at] for at in self.members[path[-1]]))
