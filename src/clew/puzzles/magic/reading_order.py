"""Magic squares a cell at a time in reading order, with pruning and without."""

from clew.puzzles.magic import plain
from clew.puzzles.magic.plain import Numbers
from clew.puzzles.magic.sheet import Sheet


class InReadingOrder(Sheet, plain.MagicSquare):
    """The textbook's search, with the options and the picture."""

    def choices(self, numbers: Numbers) -> list[int]:
        if len(numbers) < self.size and self.preset[len(numbers)]:
            return [self.preset[len(numbers)]]
        return [number for number in super().choices(numbers) if number not in self.preset]

    def is_promising(self, numbers: Numbers) -> bool:
        return super().is_promising(numbers) and all(
            numbers[a] < numbers[b] for a, b in self.ordered if b < len(numbers)
        )


class EveryArrangement(InReadingOrder):
    """Brute force: fill the whole square, and only then add up."""

    def allows(self, numbers: Numbers, number: int) -> bool:
        return True

    def is_solution(self, numbers: Numbers) -> bool:
        return len(numbers) == self.size and self.is_promising(numbers)

    def tree_widths(self) -> list[int]:
        return [1 if given else self.preset[at:].count(0) for at, given in enumerate(self.preset)]
