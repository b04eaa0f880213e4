"""Finds the values that are never negative, and those that may wrap without anyone noticing."""

from collections import defaultdict

from clew.compiler.backend.routines import data_flow
from clew.compiler.ir import Function, Op, Operand, Reg, registers
from clew.compiler.operations import OPERATIONS, Trait, having

MODULAR, NONNEGATIVE, FLOAT_OPS = map(having, (Trait.MODULAR, Trait.NONNEGATIVE, Trait.FLOAT))
SIGNED_CELL_OPS = {"wrap", *FLOAT_OPS}  # whatever the word, they work on 64 signed bits


def nonnegatives(functions: list[Function], first: dict[str, list[int]]) -> set[Reg]:
    """The registers that are from 0 up in Python, by induction from the first words of some
    shapes: whatever is pushed as a shape comes back as an input of that shape."""
    ops = [op for function in functions for op in data_flow(function)]
    readers = defaultdict(list)
    for function in functions:
        for shape, regs in function.inputs.items():
            for at, reg in enumerate(regs):
                readers[shape, at].append(reg)
    found = {op.dest for op in ops if op.dest}.union(*readers.values())
    for shape, words in first.items():
        found -= {reg for at, word in enumerate(words) if word < 0 for reg in readers[shape, at]}

    def is_nonnegative(operand: Operand) -> bool:
        return operand >= 0 if isinstance(operand, int) else operand in found

    def gives_nonnegative(op: Op) -> bool:
        if letters := OPERATIONS[op.name].keeps_sign:
            return all(is_nonnegative(op.args["xyz".index(letter)]) for letter in letters)
        if op.name == "load":
            return bool(op.note) and op.note.low >= 0
        return op.name in NONNEGATIVE or (op.name == "and" and any(map(is_nonnegative, op.args)))

    before = -1
    while len(found) != before:
        before = len(found)
        for op in ops:
            if op.dest in found and not gives_nonnegative(op):
                found.remove(op.dest)
            for at, word in enumerate(op.args if op.name == "push" else ()):
                found.difference_update(() if is_nonnegative(word) else readers[op.note[1], at])
    return found


class Exactness:
    """Which values must be held exactly. The rest matter only in their low bits, so they may
    wrap: in `~(left << 1) & full`, what is shifted out of the word is never seen.

    That holds from call to call too, since a pushed word comes back as an input.
    """

    def __init__(self, functions: list[Function], nonnegative: set[Reg]) -> None:
        self.nonnegative, self.functions = nonnegative, functions
        self.ops = [op for function in functions for op in data_flow(function)]
        self.overflowing: set[Reg | None] = (
            set()
        )  # a guess at those that are negative or outgrow a word
        for op in self.ops:
            spread = all if op.name == "and" else any
            source = op.name == "shl" or (op.name == "sub" and op.args[0] == 0)
            if source or (op.name in MODULAR and spread(map(self.may_overflow, op.args))):
                self.overflowing.add(op.dest)
        self.exact = set(registers(b.condition for f in functions for b in f.blocks))
        ops, before = self.ops[::-1], -1
        while len(self.exact) != before:
            before = len(self.exact)
            for op in ops:
                self.exact.update(registers([op.guard, *self.needs(op)]))
            ops = [op for op in ops if op.name in MODULAR or op.name == "push"]

    def needs(self, op: Op) -> list[Operand]:
        """The operands that an op needs exactly."""
        if op.name == "push":
            return [arg for at, arg in enumerate(op.args) if self.is_read(op.note[1], at)]
        if op.name in ("offset", "scale"):
            return [*registers(op.args)]
        if op.name not in MODULAR:
            return list(op.args)
        if op.dest not in self.exact:
            return [op.args[1]] if op.name == "shl" else [op.args[0]] * (op.name == "select")
        if op.name == "and":  # An exact operand from 0 up clears all that the other lost.
            masks: list[Operand] = [arg for arg in op.args if isinstance(arg, int) and arg >= 0]
            tame: list[Operand] = [
                arg for arg in op.args if arg in self.nonnegative and not self.may_overflow(arg)
            ]
            return masks or tame or list(op.args)
        return list(op.args)

    def is_read(self, shape: str, at: int) -> bool:
        if any(shape in f.exact for f in self.functions):
            return True
        readers = [f.inputs[shape][at] for f in self.functions if shape in f.inputs]
        return not readers or any(reg in self.exact for reg in readers)

    def may_overflow(self, operand: Operand) -> bool:
        return operand < 0 if isinstance(operand, int) else operand in self.overflowing

    def constants(self) -> list[int]:
        """Numbers that a word must be able to hold."""
        found = [arg for op in self.ops for arg in self.needs(op) if isinstance(arg, int)]
        # These give any 64 bits, with a sign. Hash tables, which all wrap, rely on that for -1.
        return found + [-1 << 63] * any(op.name in SIGNED_CELL_OPS for op in self.ops)
