"""Finds the values that may wrap around without anyone noticing."""

from clew.engine.compiler.ir import Function, Op, Operand, Reg, registers

# The low bits of these results depend only on the low bits of their operands.
MODULAR = {"add", "sub", "mul", "and", "or", "xor", "shl", "move", "select", "lowbit"}


class Exactness:
    """Which values must be held exactly. The rest matter only in their low bits, so they may
    wrap: in `~(left << 1) & full`, what is shifted out of the word is never seen.

    That holds from node to node too, since a pushed word comes back as an input.
    """

    def __init__(self, functions: list[Function], signed: bool) -> None:
        self.signed = signed
        self.functions = functions
        self.ops = [op for function in functions for op in function.ops()]
        self.tables = {
            op.dest for op in self.ops if op.name == "load" and op.note and op.note[0] >= 0
        }
        self.wild = self.find_wild()
        self.exact = set(registers(b.condition for f in functions for b in f.blocks))
        before = -1
        while len(self.exact) != before:
            before = len(self.exact)
            for op in reversed(self.ops):
                self.exact.update(registers([op.guard, *self.needs(op)]))

    def needs(self, op: Op) -> list[Operand]:
        """The operands that an op needs exactly."""
        if op.name == "push":
            return [arg for at, arg in enumerate(op.args) if self.is_read(op.note[1], at)]
        if op.name == "offset":
            return [*registers(op.args)]
        if op.name not in MODULAR:
            return list(op.args)
        if op.dest not in self.exact:
            return [op.args[1]] if op.name == "shl" else [op.args[0]] * (op.name == "select")
        if op.name == "and":  # An exact operand from 0 up clears all that the other lost.
            masks: list[Operand] = [arg for arg in op.args if isinstance(arg, int) and arg >= 0]
            masks = masks or [arg for arg in op.args if isinstance(arg, Reg) and arg in self.tables]
            tame = [] if self.signed else [arg for arg in op.args if not self.is_wild(arg)]
            return [*(masks or tame or op.args)]
        return list(op.args)

    def is_read(self, shape: str, at: int) -> bool:
        readers = [f.inputs[shape][at] for f in self.functions if shape in f.inputs]
        return shape == "choice" or any(reg in self.exact for reg in readers)

    def is_wild(self, operand: Operand) -> bool:
        return operand < 0 if isinstance(operand, int) else operand in self.wild

    def find_wild(self) -> set[Reg | None]:
        """A guess at the values that an unsigned word cannot hold."""
        self.wild = set()
        for op in self.ops:
            spread = all if op.name == "and" else any
            negated = op.name == "sub" and op.args[0] == 0
            if (
                op.name == "shl"
                or negated
                or (op.name in MODULAR and spread(map(self.is_wild, op.args)))
            ):
                self.wild.add(op.dest)
        return self.wild

    def constants(self) -> list[int]:
        return [arg for op in self.ops for arg in self.needs(op) if isinstance(arg, int)]
