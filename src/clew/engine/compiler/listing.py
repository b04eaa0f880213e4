"""A function's bytecode, with its loops found."""

import dis
import functools
from types import CodeType

NO_EFFECT = {"EXTENDED_ARG", "NOP", "NOT_TAKEN", "PRECALL", "RESUME", "COPY_FREE_VARS"}
JUMPS = {*dis.hasjrel, *dis.hasjabs}
RAISES = {"RAISE_VARARGS", "RERAISE"}
ENDS = {"RETURN_VALUE", "RETURN_CONST", *RAISES}
ALWAYS_JUMPS = {"JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT"}


class Listing:
    """Instructions by position. Exception handlers are left out: where Python would raise,
    compiled code faults, and the interpreter runs the handler."""

    def __init__(self, code: CodeType) -> None:
        self.instructions: list[dis.Instruction] = []
        position = {}
        for instruction in dis.get_instructions(code):
            position[instruction.offset] = len(self.instructions)
            if instruction.opname not in NO_EFFECT:
                self.instructions.append(instruction)
        self.jumps: dict[int, int] = {}
        seen, waiting = set(), [0]
        while waiting:
            at = waiting.pop()
            if at not in seen:
                seen.add(at)
                instruction = self.instructions[at]
                if instruction.opcode in JUMPS:
                    self.jumps[at] = position[instruction.argval]
                    waiting.append(self.jumps[at])
                if instruction.opname not in ENDS | ALWAYS_JUMPS:
                    waiting.append(at + 1)
        self.loop_ends = self.find_loops()
        self.labels = {*self.jumps.values(), *self.loop_ends}

    def find_loops(self) -> dict[int, int]:
        """The last instruction of each loop by its first, stretched until the loops nest."""
        ends: dict[int, int] = {}
        for at, target in self.jumps.items():
            if self.instructions[at].opname == "FOR_ITER":
                ends[at] = max(ends.get(at, 0), target - 1)
            elif target <= at:
                ends[target] = max(ends.get(target, 0), at)
        for first in sorted(ends, reverse=True):
            ends[first] = max(end for other, end in ends.items() if first <= other <= ends[first])
        return ends

    def only_raises(self, at: int) -> bool:
        """Whether the code from here just builds an exception, which need not compile."""
        while at not in self.jumps and self.instructions[at].opname not in ENDS | {"YIELD_VALUE"}:
            at += 1
        return self.instructions[at].opname in RAISES


listing = functools.lru_cache(maxsize=512)(Listing)
