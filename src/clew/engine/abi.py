"""The numbers that Python, the Numba kernels and the compiled hooks agree on."""

from enum import IntEnum, auto


class Control(IntEnum):
    """Cells of the array through which a kernel takes its orders and reports."""

    HALT = 0
    ARENA_TOP = auto()
    ARENA_FLOOR = auto()  # below this, nothing is taken back
    ARENA_END = auto()  # lists of choices are stacked downward from the arena's end
    DEPTH = auto()
    BUDGET = auto()  # nodes
    DEPTH_LIMIT = auto()
    RETRY = auto()  # whether the choice last taken is still to be searched
    KEEP = auto()  # how many paths or nodes to put in `found`
    CUT = auto()  # from this depth on, nodes go in `found` instead of being searched
    KEPT = auto()
    FOUND = auto()  # how much of `found` is used
    FOUND_ROOM = auto()
    SLOTS = auto()  # for choices that have been written once; 0 writes each one in full
    TESTS = auto()
    NODES = auto()
    LOW = auto()
    HIGH = auto()
    # For the kernels that keep states as keys:
    FIRST = auto()
    LAST = auto()
    LIMBS = auto()
    SHARDS = auto()
    CAPACITY = auto()
    FILLED = auto()
    DENSE = auto()  # one-word states below this are marked in a bitmap
    GAIN = auto()  # in units of 1 / GAIN_SCALE


class Tally(IntEnum):
    """Fields of what a compiled hook returns."""

    STATUS = 0
    OUT = auto()  # items pushed to each of the two channels
    BACK = auto()
    TESTS = auto()
    NODES = auto()
    LOW = auto()  # solutions, as LOW + (HIGH << LOW_BITS)
    HIGH = auto()
    SOLVED = auto()
    OPEN = auto()  # whether there is more to search below


class Status(IntEnum):
    """What a kernel returns."""

    DONE = 0
    PAUSED = auto()
    TOO_DEEP = auto()
    OVERFLOW = auto()  # of a count's limbs
    FAULT = auto()  # from here up, a place in the hooks' table of faults


class Frame(IntEnum):
    """The first cells of a depth-first frame."""

    LEFT = 0
    ARENA_TOP = auto()
    ARENA_END = auto()
    NODE = auto()


GAIN_SCALE = 1 << 20
LAYOUT_SIZE = 6  # constants that a kernel can ask of the hooks
LOW_BITS = 32
MAX_BUDGET = 1 << 28  # keeps LOW and HIGH inside 64 bits

# The batched walker keeps one level per depth, with one row per word of a frame.
BLOCK = 1024  # frames that make a level worth stepping
ROW = 8192 + 256 + 16  # frames in a row; the odd size keeps rows out of each other's cache sets
LEVELS = 256
