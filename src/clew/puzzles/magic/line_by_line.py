"""Magic squares a line at a time, trying only numbers that let each line reach the total."""

from collections.abc import Iterable, Mapping

from clew import Trusted, bits
from clew.problem import Path
from clew.puzzles.magic.geometry import Cells
from clew.puzzles.magic.sheet import Sheet
from clew.scene import Cell

# The step, and the free numbers as two masks, with x at bits x and n * n + 1 - x.
Progress = tuple[int, int, int]
Crossings = tuple[tuple[int, int], ...]  # the lines through a cell, and each one's blanks after it


class LineByLine(Sheet, Trusted):
    """Always works on the line with the fewest blanks. A choice is a number, as a bit."""

    def __init__(
        self, n: int, *, given: Mapping[Cell, int] | None = None, distinct: bool = False
    ) -> None:
        super().__init__(n, given=given, distinct=distinct)
        self.order, self.crossings = plan(self.lines, self.preset)
        self.needs = [self.total - sum(self.preset[at] for at in line) for line in self.lines]
        self.numbers = [0] * len(self.order)  # by step
        self.possible = all(
            need == 0 or not all(self.preset[at] for at in line)
            for line, need in zip(self.lines, self.needs, strict=True)
        )
        self.keep_in_order(self.ordered)

    def keep_in_order(self, pairs: list[tuple[int, int]]) -> None:
        """Note for each step the earlier ones whose numbers it must be over, and under."""
        steps = [(self.order.index(low), self.order.index(high)) for low, high in pairs]
        self.over = [tuple(a for a, b in steps if a < b == at) for at in range(len(self.order))]
        self.under = [tuple(b for a, b in steps if b < a == at) for at in range(len(self.order))]

    def start(self) -> Progress:
        free = {*range(1, self.size + 1)} - {*self.preset} if self.possible else ()
        return 0, sum(1 << x for x in free), sum(1 << self.size + 1 - x for x in free)

    def choices(self, state: Progress) -> Iterable[int]:
        return bits(self.fitting(state))

    def fitting(self, state: Progress) -> int:
        """The mask of the numbers that let each line through the next cell reach the total."""
        step, free, mirror = state
        if not free:
            return 0
        mask, low, high = free, 1, self.size
        least, most = (free & -free).bit_length() - 1, free.bit_length() - 1
        for line, blanks in self.crossings[step]:
            need, spread = self.needs[line], blanks * (blanks - 1) // 2
            low = max(low, need - blanks * most + spread)
            high = min(high, need - blanks * least - spread)
            if low > high:
                return 0
            if blanks == 1:  # what the number leaves to the last cell must be free too
                shift = need - self.size - 1
                mask &= (
                    (mirror & up_to(self.size - shift)) << shift if shift > 0 else mirror >> -shift
                )
        for earlier in self.over[step]:
            low = max(low, self.numbers[earlier])
        for earlier in self.under[step]:
            high = min(high, self.numbers[earlier])
        return (mask & up_to(high)) >> low << low

    def extend(self, state: Progress, bit: int) -> Progress:
        step, free, mirror = state
        number = self.numbers[step] = bit.bit_length() - 1
        for line, _ in self.crossings[step]:
            self.needs[line] -= number
        return step + 1, free ^ bit, mirror ^ 1 << self.size + 1 - number

    def retract(self, state: Progress, bit: int) -> None:
        for line, _ in self.crossings[state[0]]:
            self.needs[line] += self.numbers[state[0]]
        self.numbers[state[0]] = 0

    def is_solution(self, state: Progress) -> bool:
        return state[0] == len(self.order) and self.possible

    def written(self, path: Path) -> dict[int, int]:
        return {at: bit.bit_length() - 1 for at, bit in zip(self.order, path, strict=False)}


def up_to(number: int) -> int:
    """The mask of 0 to a number."""
    return (2 << number) - 1


def plan(lines: list[Cells], preset: Cells) -> tuple[Cells, list[Crossings]]:
    """The order in which to fill the cells, which does not depend on what goes in them."""
    blanks = [[at for at in line if not preset[at]] for line in lines]
    through: dict[int, list[int]] = {}
    for line, cells in enumerate(blanks):
        for at in cells:
            through.setdefault(at, []).append(line)
    order, crossings = [], []
    while any(blanks):
        cells = min(filter(None, blanks), key=len)
        at = min(cells, key=lambda at: [*sorted(len(blanks[k]) for k in through[at]), len(lines)])
        for line in through[at]:
            blanks[line].remove(at)
        order.append(at)
        crossings.append(tuple((line, len(blanks[line])) for line in through[at]))
    return tuple(order), crossings
