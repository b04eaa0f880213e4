"""The domains in the learning search, with a trail to undo their changes.

This file, `filters` and `branching` are one kernel. It is raw code (see `clew.compiler.raw`) whose
numbers never outgrow a word, so Python runs it too, on the same arrays and with the same steps.
"""

from typing import NamedTuple

from clew.compiler.records import Record, record
from clew.models.constraints.solving.machine import Cells

FULL = (1 << 32) - 1  # a word has a bit for each of 32 values, from a multiple of 32
SOLID = 1 << 62  # the origin of a domain that has no words
THINNED, MOVED, FIXED = 1, 2, 3  # how a domain has changed: within its ends, at one, to one value


@record
class Now(Record):
    """Where the search stands between two calls."""

    variables: int
    height: int  # of the trail
    ceiling: int  # the height from which the trail must grow
    epoch: int  # new for each decision, so that a cell goes on the trail once for it
    changes: int  # how many variables are in `changed`
    failed: int  # whether a domain has lost its last value
    culprit: int  # the variable of that domain
    rule: int  # the last that was revised
    work: int  # what is left of this call's allowance
    # Those of `branching`:
    depth: int
    nodes: int
    max_nodes: int
    failures: int
    patience: int  # the number of failures at which to restart
    troubled: int  # the variable of the last decision that failed, or -1
    cost: int  # its variable
    goal: int  # a cost to try for first
    latest: int  # that of the last decision
    calm: int  # the decisions since a failure or a restart
    learned: int  # the cells of `nogoods` in use


class Domains(NamedTuple):
    """A domain is its two ends, in `cells`. One that can have gaps also has words of bits there,
    from the cell that `origins` gives for the value 0. Bits beyond the ends mean nothing."""

    now: Now
    cells: Cells
    origins: Cells
    stamps: Cells  # of each cell: the epoch in which it last went on the trail
    trail: Cells  # pairs of a cell and its earlier value
    events: Cells  # of each variable, since its rules were last woken
    changed: Cells

    def low(self, variable: int) -> int:
        return self.cells[2 * variable]

    def high(self, variable: int) -> int:
        return self.cells[2 * variable + 1]

    def is_fixed(self, variable: int) -> bool:
        return self.cells[2 * variable] == self.cells[2 * variable + 1]

    def has(self, variable: int, value: int) -> bool:
        if value < self.cells[2 * variable] or value > self.cells[2 * variable + 1]:
            return False
        origin = self.origins[variable]
        return bool(origin == SOLID or self.cells[origin + (value >> 5)] >> (value & 31) & 1)

    def words(self, variable: int) -> range:
        return range(self.cells[2 * variable] >> 5, (self.cells[2 * variable + 1] >> 5) + 1)

    def word(self, variable: int, word: int) -> int:
        """The bits of one of the `words` of a domain that has them."""
        below = max(self.cells[2 * variable] - 32 * word, 0)
        above = max(32 * word + 31 - self.cells[2 * variable + 1], 0)
        bits = self.cells[self.origins[variable] + word]
        return bits & FULL << below & FULL >> above

    def size(self, variable: int) -> int:
        if self.origins[variable] == SOLID:
            return self.high(variable) - self.low(variable) + 1
        size = 0
        for word in self.words(variable):
            size += self.word(variable, word).bit_count()
        return size

    def put(self, cell: int, value: int) -> None:
        now = self.now
        if self.stamps[cell] != now.epoch:
            self.stamps[cell] = now.epoch
            self.trail[now.height], self.trail[now.height + 1] = cell, self.cells[cell]
            now.height += 2
        self.cells[cell] = value

    def undo(self, height: int) -> None:
        for at in range(self.now.height - 2, height - 2, -2):
            self.cells[self.trail[at]] = self.trail[at + 1]
        self.now.height = height
        self.now.epoch += 1

    def clip(self, variable: int, low: int, high: int) -> None:
        """Keep the values from `low` to `high`."""
        if low > self.cells[2 * variable] or high < self.cells[2 * variable + 1]:
            self.settle(variable, max(low, self.low(variable)), min(high, self.high(variable)))

    def narrow(self, variable: int, word: int, mask: int) -> None:
        """Keep the values of a word that are in a mask."""
        if self.low(variable) >> 5 <= word <= self.high(variable) >> 5:
            bits = self.word(variable, word)
            if bits & ~mask:
                self.put(self.origins[variable] + word, bits & mask)
                self.settle(variable, self.low(variable), self.high(variable))

    def remove(self, variable: int, value: int) -> None:
        """Remove a value, unless that would leave a gap where there can be none."""
        if self.has(variable, value):
            low, high, origin = self.low(variable), self.high(variable), self.origins[variable]
            if low < value < high:
                if origin == SOLID:
                    return
                cell = origin + (value >> 5)
                self.put(cell, self.cells[cell] ^ 1 << (value & 31))
            self.settle(variable, low + (value == low), high - (value == high))

    def settle(self, variable: int, low: int, high: int) -> None:
        """Move the ends to the nearest values within these, and note the change."""
        now, cells, origin = self.now, self.cells, self.origins[variable]
        if origin != SOLID:
            while low <= high and not cells[origin + (low >> 5)] >> (low & 31) & 1:
                low += 1
            while low < high and not cells[origin + (high >> 5)] >> (high & 31) & 1:
                high -= 1
        if low > high:
            now.failed, now.culprit = 1, variable
            return
        event = THINNED
        for end in range(2):
            value = high if end else low
            if value != cells[2 * variable + end]:
                self.put(2 * variable + end, value)
                event = FIXED if low == high else MOVED
        if not self.events[variable]:
            self.changed[now.changes] = variable
            now.changes += 1
        self.events[variable] = max(self.events[variable], event)
