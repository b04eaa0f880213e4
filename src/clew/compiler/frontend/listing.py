"""A function's bytecode, with its loops found."""

import dis
import functools
from types import CodeType

from clew.compiler.frontend.handlers import ENDS, RAISES, Arrangement
from clew.compiler.ir import Line

VARIABLES = {*dis.haslocal, *dis.hasfree}
# Joined in this way, since later Pythons fuse the store with the load.
RELAY = "_".join(["FOR_ITER", "STORE_FAST", "LOAD_FAST", "YIELD_VALUE", "POP_TOP", "JUMP_BACKWARD"])


def variables_of(instruction: dis.Instruction) -> list[str]:
    return [instruction.argval] if isinstance(instruction.argval, str) else [*instruction.argval]


class Listing(Arrangement):
    """Instructions by position, with what is known of the ways between them."""

    def __init__(self, code: CodeType) -> None:
        super().__init__(code)
        numbers = (i.positions and i.positions.lineno for i in self.instructions)
        name = code.co_qualname.partition(".<locals>.<")[0]  # a comprehension goes by its function
        self.lines = [n and Line(code.co_filename, n, name) for n in numbers]
        # `(*row, x)` is built as a list, by instructions that all point at the same source text.
        self.tuples = self.positions_of("LIST_TO_TUPLE", "INTRINSIC_LIST_TO_TUPLE")
        self.starred_calls = self.positions_of("CALL_FUNCTION_EX")  # likewise a dict of keywords
        self.successors: dict[int, list[int]] = {}
        waiting = [0]
        while waiting:
            if (at := waiting.pop()) not in self.successors:
                caught = [self.handlers[at].at] if at in self.handlers else []
                self.successors[at] = self.following(at) + caught
                waiting += self.successors[at]
        self.jumps = {at: target for at, target in self.jumps.items() if at in self.successors}
        self.loop_ends = self.find_loops()
        self.doomed = self.find_doomed()
        self.labels = {
            *self.jumps.values(),
            *self.loop_ends,
            *(self.doomed & {at + 1 for at in self.jumps}),
        }
        # `super()` reads the first variable without naming it.
        self.dead = self.find_dead(set(code.co_varnames[bool(code.co_freevars) :]))

    def positions_of(self, *names: str) -> set[dis.Positions]:
        """The source text of some kinds of instruction, where its columns are known."""
        found = (i.positions for i in self.instructions if i.opname in names or i.argrepr in names)
        return {place for place in found if place and place.col_offset is not None}

    def find_dead(self, names: set[str]) -> dict[int, set[str]]:
        """At each position, the variables that are never read again before they are assigned."""
        dead = dict.fromkeys(sorted(self.successors, reverse=True), names)
        changed = True
        while changed:
            changed = False
            for at, before in dead.items():
                now = names.intersection(*(dead[later] for later in self.successors[at]))
                instruction = self.instructions[at]
                if instruction.opcode in VARIABLES:
                    named = variables_of(instruction)
                    stores = instruction.opname.count("STORE_FAST")
                    now = (now - {*named[stores:]}) | (names & {*named[:stores]})
                if now != before:
                    dead[at], changed = now, True
        return dead

    def find_loops(self) -> dict[int, int]:
        """The last instruction of each loop by its first, stretched until the loops nest."""
        ends: dict[int, int] = {}
        for at, target in self.jumps.items():
            if self.instructions[at].opname == "FOR_ITER":
                ends[at] = max(ends.get(at, 0), self.end_of_body(at, target))
            elif target <= at:
                ends[target] = max(ends.get(target, 0), at)
        for first in sorted(ends, reverse=True):
            ends[first] = max(end for other, end in ends.items() if first <= other <= ends[first])
        return ends

    def end_of_body(self, first: int, after: int) -> int:
        """A `for` loop's last instruction. Another branch's copy of `return` may follow it."""
        body = [first]
        for at in body:
            body += {later for later in self.successors[at] if first < later < after} - {*body}
        return max(body)

    def find_doomed(self) -> set[int]:
        """The positions from which code just builds an exception, and so need not compile."""
        doomed: set[int] = set()
        for at, instruction in reversed([*enumerate(self.instructions)]):
            goes_on = at not in self.jumps and instruction.opname not in ENDS | {"YIELD_VALUE"}
            if instruction.opname in RAISES or (goes_on and at + 1 in doomed):
                doomed.add(at)
        return doomed

    def only_yields(self, at: int) -> bool:
        """Whether a position begins `for x in ...: yield x`, after which x is not read."""
        loop = self.instructions[at : self.loop_ends.get(at, at) + 1]
        if "_".join(one.opname.removesuffix("_BORROW") for one in loop) != RELAY:
            return False
        names = {name for one in loop[1:-3] for name in variables_of(one)}
        return len(names) == 1 and names <= self.dead[self.jumps[at]]

    def assigned_in(self, loop: int) -> list[str]:
        """The variables that a loop assigns."""
        body = self.instructions[loop : self.loop_ends[loop] + 1]
        return [one.argval for one in body if one.opname == "STORE_FAST"]


def listing(code: CodeType) -> Listing:
    return cached_listing(code, code.co_filename, code.co_qualname)


@functools.lru_cache(maxsize=512)
def cached_listing(code: CodeType, *names: str) -> Listing:
    """Code objects can be equal though their names differ."""
    return Listing(code)
