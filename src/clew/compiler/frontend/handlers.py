"""Puts the code of each `except` clause where it is in the source.

From 3.12 it lies at the function's end, and its jump back would pass for a loop.
"""

from __future__ import annotations

import dis
from types import CodeType
from typing import Any, NamedTuple

JUMPS = {*dis.hasjrel, *dis.hasjabs}
RAISES = {"RAISE_VARARGS", "RERAISE"}
ENDS = {"RETURN_VALUE", "RETURN_CONST", *RAISES}
STOPS = {"JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT", *ENDS}
NO_EFFECT = {"EXTENDED_ARG", "NOP", "NOT_TAKEN", "PRECALL", "RESUME", "COPY_FREE_VARS"}
MAY_RAISE = {"BINARY_OP", "BINARY_SUBSCR", "CALL", "CALL_KW"}  # what compiled code can catch


class Handler(NamedTuple):
    """Where an exception leads, and how much of the stack stays."""

    at: int
    depth: int


class Arrangement:
    """A function's instructions, and by position where each jumps and where its errors lead."""

    def __init__(self, code: CodeType) -> None:
        self.instructions: list[dis.Instruction] = []
        position = {}
        for instruction in dis.get_instructions(code):
            position[instruction.offset] = len(self.instructions)
            if instruction.opname not in NO_EFFECT:
                self.instructions.append(instruction)
        self.has_handlers = any(one.opname == "PUSH_EXC_INFO" for one in self.instructions)
        numbered = [*enumerate(self.instructions)]
        self.jumps = {at: position[one.argval] for at, one in numbered if one.opcode in JUMPS}
        entries: Any = dis.Bytecode(code).exception_entries  # type: ignore[attr-defined]
        self.handlers = {
            at: Handler(position[entry.target], entry.depth)
            for entry in entries
            if not entry.lasti and self.is_clause(position[entry.target])
            for at, one in numbered
            if entry.start <= one.offset < entry.end and one.opname in MAY_RAISE
        }
        if self.handlers:
            self.rearrange(self.source_order())

    def is_clause(self, at: int) -> bool:
        """Whether a handler is an `except`. A `finally` would only raise again."""
        first, *rest = (one.opname for one in self.instructions[at:])
        test = next(name for name in rest if not name.startswith(("LOAD_", "BUILD_TUPLE")))
        return first == "PUSH_EXC_INFO" and test in ("CHECK_EXC_MATCH", "POP_TOP")

    def following(self, at: int) -> list[int]:
        """Where an instruction leads if it does not raise."""
        jumps = [self.jumps[at]] if at in self.jumps else []
        return jumps if self.instructions[at].opname in STOPS else [*jumps, at + 1]

    def reached(self, first: int, known: list[int]) -> list[int]:
        found, waiting = {*known}, [first]
        while waiting:
            if (at := waiting.pop()) not in found:
                found.add(at)
                waiting += self.following(at)
        return sorted(found.difference(known))

    def source_order(self) -> list[int]:
        """The positions, with each handler after the last instruction that leads to it."""
        order = self.reached(0, [])
        while missing := {
            self.handlers[at].at: place
            for place, at in enumerate(order, 1)
            if at in self.handlers and self.handlers[at].at not in order
        }:
            first, place = min(missing.items(), key=lambda pair: pair[1])
            order[place:place] = self.reached(first, order)
        return order

    def rearrange(self, order: list[int]) -> None:
        """Where an instruction is parted from the next, a jump joins them."""
        instructions, moved, jumps = list[dis.Instruction](), {}, {}
        for at, after in zip(order, [*order[1:], None], strict=True):
            moved[at], one = len(instructions), self.instructions[at]
            instructions.append(one)
            if at in self.jumps:
                jumps[moved[at]] = self.jumps[at]
            if one.opname not in STOPS and after != at + 1:
                jumps[len(instructions)] = at + 1
                instructions.append(
                    one._replace(opname="JUMP_FORWARD", opcode=dis.opmap["JUMP_FORWARD"])
                )
        self.instructions, self.jumps = instructions, {at: moved[to] for at, to in jumps.items()}
        self.handlers = {
            moved[at]: Handler(moved[to], depth)
            for at, (to, depth) in self.handlers.items()
            if at in moved and moved[at] < moved[to]
        }
