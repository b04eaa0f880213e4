"""The table of the IR's operations. The passes and the verifier take all that they know from it.

To add one, give it a row here and a method `op_<name>` in the back end.
"""

from enum import Flag, auto
from typing import NamedTuple


class Trait(Flag):
    """What the passes ask about an operation."""

    NONE = 0
    EFFECT = auto()  # it has no result
    WRITES = auto()  # it changes memory
    NONNEGATIVE = auto()  # its result is never below 0
    BOOLEAN = auto()  # nor above 1
    MODULAR = auto()  # the low bits of its result depend only on the low bits of its operands
    INDEXING = auto()  # the sort of arithmetic that indexes are made with
    FLOAT = auto()  # it works on the bits of floats


class Operation(NamedTuple):
    """A row of the table."""

    operands: int | None  # x, y and z below; None for any number
    meaning: str
    traits: Trait = Trait.NONE
    keeps_sign: str = ""  # the result is not negative if these operands are not
    cost: int = 1  # roughly, in vector lanes


ELEMENTARY = "exp", "log", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan"
EFFECT, NONNEGATIVE, FLOAT = Trait.EFFECT, Trait.NONNEGATIVE, Trait.FLOAT
MODULAR, INDEXING = Trait.MODULAR, Trait.INDEXING
TEST, STORE = Trait.BOOLEAN | NONNEGATIVE, Trait.WRITES | EFFECT

OPERATIONS = {
    # Whole numbers, as in Python. They fault where a result that matters outgrows the word.
    "add": Operation(2, "x + y", MODULAR | INDEXING, "xy"),
    "sub": Operation(2, "x - y", MODULAR | INDEXING),
    "mul": Operation(2, "x * y", MODULAR | INDEXING, "xy", cost=6),
    "floordiv": Operation(2, "x // y", INDEXING, "xy", cost=30),
    "mod": Operation(2, "x % y", INDEXING, "y", cost=30),
    "and": Operation(2, "x & y", MODULAR),
    "or": Operation(2, "x | y", MODULAR, "xy"),
    "xor": Operation(2, "x ^ y", MODULAR, "xy"),
    "shl": Operation(2, "x << y", MODULAR, "x"),
    "shr": Operation(2, "x >> y", keeps_sign="x"),
    "eq": Operation(2, "x == y", TEST),
    "ne": Operation(2, "x != y", TEST),
    "lt": Operation(2, "x < y", TEST),
    "le": Operation(2, "x <= y", TEST),
    "below": Operation(2, "0 <= x < y", TEST),
    "move": Operation(1, "x", MODULAR | INDEXING, "x", cost=0),
    "select": Operation(3, "y if x else z", MODULAR, "yz"),
    # Of a number from 0 up
    "popcount": Operation(1, "x.bit_count()", NONNEGATIVE),
    "bitlength": Operation(1, "x.bit_length()", NONNEGATIVE),
    "lowbit": Operation(1, "x & -x", MODULAR | NONNEGATIVE),
    "lowindex": Operation(1, "the place of the lowest bit of x", NONNEGATIVE),
    # Where the result is known to fit
    "offset": Operation(2, "x + y", INDEXING, "xy"),
    "scale": Operation(2, "x * y", keeps_sign="xy"),
    "place": Operation(2, "x << y", NONNEGATIVE),
    # For hashes and bit sets
    "wrap": Operation(2, "the LLVM instruction that the note names, on 64 bits", cost=3),
    # Floats
    "fadd": Operation(2, "x + y", FLOAT),
    "fsub": Operation(2, "x - y", FLOAT),
    "fmul": Operation(2, "x * y", FLOAT),
    "fdiv": Operation(2, "x / y", FLOAT),
    "fpow": Operation(2, "x ** y", FLOAT, cost=30),
    "sqrt": Operation(1, "math.sqrt(x)", FLOAT),
    "fabs": Operation(1, "math.fabs(x)", FLOAT),
    "floor": Operation(1, "the greatest whole float up to x", FLOAT),
    "copysign": Operation(2, "math.copysign(x, y)", FLOAT),
    "fmod": Operation(2, "math.fmod(x, y)", FLOAT, cost=30),
    "atan2": Operation(2, "math.atan2(x, y)", FLOAT, cost=30),
    **{name: Operation(1, f"math.{name}(x)", FLOAT, cost=30) for name in ELEMENTARY},
    "feq": Operation(2, "x == y", FLOAT | TEST),
    "flt": Operation(2, "x < y", FLOAT | TEST),
    "fle": Operation(2, "x <= y", FLOAT | TEST),
    "float": Operation(1, "float(x)", FLOAT),
    "trunc": Operation(1, "int(x)", FLOAT),
    # The heap and the `Runtime` record
    "load": Operation(1, "heap[x]; the note says what it can be", cost=12),
    "store": Operation(2, "heap[x] = y; the note says where, until the heap is laid out", STORE),
    "copy": Operation(3, "heap[x : x + z] = heap[y : y + z]", STORE),
    "clear": Operation(2, "heap[x : x + y] = zeros", STORE),
    "get": Operation(0, "the cell that the note names"),
    "set": Operation(1, "put x in the cell that the note names", STORE),
    "check": Operation(1, "fault for the note's reason, unless x", EFFECT),
    # Routines. The note of `invoke` and `return` is the routine's first block.
    "invoke": Operation(None, "the results of a call", Trait.WRITES),
    "parameter": Operation(0, "the operand of the `invoke` that the note numbers"),
    "return": Operation(None, "return the words", EFFECT),
    "part": Operation(1, "x[note], of an `invoke`, a `call` or a `muladd`"),
    "stack": Operation(0, "whether the machine stack has room for a call", TEST),
    # Lanes
    "active": Operation(0, "whether this lane is in use", TEST),
    "rare": Operation(0, "a hint that few lanes get here", EFFECT, cost=30),
    # The caller, which lowers these itself
    "change": Operation(
        2, "the dict at x gains or loses y; for a pass to turn into a tally", EFFECT
    ),
    "count": Operation(0, "the number that the caller passed"),
    "tally": Operation(1, "add x to the counter that the note names", EFFECT),
    "bin": Operation(None, "add the last word to a tally, under the others as a key", EFFECT),
    "push": Operation(None, "append the words; the note is a channel and a shape's name", EFFECT),
    # Raw code
    "call": Operation(None, "the results of the function that the note names", Trait.WRITES),
    "muladd": Operation(4, "the two cells of a product plus two more operands"),
    "pointer": Operation(1, "x as an address"),
    "advance": Operation(2, "the address y bytes past x"),
    "read": Operation(2, "x[y], where the note is the bits of an item"),
    "write": Operation(3, "x[y] = z, likewise", STORE),
    "prefetch": Operation(1, "a hint that address x will be written", EFFECT),
    "spread": Operation(1, "a vector with x in every cell"),
    "total": Operation(1, "the sum of a vector"),
    "zeros": Operation(1, "a mask of a vector's cells that are 0"),
    "compress": Operation(2, "the cells of vector x that mask y picks, in front"),
}


def having(trait: Trait) -> frozenset[str]:
    """The names of the operations that have a trait."""
    return frozenset(name for name, row in OPERATIONS.items() if trait in row.traits)
