"""Where the front end writes ops, and all that it keeps in mind while it does."""

from __future__ import annotations

import inspect
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from clew.compiler.ir import NOWHERE, Block, Fault, Op, Operand, Reg
from clew.compiler.shapes import Region
from clew.compiler.typestate import TypeState
from clew.compiler.values import Body, Refusal, Unreachable, Value

MAX_OPS, MAX_INSTRUCTIONS = 60_000, 300_000
SPARE_FRAMES = 100  # of Python's stack, for the engine and for calls that are inlined
Env = dict[Hashable, Value]


class Edge(NamedTuple):
    """A way through the code that has not been continued yet."""

    block: Block
    env: Env


def frames_left() -> int:
    """Rounded down, so that callers at about the same depth get the same machine code."""
    frame, used = inspect.currentframe(), 0
    while frame:
        frame, used = frame.f_back, used + 1
    return max(0, sys.getrecursionlimit() - SPARE_FRAMES - (used // 100 + 1) * 100)


class Builder(ABC):
    """Writes one function. Nearly every function of the front end takes one, as `b`."""

    in_lanes = False  # whether the code is for vector lanes, which have no arena
    has_trail = False  # whether the caller goes through `Runtime.trail` when it frees memory
    catches = False  # whether `except` clauses are translated
    raw = False  # whether it is raw code, in which nothing is checked
    library: tuple[str, ...] = ("clew.compiler.library.",)  # modules that are not the user's
    uncompiled = frozenset({"random", "re", "json", "logging"})  # whose insides confuse a refusal

    def __init__(self, types: TypeState) -> None:
        self.types = types
        self.block = Block()  # that is being written
        self.blocks = [self.block]  # in the order they run
        self.written_ops = self.instructions = 0
        # The place in the source:
        self.env: Env = {}  # the variables of every call that is in progress
        self.line = NOWHERE  # the user's
        self.site: tuple[Hashable, ...] = ()  # the chain of calls that leads here
        self.in_hook = False  # whether the user's code is on that chain
        # Calls:
        self.frames: list[Any] = []  # the `Frame` of every call that is in progress
        self.running: Any = None  # the one whose instruction is being followed, if that is known
        self.callers: tuple[Any, ...] = ()  # the `Activation` of each user's function on the chain
        self.routines: tuple[Any, ...] = ()  # each `Routine` around this point
        self.frames_left: Operand = frames_left()  # before Python raises RecursionError
        self.local_caches: list[Any] = []  # those that this function makes
        # Loops:
        self.loops: tuple[Block, ...] = ()  # the headers of those around this point
        self.loops_written = 0
        self.looping: set[Any] = set()  # what is assigned by the `for`s that wait for an item
        self.piling = False  # whether they must be unrolled, to make a tuple of known length
        self.unordered: list[Any] = []  # those around this point that are over sets
        self.indifferent: Body | None = None  # what may be yielded to in any order
        # Effects so far:
        self.allocates = False
        self.writes: list[Region] = []
        self.shared_writes = 0  # assignments to the variables of an outer function
        self.known_constant: dict[int, tuple[Any, bool]] = {}  # what `is_constant` has found
        self.arena_at_entry = self.emit("get", note="arena_top")

    @abstractmethod
    def call(self, function: Value, /, *args: Value, **keywords: Value) -> Value:
        """Translate a call in place. This is the only way from a lower layer to a higher one."""

    # What hooks may not do, and a user's own recursion may

    def box_for(self, owner: Any, name: str, assigning: bool = False) -> list[Any] | None:
        """The list of one item that stands for a variable outside the code, unless that is a
        constant. Its owner is a dict of globals, a cell, a module, a class or an object."""
        return None

    def output(self, values: Value, keywords: dict[str, Value]) -> None:
        """`print(*values, **keywords)`"""
        raise Refusal("calls print")

    def attempt(self, write: Callable[[], None]) -> None:
        """Write a stretch of the user's code, which may be refused."""
        write()

    # Ops

    def effect(self, name: str, *args: Operand, dest: Reg | None = None, note: Any = None) -> None:
        """Write an op that has no result, or that assigns a register again."""
        self.written_ops += 1
        self.block.ops.append(Op(name, dest, args, self.line, note))

    def emit(self, name: str, *args: Operand, note: Any = None) -> Reg:
        """Write an op, and return the new register that has its result."""
        self.written_ops += 1
        self.block.ops.append(Op(name, dest := Reg(), args, self.line, note))
        return dest

    def check_length(self) -> None:
        if self.instructions > MAX_INSTRUCTIONS or self.written_ops > MAX_OPS:
            raise Refusal("is too long once its helpers and short loops are written out")

    # Faults

    def check(self, condition: Operand, fault: Fault = Fault.RAISES) -> None:
        """Fault unless a condition holds."""
        if not condition:
            raise self.fail(fault)
        if isinstance(condition, Reg) and not self.raw:
            self.effect("check", condition, note=fault)

    def fail(self, fault: Fault = Fault.RAISES) -> Exception:
        """Always fault here. The caller raises the result, since no code can follow."""
        self.effect("check", 0, note=fault)
        return Refusal(f"{fault.value} in raw code") if self.raw else Unreachable()

    def poll(self) -> None:
        """Fault if another thread has asked for a halt."""
        self.check(self.emit("eq", self.emit("get", note="halt"), 0), Fault.HALTED)

    def evaluate(self, function: Callable[..., Any], *args: Value) -> Value:
        """Run a function on constants now. If it raises, the compiled code faults."""
        try:
            return function(*args)
        except Exception:
            raise self.fail() from None

    # Blocks

    def new_block(self) -> Block:
        self.blocks.append(Block())
        return self.blocks[-1]

    def here(self) -> Edge:
        return Edge(self.block, self.env)

    def resume(self, edge: Edge) -> None:
        self.block, self.env = edge

    def step_into_new_block(self) -> None:
        self.block.targets = (self.new_block(),)
        self.block = self.blocks[-1]

    def fork(self, condition: Reg) -> tuple[Edge, Edge]:
        """End the block with a branch. Return the ways on for true and for false."""
        yes, no = self.new_block(), self.new_block()
        self.block.condition, self.block.targets = condition, (yes, no)
        return Edge(yes, dict(self.env)), Edge(no, self.env)

    def discard_from(self, mark: int) -> None:
        """Take back all but the first so many blocks, to write them again in another way."""
        for block in self.blocks[mark:]:
            block.discarded = True
        del self.blocks[mark:]
