"""The numbers that Python, the kernels and the compiled steps agree on.

Each kernel also has a `Control` record and a `Layout` of constants, in its own module.
"""

from enum import Enum, IntEnum, auto
from typing import NamedTuple


class Tallies(NamedTuple):
    """What a compiled step returns."""

    status: int  # 0, or a fault
    out: int  # items pushed to each of the two channels
    back: int
    tests: int
    nodes: int
    low: int  # solutions, as low + (high << LOW_BITS)
    high: int
    solved: int
    open: int  # whether there is more to search below
    gained: int  # the sums of some words that it stored, and of those that they replaced
    lost: int


class Status(IntEnum):
    """What a kernel returns."""

    DONE = 0
    PAUSED = auto()
    TOO_DEEP = auto()
    OVERFLOW = auto()  # of a count's limbs
    UNBALANCED = auto()  # a `retract` has not undone its `extend`
    FAULT = auto()  # from here up, a place in the steps' table of faults


class Padded(Enum):
    """Begins a tally's key of varying length. Then come that length, and `KEY_ITEMS` ints."""

    TUPLE, STR, FROZENSET = tuple, str, frozenset


KEY_ITEMS = 24
LEFT, ARENA_TOP, ARENA_END, BALANCE, NODE = range(5)  # the first cells of a depth-first frame
LOW_BITS = 32
MAX_BUDGET = 1 << 28  # keeps `low` and `high` inside 64 bits

CHOICE_BITS = 23  # of a choice's number, in a search by price
LOWEST_RANK, HIGHEST_RANK = -1 << 63, (1 << 63) - 1  # which are those of no float
HASH_BITS, MOST_DETOURS = 44, (1 << 18) - 1  # of a tag
MOST_SPARED = 1 << 61  # nodes that a count of them goes up to

# A step writes a solution as tokens. Each has a few bytes above their number, or else is a mark.
SIZE_BITS, TOKEN_BYTES = 3, 7
BEGIN_SHARED, END_SHARED = 0, 1 << SIZE_BITS  # around an item that may be the same as an earlier
MAX_TOKENS = 1 << 16  # of one solution
PIECE = 128  # solutions that are read together

# The batched walker keeps one level per depth, with one row per word of a frame.
ROW = 8192 + 256 + 16  # frames in a row; the odd size keeps rows out of each other's cache sets


def tag_of(parent: int, label: int, position: int) -> int:
    """What breaks ties between states. It depends on the path alone, so that no answer depends on
    who searched what: how far the path strays from the first choices, and below that a hash."""
    mask = (1 << HASH_BITS) - 1
    mixed = (parent + label + 1) * 0x9E3779B97F5 & mask
    mixed = (mixed ^ mixed >> 23) * 0xD6E8FEB8667 & mask
    return min((parent >> HASH_BITS) + position, MOST_DETOURS) << HASH_BITS | mixed ^ mixed >> 21
