"""Fractions, for inlining. One is a `Row` of its numerator and denominator, in lowest terms."""

from __future__ import annotations

import sys
from fractions import Fraction
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.flow import by_cases
from clew.compiler.frontend.registry import primitive, replaces
from clew.compiler.frontend.scalars import as_int, as_value
from clew.compiler.ir import Fault
from clew.compiler.library.integers import gcd
from clew.compiler.library.primitives import may_be_real, require
from clew.compiler.values import Refusal, Row, Value, as_row, is_fraction, is_numpy, is_real

MODULUS = sys.hash_info.modulus


@primitive
def joined(b: Builder, top: Value, bottom: Value) -> Row:
    return Row((top, bottom), Fraction)


@primitive
@by_cases
def terms(b: Builder, number: Value) -> Row:
    """Those of a fraction or a whole number."""
    if is_fraction(number):
        return Row(as_row(number).items)  # type: ignore[union-attr]
    if is_real(number) or is_numpy(number):
        raise Refusal("uses a Fraction with a float or with a NumPy number")
    return Row((as_value(as_int(b, number)), 1))


def reduced(top: int, bottom: int) -> Any:
    require(bottom != 0)
    common = gcd(top, bottom) * (-1 if bottom < 0 else 1)
    return joined(top // common, bottom // common)


@replaces(Fraction, folds=True)
def new_fraction(numerator: Any = 0, denominator: Any = 1) -> Any:
    return truediv(numerator, denominator)


def add(x: Any, y: Any) -> Any:
    (a, b), (c, d) = terms(x), terms(y)
    return reduced(a * d + c * b, b * d)


def sub(x: Any, y: Any) -> Any:
    return add(x, -y)


def mul(x: Any, y: Any) -> Any:
    (a, b), (c, d) = terms(x), terms(y)
    return reduced(a * c, b * d)


def truediv(x: Any, y: Any) -> Any:
    (a, b), (c, d) = terms(x), terms(y)
    return reduced(a * d, b * c)


def floordiv(x: Any, y: Any) -> Any:
    (a, b), (c, d) = terms(x), terms(y)
    return a * d // (b * c)


def mod(x: Any, y: Any) -> Any:
    (a, b), (c, d) = terms(x), terms(y)
    return reduced(a * d % (b * c), b * d)


def power(x: Any, exponent: Any) -> Any:
    (a, b), times = terms(x), abs(exponent | 0)
    return joined(a**times, b**times) if exponent >= 0 else reduced(b**times, a**times)


def neg(x: Any) -> Any:
    a, b = terms(x)
    return joined(-a, b)


OPERATORS = {f.__name__: f for f in (add, sub, mul, truediv, floordiv, mod)} | {"pow": power}


def comparable(x: Any, y: Any) -> tuple[Any, Any]:
    """Two ints or floats in the same order. Rounding keeps the order, unless it makes a tie."""
    if may_be_real(x):
        return comparable(y, x)[::-1]
    a, b = terms(x)
    if may_be_real(y):
        require(a / b != y or b & b - 1 == 0, Fault.INEXACT)
        return a / b, y
    c, d = terms(y)
    return a * d, c * b


def as_whole(x: Any) -> Any:
    a, b = terms(x)
    return a // b if a >= 0 else -(-a // b)


def as_real(x: Any) -> Any:
    a, b = terms(x)
    return a / b


def as_text(x: Any, quotes: bool) -> str:
    a, b = terms(x)
    return f"Fraction({a}, {b})" if quotes else str(a) if b == 1 else f"{a}/{b}"


def residue(x: Any) -> Any:
    """The whole number that hashes as a fraction does: the quotient of its terms, modulo a prime.

    Some multiple of the prime, added to the numerator, makes that a plain quotient. Euclid's
    algorithm finds which, with no number that outgrows a word while the terms are small.
    """
    a, b = terms(x)
    whole, rest = divmod(MODULUS, b)
    common, other, inverse, following = rest, b, 1, 0
    while other:
        inverse, following = following, inverse - common // other * following
        common, other = other, common % other
    require(common == 1, Fault.INEXACT)
    times = -abs(a) * inverse % b
    size = (times * whole + (times * rest + abs(a)) // b) % MODULUS
    return -size if a < 0 else size
