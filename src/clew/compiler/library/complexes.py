"""Complex numbers, for inlining. One is a `Row` of two floats, with signed zeros."""

from __future__ import annotations

import sys
from typing import Any

from clew.compiler.frontend.builder import Builder
from clew.compiler.frontend.registry import primitive, replaces
from clew.compiler.frontend.scalars import as_float
from clew.compiler.ir import Fault
from clew.compiler.library.primitives import require
from clew.compiler.values import Kind, Row, Value, Word, as_row, is_complex

MIXES = sys.version_info >= (3, 14)  # Before that, a real number is first made complex.
EXACT = 1 << 26  # Products of whole numbers below this are not rounded.


@primitive
def joined(b: Builder, real: Value, imag: Value) -> Row:
    return Row(
        tuple(Word(b.emit("move", as_float(b, x)), Kind.FLOAT) for x in (real, imag)), complex
    )


@primitive
def parts(b: Builder, number: Value) -> Row:
    """Its real and imaginary parts, as floats."""
    return Row((as_row(number) if is_complex(number) else joined(b, number, 0)).items)  # type: ignore[union-attr]


@primitive
def stays_real(b: Builder, number: Value) -> bool:
    return MIXES and not is_complex(number)


@replaces(complex, folds=True)
def new_complex(real: Any = 0, imag: Any = 0) -> Any:
    return joined(real, imag)


def add(x: Any, y: Any) -> Any:
    (a, b), (c, d) = parts(x), parts(y)
    return joined(a + c, d if stays_real(x) else b if stays_real(y) else b + d)


def sub(x: Any, y: Any) -> Any:
    (a, b), (c, d) = parts(x), parts(y)
    return joined(a - c, -d if stays_real(x) else b if stays_real(y) else b - d)


def mul(x: Any, y: Any) -> Any:
    """Of whole parts, since some builds of Python round each product and others only the sum."""
    (a, b), (c, d) = parts(x), parts(y)
    for part in a, b, c, d:
        require(-EXACT < part < EXACT and part == int(part), Fault.INEXACT)
    if stays_real(x):
        return joined(a * c, a * d)
    return joined(a * c, b * c) if stays_real(y) else joined(a * c - b * d, a * d + b * c)


def neg(z: Any) -> Any:
    a, b = parts(z)
    return joined(-a, -b)


def equal(x: Any, y: Any) -> Any:
    (a, b), (c, d) = parts(x), parts(y)
    return (a == c) & (b == d)


def attribute(z: Any, name: str) -> Any:
    a, b = parts(z)
    return a if name == "real" else b if name == "imag" else lambda: joined(a, -b)
