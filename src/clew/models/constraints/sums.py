"""Reads the numbers of a sum as they were typed, and scales them to ints."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import gcd, isfinite, lcm
from typing import Any, NamedTuple

from clew.models.constraints.variables import Variables
from clew.results import InputError

MAX_DIGITS = 15  # of a decimal that a float is sure to keep
MAX_SIMPLE = 10**8  # a numerator times its denominator, past which a fraction may fit by chance
Exact = int | Fraction


def number(given: Any, what: str = "a value") -> Any:
    """NumPy's numbers become Python's, which do not wrap around."""
    if type(given) in (int, float):
        return given
    if isinstance(given, str) or given is None:
        raise InputError(f"{what} must be a number, not {given!r}: give variables as terms")
    if getattr(given, "ndim", 0) or not hasattr(given, "item"):
        return given
    # A float32 prints as it was typed, but widens to other digits.
    is_float = getattr(getattr(given, "dtype", None), "kind", "") == "f"
    return float(str(given)) if is_float and not float(given).is_integer() else given.item()


def narrowed(value: float, dtype: str) -> Any:
    import numpy as np

    return np.dtype(dtype).type(value)


def as_typed(given: Any) -> Exact | None:
    """None for what is not a finite real number, and for a float that shows rounding.

    >>> as_typed(0.1), as_typed(1 / 3), as_typed(0.1 + 0.2)
    (Fraction(1, 10), Fraction(1, 3), None)
    """
    if isinstance(given, float):
        return typed_float(float(given))
    if isinstance(given, Decimal):
        return Fraction(given) if given.is_finite() else None
    return given if isinstance(given, Exact) else None


@lru_cache(1 << 12)
def typed_float(given: float) -> Exact | None:
    if not isfinite(given):
        return None
    if given.is_integer() and abs(given) <= 2**53:
        return int(given)
    if float(f"{given:.9g}") == given:  # too short to be a fraction in disguise
        return Fraction(Decimal(repr(given)))
    near = Fraction(given).limit_denominator(10**6)
    if float(near) == given and abs(near.numerator) * near.denominator <= MAX_SIMPLE:
        return near
    return Fraction(repr(given)) if float(f"{given:.{MAX_DIGITS}g}") == given else None


def is_computed(given: Any) -> bool:
    return isinstance(given, float) and isfinite(given) and as_typed(given) is None


def exactly(given: Any) -> Any:
    """As typed, or else the very number that a float holds, or else unchanged."""
    typed = as_typed(given)
    return typed if typed is not None else Fraction(given) if is_computed(given) else given


def scaled(numbers: Iterable[Exact]) -> tuple[list[int], int]:
    """The numerators over a common denominator, and that."""
    ratios = [number.as_integer_ratio() for number in numbers]
    common = lcm(*{denominator for _, denominator in ratios})
    return [numerator * (common // denominator) for numerator, denominator in ratios], common


class Scaled(NamedTuple):
    """A sum as `unit` times a sum of ints. `numbers` stand for the values of the variables that
    are not whole, by literal, and are the same in every sum."""

    factors: tuple[int, ...]
    numbers: dict[int, int]
    unit: Exact
    reach: int  # at least the size of any part of the sum of ints


class Terms:
    """Coefficients times variables. `dtypes` names the type of each domain of narrow floats."""

    def __init__(
        self, variables: Variables, terms: Mapping[Any, Any], dtypes: Mapping[Any, str]
    ) -> None:
        if not isinstance(terms, Mapping):
            raise InputError(
                "the terms must be a dict from each variable's name to its coefficient"
            )
        self.variables, self.scope = variables, variables.scope(terms)
        self.factors = tuple(number(factor, "a coefficient") for factor in terms.values())
        self.values: dict[int, Any] = {}  # by literal, for the variables that are not whole
        for v in self.scope:
            for literal in () if variables.whole[v] else variables.literals[v]:
                name, value = variables.pairs[literal]
                if isinstance(value, str) or value is None:
                    raise InputError(f"{name!r} may be {value!r}, which cannot be added")
                self.values[literal] = number(
                    narrowed(value, dtypes[name]) if name in dtypes else value
                )
        self.types = set(map(type, self.numbers()))
        self.is_whole = not self.values and self.types <= {int, bool}

    def numbers(self) -> tuple[Any, ...]:
        return *self.factors, *self.values.values()

    def scaled(self) -> Scaled | None:
        """None unless the coefficients are finite real numbers, and the values are as typed."""
        variables, factors = self.variables, [*map(exactly, self.factors)]
        if not all(isinstance(factor, Exact) for factor in factors):
            return None
        numbers: dict[int, int] = {}
        sizes = []
        for at, v in enumerate(self.scope):
            literals = variables.literals[v]
            if variables.whole[v]:
                own = variables.values_of([*literals[:1], *literals[-1:]])
            else:
                typed = []
                for literal in literals:
                    if (value := as_typed(self.values[literal])) is None:
                        return None
                    typed.append(value)
                own, denominator = scaled(typed)
                numbers.update(zip(literals, own, strict=True))
                factors[at] = Fraction(factors[at], denominator)
            sizes.append(max(map(abs, own), default=0))
        whole, denominator = scaled(factors)
        unit: Exact = 1
        if not self.is_whole:
            divisor = gcd(*whole) or 1
            whole, unit = [factor // divisor for factor in whole], Fraction(divisor, denominator)
        reach = sum(abs(factor) * size for factor, size in zip(whole, sizes, strict=True))
        return Scaled(tuple(whole), numbers, unit, reach)
