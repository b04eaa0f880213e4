"""Rounding, and the functions of `math` on floats, for inlining. Each gives Python's every bit."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import partial
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.registry import handles, primitive, replaces
from clew.compiler.frontend.scalars import as_float, magnitude_below
from clew.compiler.ir import Fault
from clew.compiler.library.primitives import any_order, may_be_real, require
from clew.compiler.values import Kind, Refusal, Value, Word, is_numpy

INEXACT = Fault.INEXACT
POWERS_OF_TEN = tuple(float(10**n) for n in range(23))  # all that a float holds exactly


@primitive
def operation(b: Builder, name: str, *numbers: Value) -> Word:
    """One of the operations on floats, which can neither overflow nor give NaN."""
    return Word(b.emit(name, *(as_float(b, number) for number in numbers)), Kind.FLOAT)


@primitive
def from_c(b: Builder, name: str, *numbers: Value) -> Word:
    """A function that Python takes from the C library. It mostly raises if that is not finite."""
    result: Word = operation(b, name, *numbers)
    b.check(magnitude_below(b, result.reg, math.inf))
    return result


def of_one(name: str, b: Builder, x: Value, /) -> Value:
    return from_c(b, name, x)


for name in "exp", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan":
    handles(getattr(math, name), folds=True)(partial(of_one, name))


def real(x: float) -> Any:
    """`float(x)`, but not of a string."""
    return operation("move", x)


replaces(math.fabs, folds=True)(lambda x, /: operation("fabs", x))
replaces(math.fmod, folds=True)(lambda x, y, /: from_c("fmod", x, y))
replaces(math.pow, folds=True)(lambda x, y, /: from_c("fpow", x, y))
replaces(math.radians, folds=True)(lambda x, /: real(x) * (math.pi / 180))
replaces(math.degrees, folds=True)(lambda x, /: real(x) * (180 / math.pi))
replaces(math.isinf, folds=True)(lambda x, /: math.fabs(x) == math.inf)
replaces(math.isfinite, folds=True)(lambda x, /: math.fabs(x) < math.inf)
replaces(math.isnan, folds=True)(lambda x, /: real(x) != real(x))


@replaces(math.log, folds=True)
def log(x: float, /, *base: float) -> Any:
    return from_c("log", x) / from_c("log", *base) if base else from_c("log", x)


# A word that holds ints and floats in turn loses the sign of a zero, so none may depend on that.


@replaces(math.copysign, folds=True)
def copysign(x: float, y: float, /) -> Any:
    require(not may_be_real(y) or y, INEXACT)
    return operation("copysign", x, y)


@replaces(math.atan2, folds=True)
def atan2(y: float, x: float, /) -> Any:
    require(not (may_be_real(x) or may_be_real(y)) or y or x > 0, INEXACT)
    return from_c("atan2", y, x)


@replaces(math.isclose, folds=True)
def isclose(a: float, b: float, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    require(rel_tol >= 0 and abs_tol >= 0)
    if math.isinf(a) or math.isinf(b):
        return a == b
    gap = math.fabs(float(b) - float(a))
    return gap <= math.fabs(rel_tol * b) or gap <= math.fabs(rel_tol * a) or gap <= abs_tol


# Sums and products that keep their rounding errors


def two_sum(x: float, y: float) -> tuple[float, float]:
    """Knuth's: the rounded sum, and what it lacks of the true one."""
    total = x + y
    from_y = total - x
    return total, (x - (total - from_y)) + (y - from_y)


def halves(x: float) -> tuple[float, float]:
    """Veltkamp's split into two floats of 26 bits, whose products are exact."""
    scaled = x * (2.0**27 + 1)
    high = scaled - (scaled - x)
    return high, x - high


def two_product(x: float, y: float) -> tuple[float, float]:
    """Dekker's: the rounded product, and what it lacks of the true one."""
    (a, b), (c, d), product = halves(x), halves(y), x * y
    return product, a * c - product + a * d + b * c + b * d


@replaces(math.fsum, folds=True)
def fsum(items: Iterable[float], /) -> float:
    """The true sum, rounded once. It must fit in two floats."""
    high = low = 0.0
    for item in any_order(items):
        high, carry = two_sum(high, real(item))
        low, lost = two_sum(low, carry)
        require(not lost, INEXACT)
    return high + low


def norm(vector: Iterable[float]) -> float:
    """A vector's length, correctly rounded.

    Each version of CPython has its own way to some 100 bits of it, and rounds those. So they all
    agree with this, unless the length is next to halfway between two floats, and there it faults.
    """
    high = low = 0.0
    for at, x in enumerate(vector):
        require(at < 1000 and (1e-100 < math.fabs(x) < 1e100 or not x), INEXACT)
        square, error = two_product(x, x)
        high, carry = two_sum(high, square)
        low += carry + error
    if not high:
        return 0.0
    root = math.sqrt(high)
    square, error = two_product(root, root)
    step, doubt = (high - square - error + low) / (root + root), root * 2.0**-75  # Newton's
    require(root + (step - doubt) == root + (step + doubt), INEXACT)
    return root + step


@replaces(math.hypot, folds=True)
def hypot(*vector: float) -> float:
    return norm(map(real, vector))


@replaces(math.dist, folds=True)
def dist(p: Iterable[float], q: Iterable[float], /) -> float:
    return norm(real(x) - real(y) for x, y in zip(p, q, strict=True))


# Rounding


@replaces(math.trunc, folds=True)
def trunc(x: float, /) -> int:
    return int(+python_number(x))


@replaces(math.floor, folds=True)
def floor(x: float) -> int:
    return int(x) - (int(x) > +x)


@replaces(math.ceil, folds=True)
def ceil(x: float) -> int:
    return int(x) + (int(x) < +x)


@replaces(round, folds=True)
def rounded(number: Any, ndigits: int | None = None) -> Any:
    if ndigits is None:
        whole = nearest(abs(number), 0)
        return -whole if number < 0 else whole
    if may_be_real(python_number(number)):
        return to_places(number, ndigits)
    number = number | 0  # which refuses a Fraction
    if ndigits | 0 >= 0:
        return number
    unit = 10**-ndigits
    units, rest = divmod(number, unit)
    return unit * (units + (2 * rest + units % 2 > unit))


def nearest(x: float, error: float) -> int:
    """The whole number nearest to `x + error`, for x from 0 up. A half goes to the even one."""
    whole = int(x)
    twice = 2 * (x - whole)
    return whole + (twice > 1 or (twice == 1 and (error > 0 if error else whole % 2 == 1)))


def to_places(x: float, places: int) -> Any:
    """Python rounds the true decimal value, and then takes the float nearest to that."""
    require(places >= 0, INEXACT)
    scale = POWERS_OF_TEN[places]
    if operation("floor", x) == x:
        return x  # which may be an int
    return operation("copysign", in_units(x, places) / scale, x)


def in_units(x: float, places: int) -> int:
    """The true size of a float, rounded to whole units of a decimal place."""
    scaled, error = two_product(math.fabs(x), POWERS_OF_TEN[places])
    require(scaled < 2.0**52, INEXACT)
    return nearest(scaled, error)


@primitive
def python_number(b: Builder, number: Value) -> Value:
    """The same number, which is refused if it is NumPy's."""
    if is_numpy(number):
        raise Refusal("rounds a NumPy number (convert it with `float`)")
    return number
