"""A small register language over integers of no fixed width."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple


class Reg:
    """A variable that holds one word."""

    __slots__ = ()


class Pointer:
    """The address that a constant sequence will have in the heap."""

    def __init__(self, value: Any, region: Any) -> None:
        self.value = value
        self.region = region


Operand = Reg | Pointer | int


class Fault(Enum):
    """Why compiled code gives up, as the phrase that a warning uses."""

    RAISES = "raises an exception"
    WIDE = "makes an integer too wide to compile"
    ROOM = "runs out of working memory"
    LONG = "offers many choices"
    LARGE = "searches a large set or dict"
    INEXACT = "mixes floats with a large integer"
    DIVISION = "divides a very wide integer"
    UNEVEN = "changes the length of its state"
    HALTED = "was halted"


class Line(NamedTuple):
    file: str
    number: int
    function: str

    def __str__(self) -> str:
        return f"{self.function} ({self.file}, line {self.number})"


FLOAT_OPS = {"fadd", "fsub", "fmul", "fdiv", "fpow", "sqrt", "feq", "flt", "fle", "float", "trunc"}
NOWHERE = Line("?", 0, "?")


def registers(operands: Iterable[Operand | None]) -> list[Reg]:
    return [operand for operand in operands if type(operand) is Reg]


@dataclass(eq=False)
class Op:
    """One step. With a guard, it has effects and faults only in the lanes where that is true.

    add sub mul floordiv mod and or xor shl shr   as in Python
    eq ne lt le, below                            0 or 1; `below(x, n)` is `0 <= x < n`
    popcount bitlength lowbit lowindex            of a number from 0 up
    offset scale place                            `add`, `mul` and `shl` that cannot overflow
    fadd fsub fmul fdiv fpow sqrt, feq flt fle    on the bits of floats
    float trunc                                   to and from those
    move select                                   `select(condition, yes, no)`
    load store, get set                           a heap word; the control cell named by `note`
    copy                                          `copy(to, source, count)` of heap words
    check                                         fault with `note` unless the argument is true
    tally push                                    add to a counter; append to a channel
    count                                         the number that the kernel passed
    active rare                                   the lanes in use; a hint that few lanes get here
    """

    name: str
    dest: Reg | None
    args: tuple[Operand, ...]
    line: Line
    note: Any = None
    guard: Reg | None = None


@dataclass(eq=False)
class Block:
    """Ops, then a jump to `targets[0]`, or to `targets[1]` if `condition` is false in all lanes."""

    ops: list[Op] = field(default_factory=list)
    condition: Reg | None = None
    targets: tuple[Block, ...] = ()  # none returns
    escape: Block | None = None  # where its faults go, instead of out of the function
    discarded: bool = False


@dataclass(eq=False)
class Function:
    name: str
    inputs: dict[str, list[Reg]]  # by the name of their shape
    blocks: list[Block]
    exact_nodes: bool = False  # even in the bits that no hook reads at this width

    def ops(self) -> list[Op]:
        return [op for block in self.blocks for op in block.ops]
