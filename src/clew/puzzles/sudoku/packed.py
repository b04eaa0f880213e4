"""The same cover in one long int, so that the interpreter looks at all the items at once.

Each item has a field with a bit for each of its options, and a guard bit above those. Subtracting
1 from every field borrows the guards of just the empty ones.
"""

from functools import cache

from clew.models.formulation import Formulation
from clew.problem import Shared
from clew.puzzles.sudoku.grid import Sudoku, items_of

Position = tuple[int, int]  # the options that are still possible, and the guards of the open items


class Fields(Shared):
    def __init__(self, size: int) -> None:
        items, width = items_of(size), size + 1
        self.options: list[list[int]] = [[] for _ in range(4 * size * size)]  # of each item
        marks = [0] * len(items)
        for option, own in enumerate(items):
            for item in own:
                marks[option] |= 1 << item * width + len(self.options[item])
                self.options[item].append(option)
        self.ones = sum(1 << item * width for item in range(len(self.options)))
        self.guards = self.ones << size
        self.everything = self.guards - self.ones
        rivals = [{other for item in own for other in self.options[item]} for own in items]
        self.spares = [self.everything - sum(marks[other] for other in own) for own in rivals]
        self.leaves = [self.guards - sum(1 << i * width + size for i in own) for own in items]
        self.size = size


fields_of = cache(Fields)


class Packed(Formulation):
    compiles = False

    def __init__(self, puzzle: Sudoku) -> None:
        super().__init__(puzzle)
        self.fields = fields_of(puzzle.size)
        self.root = self.fields.everything, self.fields.guards
        for option in puzzle.given:
            self.root = self.extend(self.root, option)

    def start(self) -> Position:
        return self.root

    def choices(self, position: Position) -> list[int]:
        fields, (live, open) = self.fields, position
        rest, less = live, (live | open) - (ones := open >> fields.size)
        if less & open != open:
            return []
        while (more := less & open) == open:  # take one option from each item, until one runs out
            rest &= less
            less = (rest | open) - ones
        item, _ = divmod((more ^ open).bit_length() - 1, fields.size + 1)
        mask = live >> item * (fields.size + 1) & (1 << fields.size) - 1
        if not mask & mask - 1:
            return [fields.options[item][mask.bit_length() - 1]]
        return [option for at, option in enumerate(fields.options[item]) if mask >> at & 1]

    def extend(self, position: Position, option: int) -> Position:
        return position[0] & self.fields.spares[option], position[1] & self.fields.leaves[option]

    def is_solution(self, position: Position) -> bool:
        return not position[1]
