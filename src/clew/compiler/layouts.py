"""How a container's items lie after its header, and what decides that.

sequence  one after another
hashed    the same, then a link and a hash for each, then the heads of twice as many chains
bits      one bit for each key in a `Box`
slots     just as CPython has a set, for one whose order is seen
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from clew import set_tables
from clew.compiler.shapes import (
    FIRST_ATOM,
    HEADER,
    LETTER,
    Region,
    RowShape,
    Shape,
    float_bits,
    leaves,
    parts,
    size,
)
from clew.compiler.values import SETS, Kind, Maybe, Union, as_row

Layout = Literal["sequence", "hashed", "bits", "slots"]

FILL, FINGER, ROOM, SLOTS_HEADER = range(HEADER, HEADER + 4)  # slots have a longer header
ACTIVE, FILLED = range(2)  # and two masks
FAR = 1 << 40
GOLDEN = 0x9E3779B97F4A7C15  # multiplying by it spreads any run of hashes evenly
# How many values each word of a key may take, by the number of words. A set that is never copied
# or gone through costs the same at any size, so it can afford more keys, and a whole word for each.
SMALL_SIDES, LARGE_SIDES = {1: 256, 2: 32}, {1: 4096, 2: 128, 3: 24}


@dataclass(frozen=True)
class Box:
    """The keys whose words lie in some ranges, numbered from 0."""

    shape: Shape
    ranges: tuple[range, ...]
    per_word: int = 1  # keys

    @property
    def words(self) -> int:
        return self.volume // self.per_word

    @property
    def volume(self) -> int:
        return math.prod(span.stop - span.start for span in self.ranges)

    def holds(self, key: Iterable[Any]) -> bool:
        return all(word in span for word, span in zip(key, self.ranges, strict=True))

    def number(self, key: Iterable[Any]) -> int:
        number = 0
        for word, span in zip(key, self.ranges, strict=True):
            number = number * len(span) + word - span.start
        return number

    def mask(self, keys: Iterable[Any]) -> list[int]:
        """The words of the bit set that has some keys."""
        words = [0] * self.words
        for number in map(self.number, keys):
            words[number // self.per_word] |= signed(1 << number % self.per_word)
        return words

    def members(self, words: Iterable[tuple[int, int]]) -> list[list[int]]:
        """The reverse of `mask`, from the place and value of each word."""
        places = ((at, bit) for at, word in words if word for bit in range(64) if word >> bit & 1)
        return [self.key(self.per_word * at + bit) for at, bit in places]

    def key(self, number: int) -> list[int]:
        """The words of the key that has a number."""
        words: list[int] = []
        for span in reversed(self.ranges):
            number, place = divmod(number, len(span))
            words.insert(0, span[place])
        return [*map(float_bits, words)] if is_gaussian(self.shape) else words


def is_gaussian(shape: Shape) -> bool:
    """Whether keys are complex. A box is for those whose parts are whole."""
    return isinstance(shape, RowShape) and shape.cls is complex


def points(keys: Sequence[Any], shape: Shape, atom: Callable[[Any], int]) -> list[tuple[int, ...]]:
    """Where some countable keys lie. No box reaches a fraction or a negative zero."""

    def whole(part: float) -> int:
        return int(part) if abs(part) < FAR and repr(part) == repr(float(int(part))) else FAR

    def axes(values: Sequence[Any], shape: Shape) -> list[Iterable[int]]:
        if shape == LETTER:
            return [map(ord, values)]
        if not isinstance(shape, RowShape):
            return [
                map(int if shape is Kind.INT else whole if shape is Kind.FLOAT else atom, values)
            ]
        rows = values if shape.cls is tuple else [as_row(one).items for one in values]  # type: ignore[union-attr]
        pairs = zip(zip(*rows, strict=True), shape.items, strict=False)
        return [axis for column, inner in pairs for axis in axes(column, inner)]

    return [*zip(*axes(keys, shape), strict=True)]


def is_countable(shape: Shape) -> bool:
    """Whether keys of a shape are equal only if their words are, and can be made from those."""
    return is_gaussian(shape) or (size(shape) > 0 and is_discrete(shape))


def is_discrete(shape: Shape) -> bool:
    if isinstance(shape, RowShape):
        return shape == LETTER or (
            shape.cls not in (str, Fraction, Maybe, Union) and all(map(is_discrete, shape.items))
        )
    return isinstance(shape, Kind) and (shape is Kind.INT or shape in Kind.ATOM & ~Kind.CUSTOM)


def is_ascending(shape: Shape) -> bool:
    """Whether a box numbers such keys in the order that `sorted` gives them."""
    if isinstance(shape, RowShape):
        return shape.cls in (tuple, str) and all(map(is_ascending, shape.items))
    return shape is Kind.INT


def usual_box(shape: Shape, sides: dict[int, int]) -> Box | None:
    """The keys that a bit set bets on."""
    if not is_countable(shape) or not (side := sides.get(size(shape))):
        return None
    lowest = -side // (2 if side == SMALL_SIDES[2] else 4)
    starts = (lowest if kind in (Kind.INT, Kind.FLOAT) else FIRST_ATOM for kind in leaves(shape))
    if size(shape) > 1 and LETTER in parts(shape):
        return None  # whose code point would be out of range
    return Box(
        shape,
        tuple(range(start, start + side) for start in starts),
        64 if sides is SMALL_SIDES else 1,
    )


def box_of(region: Region) -> Box | None:
    """The keys that a region's sets have bits for, if they are bit sets."""
    region = region.find()
    keeps_its_order = region.order_used and not (region.written or region.allocated)
    if region.type not in SETS or region.hashed or region.ordered or keeps_its_order:
        return None
    if not (region.allocated or region.scanned or region.several):
        return usual_box(region.item, LARGE_SIDES)
    return None if region.outsized else usual_box(region.item, SMALL_SIDES)


def layout_of(region: Region) -> Layout:
    region = region.find()
    if region.type not in SETS:
        return "hashed" if issubclass(region.type, dict) else "sequence"
    return "slots" if region.ordered else "bits" if box_of(region) else "hashed"


def words_each(region: Region) -> int:
    """How many words a container needs for each unit of its capacity."""
    layout = layout_of(region)
    extra = {"sequence": 0, "hashed": 4, "slots": 2}
    return 1 if layout == "bits" else size(region.find().item) + extra[layout]


def header_words(region: Region) -> int:
    return SLOTS_HEADER if layout_of(region) == "slots" else HEADER


def has_items_apart(region: Region) -> bool:
    """Whether a container's items may lie elsewhere than just after its header."""
    return region.resized and layout_of(region) != "bits"


def body_words(region: Region, length: int, capacity: int) -> int:
    """How many words, from its first item on, say what a container holds."""
    if layout_of(region) in ("bits", "slots"):
        return capacity * words_each(region)
    return length * size(region.item)


def signed(number: int) -> int:
    """The low 64 bits of a number, as a word holds them."""
    return (number + (1 << 63)) % (1 << 64) - (1 << 63)


def masks(slots: list[tuple[int, Any]]) -> list[int]:
    """The words after the items of a container in slots, from each slot's state and hash."""
    words = [code for _, code in slots] + [0] * len(slots)
    for at, (state, _) in enumerate(slots):
        for mask, is_set in (ACTIVE, state == set_tables.ACTIVE), (FILLED, state):
            words[len(slots) + at // 64 * 2 + mask] |= signed(bool(is_set) << at % 64)
    return words


def chains(hashes: list[int], capacity: int) -> list[int]:
    """The words after the items of a hashed container. A link is a position plus one."""
    words, shift = [0] * 4 * capacity, 64 - capacity.bit_length()
    for at, code in enumerate(hashes):
        head = 2 * capacity + (code * GOLDEN % (1 << 64) >> shift)
        words[2 * at], words[2 * at + 1], words[head] = words[head], code, at + 1
    return words
