"""The same cover in one long int, so that the interpreter looks at all the items at once.

Each item has a field with a bit for each of its options, and a guard bit above those. Subtracting
1 from every field borrows the guards of just the empty ones.
"""

from functools import cache, lru_cache
from typing import Any

from clew import Problem, Trusted, bits
from clew.models.formulation import Formulation
from clew.problem import Path, Shared
from clew.puzzles.sudoku.items import items_of
from clew.scene import Scene

# The options that are still possible, the guards of the open items, and the options placed.
Position = tuple[int, int, Path]


class Fields(Shared):
    """Where the bits of each option and item are, for grids of one size."""

    def __init__(self, size: int) -> None:
        items, width, count = items_of(size), size + 1, 4 * size * size
        self.size, self.one = size, (1 << size) - 1
        self.options = [0] * (count * width)  # of each bit
        members: list[list[int]] = [[] for _ in range(count)]
        marks = [0] * len(items)
        for option, own in enumerate(items):
            for item in own:
                self.options[place := item * width + len(members[item])] = option
                marks[option] |= 1 << place
                members[item].append(option)
        self.guards = sum(1 << item * width + size for item in range(count))
        self.everything = self.guards - (self.guards >> size)
        rivals = [{other for item in own for other in members[item]} for own in items]
        # What each option spares of the others, and leaves open of the items.
        self.spares = [self.everything - sum(marks[other] for other in own) for own in rivals]
        self.leaves = [self.guards - sum(1 << i * width + size for i in own) for own in items]


fields_of = cache(Fields)


class Packed(Formulation, Trusted, Shared):
    """A choice is a guess. Each is followed by all the naked and hidden singles."""

    runs = "interpreted"

    def __init__(self, puzzle: Problem, size: int, given: list[int]) -> None:
        super().__init__(puzzle)
        self.fields, self.given = fields_of(size), given

    def start(self) -> Position:
        live, open = self.fields.everything, self.fields.guards
        for option in self.given:
            live, open = live & self.fields.spares[option], open & self.fields.leaves[option]
        return self.settle(live, open, ())

    def choices(self, position: Position) -> list[int]:
        fields, (live, open, _) = self.fields, position
        if not live:
            return []
        rest, ones = live, open >> fields.size
        while (less := (rest | open) - ones) & open == open:  # until an item runs out of options
            rest &= less
        tightest = open ^ less & open
        first = (tightest & -tightest).bit_length() - 1 - fields.size
        return [
            fields.options[first + bit.bit_length() - 1] for bit in bits(live >> first & fields.one)
        ]

    def extend(self, position: Position, option: int) -> Position:
        live, open, placed = position
        fields = self.fields
        return self.settle(
            live & fields.spares[option], open & fields.leaves[option], (*placed, option)
        )

    def settle(self, live: int, open: int, earlier: Path) -> Position:
        """Place singles until there are none. A contradiction leaves no option live."""
        fields, placed = self.fields, [*earlier]
        size, options, spares, leaves = fields.size, fields.options, fields.spares, fields.leaves
        while (less := (live | open) - (ones := open >> size)) & open == open:
            lonely = open ^ ((live & less | open) - ones) & open
            if not lonely:
                return live, open, tuple(placed)
            singles = live & lonely - (lonely >> size)
            while singles:
                placed.append(option := options[singles.bit_length() - 1])
                live, singles = live & spares[option], singles & spares[option]
                open &= leaves[option]
        return 0, fields.guards, tuple(placed)

    def is_solution(self, position: Position) -> bool:
        return not position[1]

    @lru_cache(128)  # noqa: B019 (small; one solution's path is mostly that of the last)
    def reached(self, path: Path) -> Position:
        """The position after these guesses."""
        return self.extend(self.reached(path[:-1]), path[-1]) if path else self.start()

    def solution(self, path: Path) -> Any:
        return super().solution(self.reached(path)[2])

    def picture(self, path: Path) -> Scene | None:
        return super().picture(self.reached(path)[2])
