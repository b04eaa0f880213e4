"""The domains as bitsets, with a trail to undo their changes."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

from clew.models.constraints.variables import Variables
from clew.models.formulation import table
from clew.problem import bits

WORD = 32  # literals
FULL = (1 << WORD) - 1


class Store:
    """The values that each variable may still take, as the search goes on.

    `cells` has a flag for each variable, 1 until it is assigned; then its window, the start and
    stop of the words that still count; then those words; then `spare` numbers for the rules' own
    use. Every change to it goes on the trail.
    """

    def __init__(
        self, variables: Variables, domains: list[list[int]], spare: list[int], changes: int
    ) -> None:
        size, literals = len(domains), variables.literals
        starts = [own[::WORD] for own in literals]
        self.is_small = all(len(own) == 1 for own in starts)  # so windows never change
        first_words = [*accumulate(map(len, starts), initial=3 * size)]
        self.first_word, self.window = table(first_words), table(range(size, 3 * size, 2))
        self.first_literal = table([0] * 3 * size + [x for own in starts for x in own])  # of a word
        self.variable_of = table(variables.owners)  # a literal
        places = [(v, at) for v, own in enumerate(literals) for at in range(len(own))]
        self.word_of = table(first_words[v] + at // WORD for v, at in places)
        self.bit_of = table((1 << at % WORD for _, at in places), largest=FULL)
        owners = [v for v, own in enumerate(starts) for _ in own]
        windows = [end for pair in pairwise(first_words) for end in pair]
        self.cells = table([1] * size + windows + [0] * len(owners) + spare)
        nobody, twice = [size], [at // 2 for at in range(2 * size)]
        self.owner = table(nobody * size + twice + owners + nobody * len(spare))  # of a cell
        for domain in domains:
            for literal in domain:
                self.cells[self.word_of[literal]] |= self.bit_of[literal]
        room = len(places) + len(owners) + 6 * size + changes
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
        return range(self.cells[self.window[variable]], self.cells[self.window[variable] + 1])

    def literals(self, variable: int) -> Iterator[int]:
        for word in self.words(variable):
            for bit in bits(self.cells[word]):
                yield self.first_literal[word] + bit.bit_length() - 1

    def has(self, literal: int) -> bool:
        word = self.word_of[literal]
        inside = self.is_small or word in self.words(self.variable_of[literal])
        return inside and self.cells[word] & self.bit_of[literal] != 0

    def remove(self, literal: int) -> None:
        self.narrow(self.word_of[literal], FULL ^ self.bit_of[literal])

    def size(self, variable: int) -> int:
        size = 0
        for word in self.words(variable):
            size += self.cells[word].bit_count()
        return size

    def ends(self, variable: int) -> tuple[int, int]:
        """The first literal of a domain and the last, which comes before it if there is none."""
        low = high = self.first_word[variable]
        if not self.is_small:
            low, high = self.cells[self.window[variable]], self.cells[self.window[variable] + 1] - 1
            while low < high and not self.cells[low]:
                low += 1
            while low < high and not self.cells[high]:
                high -= 1
        first = self.first_literal[low] + ((self.cells[low] & -self.cells[low]) >> 1).bit_length()
        return first, self.first_literal[high] + self.cells[high].bit_length() - 1

    def moved_an_end(self, change: int) -> bool:
        """Whether a change on the trail may have taken a domain's first or last literal."""
        old, new = self.before[change], self.cells[self.changed[change]]
        is_window = not self.is_small and self.changed[change] < self.first_word[0]
        return is_window | (old ^ new > new) | (old & -old & new == 0)

    def keep(self, variable: int, start: int, stop: int) -> None:
        """Narrow a domain to the literals from `start` up to `stop`, which are within its ends."""
        if start >= stop:
            for word in self.words(variable):
                self.put(word, 0)
            return
        first, last = self.word_of[start], self.word_of[stop - 1]
        above, below = FULL ^ self.bit_of[start] - 1, 2 * self.bit_of[stop - 1] - 1
        if self.is_small:
            self.narrow(first, above & below)
        else:
            self.narrow(first, above)
            self.narrow(last, below)
            self.set_window(variable, first, last + 1)

    def fix(self, literal: int) -> None:
        """Make a literal its variable's value."""
        variable, word = self.variable_of[literal], self.word_of[literal]
        self.put(word, self.bit_of[literal])
        self.put(variable, 0)
        if not self.is_small:
            self.set_window(variable, word, word + 1)

    def set_window(self, variable: int, start: int, stop: int) -> None:
        self.put(self.window[variable], start)
        self.put(self.window[variable] + 1, stop)
