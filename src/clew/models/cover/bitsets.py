"""Bitsets over the options, packed closer as the search deepens.

Options are grouped in blocks of 64. A block is a stretch of `cells`: first the options' numbers,
then for each key the mask of the options that have it. A key is an item, or an item with a color.
A position owns a run of `blocks`, with the mask of each one's `live` options. It writes only past
what its parent owns, so there is nothing to retract.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from clew.models.cover.incidence import Incidence
from clew.models.cover.plain import AlgorithmX
from clew.models.formulation import Formulation, table
from clew.problem import Trusted, bits

WORD = 64
FULL = (1 << WORD) - 1
NO_COLOR = WORD  # the key that no option has
FIRST_ITEM = WORD + 1
SPAN = 1 << 24  # an item's rank is its number of options, times this, plus its key
SHRINK = 3  # repack when that takes this many times fewer blocks
MAX_CELLS = 1 << 21


class Position(NamedTuple):
    """A node: the items still to cover, and the blocks of options still possible."""

    item: int  # to branch on
    open: int  # how many of `items` are not covered
    first: int  # of its blocks
    end: int
    free: int  # the first unused cell
    stride: int  # cells in a block


def colored_items(incidence: Incidence) -> list[tuple[int, int]]:
    rows = incidence.entries if len(incidence.colors) > 1 else []
    return sorted({entry for row in rows for entry in row.items() if entry[1]})


def fits_bitsets(incidence: Incidence) -> bool:
    keys = FIRST_ITEM + len(incidence.items) + len(colored_items(incidence))
    cells = keys * (len(incidence.entries) // WORD + 1)
    return cells < MAX_CELLS and not incidence.has_multiplicities()


def suits_bitsets(incidence: Incidence) -> bool:
    """Whether a look at every item and block costs less than the links that a choice undoes."""
    options, entries = sum(map(bool, incidence.entries)), sum(map(len, incidence.entries))
    words = incidence.primaries * (options // WORD + 1)
    links = (entries / max(options, 1)) ** 2 * entries / max(len(incidence.items), 1)
    return words < max(2000, 20 * links) and fits_bitsets(incidence)


class Bitsets(Formulation, Trusted):
    """Algorithm X, with the options that are still possible as masks of bits."""

    def __init__(self, model: AlgorithmX) -> None:
        super().__init__(model)
        incidence = model.incidence
        rows, options = incidence.entries, incidence.usable()
        colored = colored_items(incidence)
        stride = FIRST_ITEM + len(incidence.items) + len(colored)
        shades = {entry: key for key, entry in enumerate(colored, stride - len(colored))}
        width = -(-len(options) // WORD)
        self.colored = bool(colored)
        # Each option's entries, primary first, as the keys of the item and of its color.
        entries = [entry for row in rows for entry in sorted(row.items())]
        self.keys = table(FIRST_ITEM + item for item, _ in entries)
        self.shades = table(shades.get(entry, NO_COLOR) for entry in entries)
        self.first_entry = table(accumulate(map(len, rows), initial=0))
        self.primaries = table(sum(item < incidence.primaries for item in row) for row in rows)
        # The open items come first, in any order.
        self.items = table(range(FIRST_ITEM, FIRST_ITEM + incidence.primaries))
        self.places = table([0] * FIRST_ITEM + [*range(incidence.primaries)])
        self.sizes = table(room=stride)
        self.cells = table(room=2 * width * stride, largest=FULL)  # which makes words unsigned
        self.blocks = table(room=(incidence.primaries + 2) * width)
        self.live = table(room=(incidence.primaries + 2) * width)
        self.packing = table(options)
        self.root = Position(0, incidence.primaries, 0, 0, 0, stride)
        end, free = self.pack(len(options), 0, 0, stride)
        item = self.tightest(self.root.open, 0, end) % SPAN if end else FIRST_ITEM
        self.root = self.root._replace(item=item, end=end, free=free)

    def start(self) -> Position:
        return self.root

    def choices(self, position: Position) -> Iterator[int]:
        for at in range(position.first, position.end):
            block = self.blocks[at]
            for bit in bits(self.live[at] & self.cells[block + position.item]):
                yield self.cells[block + bit.bit_length() - 1]

    def is_solution(self, position: Position) -> bool:
        return position.open == 0

    def extend(self, position: Position, option: int) -> Position:
        """Cover an option's items, drop the options that clash, and pick the next item."""
        _, open, before, first, free, stride = position
        cells, keys, blocks, live = self.cells, self.keys, self.blocks, self.live
        entry, stop = self.first_entry[option], self.first_entry[option + 1]
        for at in range(entry, entry + self.primaries[option]):
            open -= 1
            self.swap(keys[at], open)
        end, count = first, 0
        for old in range(before, first):
            block, clashes = blocks[old], 0
            for at in range(entry, stop):
                agreeing = cells[block + self.shades[at]] if self.colored else 0
                clashes |= cells[block + keys[at]] ^ agreeing
            mask = live[old] & (clashes ^ FULL)
            blocks[end], live[end] = block, mask
            end, count = end + (mask != 0), count + mask.bit_count()
        rank = self.tightest(open, first, end) if end > first else 0
        if rank < SPAN:
            end = first
        elif rank >= 2 * SPAN and (count + WORD - 1) // WORD * SHRINK <= end - first:
            self.unpack(first, end)
            end, free = self.pack(count, first, free, stride)
        return Position(rank % SPAN, open, first, end, free, stride)

    def swap(self, item: int, place: int) -> None:
        other, old = self.items[place], self.places[item]
        self.items[place], self.places[item] = item, place
        self.items[old], self.places[other] = other, old

    def tightest(self, open: int, first: int, end: int) -> int:
        """The least rank of an open item."""
        cells, items, sizes, best = self.cells, self.items, self.sizes, FULL
        for at in range(first + 1, end):
            block, mask = self.blocks[at], self.live[at]
            for place in range(open):
                sizes[place] += (cells[block + items[place]] & mask).bit_count()
        block, mask = self.blocks[first], self.live[first]
        for place in range(open):
            item = items[place]
            size = sizes[place] + (cells[block + item] & mask).bit_count()
            best, sizes[place] = min(best, size * SPAN + item), 0
        return best

    def unpack(self, first: int, end: int) -> None:
        """List the live options in `packing`."""
        count = 0
        for at in range(first, end):
            block = self.blocks[at]
            for bit in bits(self.live[at]):
                self.packing[count] = self.cells[block + bit.bit_length() - 1]
                count += 1

    def pack(self, count: int, end: int, free: int, stride: int) -> tuple[int, int]:
        """Make new blocks of the options in `packing`. Return the new `end` and `free`."""
        cells = self.cells
        for done in range(0, count, WORD):
            for cell in range(free + WORD, free + stride):
                cells[cell] = 0
            filled = min(WORD, count - done)
            for place in range(filled):
                option = cells[free + place] = self.packing[done + place]
                for at in range(self.first_entry[option], self.first_entry[option + 1]):
                    cells[free + self.keys[at]] |= 1 << place
                    if self.colored:
                        cells[free + self.shades[at]] |= 1 << place
            cells[free + NO_COLOR] = 0
            self.blocks[end], self.live[end] = free, FULL >> WORD - filled
            end, free = end + 1, free + stride
        return end, free
