"""The domains as bitsets, with a trail to undo their changes."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from clew.models.constraints.variables import Variables
from clew.models.formulation import table
from clew.problem import bits

WORD = 32  # literals
FULL = (1 << WORD) - 1


class Store:
    """`cells` has a flag for each variable, 1 until it is assigned; then the words of each domain;
    then `spare` numbers for the rules' own use. Every change to it goes on the trail."""

    def __init__(
        self, variables: Variables, domains: list[list[int]], spare: list[int], changes: int
    ) -> None:
        size, literals = len(domains), variables.literals
        starts = [own[::WORD] for own in literals]
        self.is_small = all(len(own) == 1 for own in starts)
        self.first_word = table(accumulate(map(len, starts), initial=size))
        self.first_literal = table([0] * size + [x for own in starts for x in own])  # of a word
        self.variable_of = table(variables.owners)  # a literal
        self.word_of = table(
            self.first_word[v] + at // WORD
            for v, own in enumerate(literals)
            for at in range(len(own))
        )
        self.bit_of = table(
            (1 << at % WORD for own in literals for at in range(len(own))), largest=FULL
        )
        owners = [v for v, own in enumerate(starts) for _ in own]
        self.owner = table([size] * size + owners + [size] * len(spare))  # of a cell, or nobody
        self.cells = table([1] * size + [0] * len(owners) + spare)
        for domain in domains:
            for literal in domain:
                self.cells[self.word_of[literal]] |= self.bit_of[literal]
        room = len(variables.values) + 4 * size + changes
        self.changed, self.before, self.height = table(room=room), table(room=room), [0]

    def put(self, cell: int, value: int) -> None:
        height, old = self.height[0], self.cells[cell]
        self.changed[height], self.before[height] = cell, old
        self.cells[cell], self.height[0] = value, height + (value != old)

    def narrow(self, word: int, mask: int) -> None:
        self.put(word, self.cells[word] & mask)

    def touch(self, variable: int) -> None:
        """Put a domain on the trail as if it had lost an end. This must never be undone."""
        self.changed[self.height[0]], self.before[self.height[0]] = self.first_word[variable], 0
        self.height[0] += 1

    def undo(self, height: int) -> None:
        for at in range(self.height[0] - 1, height - 1, -1):
            self.cells[self.changed[at]] = self.before[at]
        self.height[0] = height

    def words(self, variable: int) -> Iterable[int]:
        if self.is_small:  # which compiles to no loop at all
            return (self.first_word[variable],)
        return range(self.first_word[variable], self.first_word[variable + 1])

    def literals(self, variable: int) -> Iterator[int]:
        for word in self.words(variable):
            for bit in bits(self.cells[word]):
                yield self.first_literal[word] + bit.bit_length() - 1

    def has(self, literal: int) -> bool:
        return self.cells[self.word_of[literal]] & self.bit_of[literal] != 0

    def remove(self, literal: int) -> None:
        self.narrow(self.word_of[literal], FULL ^ self.bit_of[literal])

    def size(self, variable: int) -> int:
        size = 0
        for word in self.words(variable):
            size += self.cells[word].bit_count()
        return size

    def ends(self, variable: int) -> tuple[int, int]:
        """The first literal of a domain and the last, which comes before it if there is none."""
        first, last = -1, -2
        for word in self.words(variable):
            if mask := self.cells[word]:
                last = self.first_literal[word] + mask.bit_length() - 1
                if first < 0:
                    first = self.first_literal[word] + (mask & -mask).bit_length() - 1
        return first, last

    def moved_an_end(self, change: int) -> bool:
        """Whether a change on the trail may have taken a domain's first or last literal."""
        old, new = self.before[change], self.cells[self.changed[change]]
        return (old ^ new > new) | (old & -old & new == 0)

    def keep(self, variable: int, start: int, stop: int) -> None:
        """Narrow a domain to the literals from `start` up to `stop`."""
        for word in self.words(variable):
            base = self.first_literal[word]
            low, high = min(max(start - base, 0), WORD), min(max(stop - base, 0), WORD)
            self.narrow(word, (1 << high) - 1 >> low << low)
