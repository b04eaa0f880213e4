"""Arithmetic on single words: whole numbers, and floats where every digit is Python's."""

from __future__ import annotations

import math

from clew.compiler.frontend.builder import Builder
from clew.compiler.ir import Fault, Operand, Reg
from clew.compiler.shapes import ATOMS, FIRST_ATOM, float_bits
from clew.compiler.values import (
    ANYTHING,
    Kind,
    Refusal,
    Union,
    Unreachable,
    Value,
    Word,
    describe,
    is_int_member,
    unwrapped,
)

LONGEST_SHIFT = 1 << 20
EXACT = 1 << 53  # floats hold every whole number below this
FLOAT_OPS = {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv", "pow": "fpow"}
REAL_OPS = {*FLOAT_OPS, "floordiv", "mod"}  # the operators that floats have


def as_value(operand: Operand) -> Value:
    """A whole number as a value: the reverse of `as_int`."""
    return operand if isinstance(operand, int) else Word(operand)  # type: ignore[arg-type]


def emit_test(b: Builder, name: str, *args: Operand) -> Word:
    return Word(b.emit(name, *args), Kind.BOOL)


def kind_of(b: Builder, value: Value) -> Kind:
    kind = b.types.shape(value)
    if not isinstance(kind, Kind):
        raise Refusal(f"uses {describe(value)} as a number")
    return kind


def holds_atom(b: Builder, word: Word) -> Reg:
    """Whether a word is in the range that is reserved for atoms."""
    return b.emit("below", b.emit("offset", word.reg, -FIRST_ATOM), ATOMS)


def fault_on_atom(b: Builder, word: Word) -> None:
    b.check(b.emit("eq", holds_atom(b, word), 0))


def as_int(b: Builder, value: Value) -> Operand:
    """A whole number."""
    if type(value) in (int, bool):
        return int(value)
    if type(value) is Word:
        if value.kind is Kind.INT or value.kind is Kind.BOOL:
            return value.reg
        if value.kind & Kind.ATOM:
            fault_on_atom(b, value)
        if Kind.FLOAT not in value.kind:
            return truncated(b, value) if Kind.INFINITE in value.kind else value.reg
    if value is ANYTHING:
        raise Unreachable
    if is_int_member(value):
        return as_int(b, unwrapped(value))
    if type(value) is Union and (words := [v for v in value.options if type(v) is Word]):
        b.check(b.emit("eq", value.tag, value.options.index(words[0])), Fault.MIXED)
        return as_int(b, words[0])
    if value is None or (type(value) is float and math.isinf(value)):
        raise b.fail()
    raise Refusal(f"uses {describe(value)} where only whole numbers compile")


def arithmetic(b: Builder, name: str, x: Operand, y: Operand) -> Reg:
    """An operator on whole numbers, which faults where Python would raise."""
    if name in ("lshift", "rshift"):
        if not (isinstance(y, int) and 0 <= y < LONGEST_SHIFT):
            b.check(b.emit("below", y, LONGEST_SHIFT))
        name = "shl" if name == "lshift" else "shr"
    elif name in ("floordiv", "mod"):
        if isinstance(y, int) and y > 0 and y.bit_count() == 1:
            shift = y.bit_length() - 1
            return b.emit("and", x, y - 1) if name == "mod" else b.emit("shr", x, shift)
        b.check(y if isinstance(y, int) else b.emit("ne", y, 0))
    elif name in ("add", "sub") and isinstance(y, int) and y < 0:
        name, y = "sub" if name == "add" else "add", -y  # which unsigned words can do too
    return b.emit(name, x, y)


def as_float(b: Builder, value: Value) -> Operand:
    """The bits of the float that equals a number."""
    if type(value) is not Word:
        return float_bits(value if kind_of(b, value) & Kind.REAL else as_int(b, value))  # type: ignore[arg-type]
    if value.kind & Kind.REAL:
        return value.reg
    x = as_int(b, value)
    small = b.emit("and", b.emit("le", -EXACT, x), b.emit("le", x, EXACT))
    b.check(small, Fault.INEXACT)
    return b.emit("float", x)


def magnitude_below(b: Builder, bits: Operand, limit: float) -> Reg:
    return b.emit("lt", b.emit("and", bits, (1 << 63) - 1), float_bits(limit))


def truncated(b: Builder, value: Word) -> Reg:
    """`int` of a float."""
    b.check(magnitude_below(b, value.reg, EXACT), Fault.INEXACT)
    return b.emit("trunc", value.reg)


def float_divmod(b: Builder, x: Operand, y: Operand) -> tuple[Reg, Reg]:
    """`x // y` and `x % y` on floats, with each rounding where CPython has it."""
    emit, one = b.emit, float_bits(1.0)
    rest = emit("fmod", x, y)  # which is exact, but has the sign of x
    near = emit("fdiv", emit("fsub", x, rest), y)
    off = emit("flt", emit("fmul", rest, emit("copysign", one, y)), 0)
    rest = emit("select", off, emit("fadd", rest, y), rest)
    near = emit("select", off, emit("fsub", near, one), near)
    whole = emit("floor", near)
    short = emit("flt", float_bits(0.5), emit("fsub", near, whole))
    whole = emit("select", short, emit("fadd", whole, one), whole)
    return emit("copysign", whole, emit("fdiv", x, y)), emit("copysign", rest, y)


def real_arithmetic(b: Builder, name: str, left: Value, right: Value) -> Word:
    """An operator on numbers that may be floats."""
    one, other = kind_of(b, left), kind_of(b, right)
    if name not in FLOAT_OPS and Kind.FLOAT not in one | other:
        return Word(arithmetic(b, name, as_int(b, left), as_int(b, right)))
    x, y = as_float(b, left), as_float(b, right)
    if name in ("truediv", "floordiv", "mod"):
        b.check(b.emit("eq", b.emit("feq", y, 0), 0))
    if name in FLOAT_OPS:
        result = b.emit(FLOAT_OPS[name], x, y)
    else:
        result = float_divmod(b, x, y)[name == "mod"]
    b.check(b.emit("feq", result, result))  # Containers find a NaN by its identity.
    if name == "pow":
        b.check(magnitude_below(b, result, math.inf))  # where Python mostly raises
        one |= Kind.FLOAT  # as `2 ** -1` is
    if name == "truediv" or not (one & Kind.WHOLE and other & Kind.WHOLE):
        infinite = name != "truediv" and Kind.FLOAT not in one | other
        return Word(result, Kind.INFINITE if infinite else Kind.FLOAT)
    # Both may stand for ints, which Python would not round.
    exact, finite = (magnitude_below(b, result, limit) for limit in (EXACT, math.inf))
    b.check(b.emit("eq", exact, finite), Fault.INEXACT)
    return Word(result, (one | other) & Kind.REAL | Kind.INT)
