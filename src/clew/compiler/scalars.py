"""Arithmetic on single words: whole numbers, and floats where every digit is Python's."""

from __future__ import annotations

import math

from clew.compiler.flow import Flow
from clew.compiler.ir import Fault, Operand, Reg
from clew.compiler.shapes import ATOMS, FIRST_ATOM, float_bits
from clew.compiler.values import ANYTHING, Kind, Refusal, Unreachable, Value, Word, describe

LONGEST_SHIFT = 1 << 20
EXACT = 1 << 53  # floats hold every whole number below this
REAL_OPS = {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv", "pow": "fpow"}


class Scalars(Flow):
    def word(self, operand: Operand) -> Value:
        return operand if isinstance(operand, int) else Word(operand)  # type: ignore[arg-type]

    def test(self, name: str, *args: Operand) -> Word:
        return Word(self.emit(name, *args), Kind.BOOL)

    def kind(self, value: Value) -> Kind:
        kind = self.facts.shape(value)
        if not isinstance(kind, Kind):
            raise Refusal(f"uses {describe(value)} as a number")
        return kind

    def holds_atom(self, word: Word) -> Reg:
        return self.emit("below", self.emit("offset", word.reg, -FIRST_ATOM), ATOMS)

    def refuse_atom(self, word: Word) -> None:
        self.check(self.emit("eq", self.holds_atom(word), 0))

    def number(self, value: Value) -> Operand:
        """A whole number."""
        if type(value) in (int, bool):
            return int(value)
        if type(value) is Word:
            if value.kind is Kind.INT or value.kind is Kind.BOOL:
                return value.reg
            if value.kind & Kind.ATOM:
                self.refuse_atom(value)
            if Kind.FLOAT not in value.kind:
                return self.truncated(value) if Kind.INFINITE in value.kind else value.reg
        if value is ANYTHING:
            raise Unreachable
        if value is None or (type(value) is float and math.isinf(value)):
            raise self.fail()
        raise Refusal(f"uses {describe(value)} where only whole numbers compile")

    def arithmetic(self, name: str, x: Operand, y: Operand) -> Reg:
        if name in ("lshift", "rshift"):
            if not (isinstance(y, int) and 0 <= y < LONGEST_SHIFT):
                self.check(self.emit("below", y, LONGEST_SHIFT))
            name = "shl" if name == "lshift" else "shr"
        elif name in ("floordiv", "mod"):
            if isinstance(y, int) and y > 0 and y.bit_count() == 1:
                shift = y.bit_length() - 1
                return self.emit("and", x, y - 1) if name == "mod" else self.emit("shr", x, shift)
            self.check(y if isinstance(y, int) else self.emit("ne", y, 0))
        elif name in ("add", "sub") and isinstance(y, int) and y < 0:
            name, y = "sub" if name == "add" else "add", -y  # which unsigned words can do too
        return self.emit(name, x, y)

    def real(self, value: Value) -> Operand:
        """The bits of the float that equals a number."""
        if type(value) is not Word:
            return float_bits(value if self.kind(value) & Kind.REAL else self.number(value))  # type: ignore[arg-type]
        if value.kind & Kind.REAL:
            return value.reg
        x = self.number(value)
        small = self.emit("and", self.emit("le", -EXACT, x), self.emit("le", x, EXACT))
        self.check(small, Fault.INEXACT)
        return self.emit("float", x)

    def magnitude_below(self, bits: Operand, limit: float) -> Reg:
        return self.emit("lt", self.emit("and", bits, (1 << 63) - 1), float_bits(limit))

    def truncated(self, value: Word) -> Reg:
        self.check(self.magnitude_below(value.reg, EXACT), Fault.INEXACT)
        return self.emit("trunc", value.reg)

    def real_arithmetic(self, name: str, left: Value, right: Value) -> Word:
        x, y = self.real(left), self.real(right)
        if name == "truediv":
            self.check(self.emit("eq", self.emit("feq", y, 0), 0))
        result = self.emit(REAL_OPS[name], x, y)
        self.check(self.emit("feq", result, result))  # Containers find a NaN by its identity.
        one, other = self.kind(left), self.kind(right)
        if name == "pow":
            self.check(self.magnitude_below(result, math.inf))  # where Python mostly raises
            one |= Kind.FLOAT  # as `2 ** -1` is
        if name == "truediv" or not (one & Kind.WHOLE and other & Kind.WHOLE):
            infinite = name != "truediv" and Kind.FLOAT not in one | other
            return Word(result, Kind.INFINITE if infinite else Kind.FLOAT)
        # Both may stand for ints, which Python would not round.
        exact, finite = (self.magnitude_below(result, limit) for limit in (EXACT, math.inf))
        self.check(self.emit("eq", exact, finite), Fault.INEXACT)
        return Word(result, (one | other) & Kind.REAL | Kind.INT)
