"""Writes a function of ints as sums, by running it on stand-ins down each of its paths.

A comparison becomes a flag: a variable that is 1 just where it holds. So `x + 3 <= y or y + 2 <= x`
is two flags, of which one must be 1, however many values x and y have.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial, reduce
from math import prod
from typing import Any, NoReturn, TypeAlias

from clew.models.constraints.solving.flat import LARGEST, Factors, Flat, Sum, Unfit
from clew.models.constraints.solving.sandbox import Sandbox
from clew.models.constraints.variables import Scope

MAX_PATHS, MAX_COMPARISONS = 300, 20_000  # for one function
MAX_POWER = 8
Operand: TypeAlias = "Number | int"


class Number:
    """Stands for an int: a constant plus factors times variables."""

    __slots__ = "constant", "factors", "tracer"

    def __init__(self, tracer: Tracer, factors: Factors, constant: int = 0) -> None:
        self.tracer, self.factors, self.constant = tracer, factors, constant

    def ends(self) -> tuple[int, int]:
        least, most = self.tracer.flat.ends(self.factors)
        return least + self.constant, most + self.constant

    def key(self) -> object:
        return frozenset(self.factors.items()), self.constant

    def is_bit(self) -> bool:
        least, most = self.ends()
        return least >= 0 and most <= 1

    def __add__(self, other: Operand) -> Number:
        other, factors = self.tracer.number(other), self.factors.copy()
        for variable, factor in other.factors.items():
            factors[variable] = factors.get(variable, 0) + factor
            if not factors[variable]:
                del factors[variable]
        return Number(self.tracer, factors, self.constant + other.constant)

    def __mul__(self, other: Operand) -> Number:
        other = self.tracer.number(other)
        if other.factors:
            return self.tracer.product(self, other) if self.factors else other * self
        times = other.constant
        factors = {variable: factor * times for variable, factor in self.factors.items() if times}
        return Number(self.tracer, factors, self.constant * times)

    def __neg__(self) -> Number:
        return self * -1

    def __sub__(self, other: Operand) -> Number:
        return self + -self.tracer.number(other)

    def __rsub__(self, other: Operand) -> Number:
        return -self + other

    def __pow__(self, power: Any) -> Any:
        if type(power) is not int or not 0 <= power <= MAX_POWER:
            raise Unfit
        return prod([self] * power)

    def __divmod__(self, other: Operand) -> tuple[Number, Number]:
        return self.tracer.divide(self, self.tracer.number(other))

    def __rdivmod__(self, other: Operand) -> tuple[Number, Number]:
        return self.tracer.divide(self.tracer.number(other), self)

    def __floordiv__(self, other: Operand) -> Number:
        return divmod(self, other)[0]

    def __rfloordiv__(self, other: Operand) -> Number:
        return self.__rdivmod__(other)[0]

    def __mod__(self, other: Operand) -> Number:
        return divmod(self, other)[1]

    def __rmod__(self, other: Operand) -> Number:
        return self.__rdivmod__(other)[1]

    def __abs__(self) -> Number:
        return self.tracer.greater(self, -self, floor=0)

    def __and__(self, other: Operand) -> Number:
        if not (self.is_bit() and self.tracer.number(other).is_bit()):
            raise Unfit
        return self + other >= 2

    def __or__(self, other: Operand) -> Number:
        return self + other - (self & other)

    def __le__(self, other: Operand) -> Number:
        return self.tracer.flag(self - other)

    def __gt__(self, other: Operand) -> Number:
        return 1 - (self <= other)

    def __lt__(self, other: Operand) -> Number:
        return self + 1 <= other

    def __ge__(self, other: Operand) -> Number:
        return 1 - (self < other)

    def __eq__(self, other: Operand) -> Number:  # type: ignore[override]
        return self.tracer.is_zero(self - other)

    def __ne__(self, other: Operand) -> Number:  # type: ignore[override]
        return 1 - (self == other)

    def __bool__(self) -> bool:
        return self.tracer.fork(self.truth())

    def truth(self) -> Number:
        return self if self.is_bit() else self != 0

    def __repr__(self) -> NoReturn:
        raise Unfit

    __radd__, __rmul__, __rand__, __ror__ = __add__, __mul__, __and__, __or__


class Tracer:
    """Adds functions to a flat model. Each variable that it makes has one value that fits."""

    def __init__(self, flat: Flat) -> None:
        self.flat = flat
        self.sandbox = Sandbox({max: partial(self.extreme, 1), min: partial(self.extreme, -1)})
        self.equates = False  # whether the latest function has asked if two numbers are equal
        self.comparisons = 0
        self.script: list[bool] = []  # the way to take at each fork of this path
        self.taken: dict[object, tuple[bool, Number]] = {}  # with what is 1 if it went the other

    def require(self, predicate: Callable[..., Any], scope: Scope) -> None:
        """On each path, the result is true or the path is not taken."""
        for astray, result in self.paths(predicate, scope):
            self.at_least(astray + (result.truth() if type(result) is Number else bool(result)), 1)

    def value(self, function: Callable[..., Any], scope: Scope) -> Factors:
        """A sum that differs from a function's result by a constant."""
        paths = [(astray, self.number(result)) for astray, result in self.paths(function, scope)]
        if len(paths) == 1:
            return paths[0][1].factors
        ends = [end for _, result in paths for end in result.ends()]
        made = self.of(self.flat.between(min(ends), max(ends)))
        for astray, result in paths:
            self.at_least(astray + (made == result), 1)
        return made.factors

    def paths(self, function: Callable[..., Any], scope: Scope) -> Iterator[tuple[Number, Any]]:
        """For each path, at how many forks the values would leave it, and what it returns."""
        self.equates, self.script, self.comparisons = False, [], 0
        for _ in range(MAX_PATHS):
            self.taken = {}
            try:
                result = self.sandbox.copy(function)(*map(self.of, scope))
            except Exception:
                raise Unfit from None
            yield sum((other for _, other in self.taken.values()), self.number(0)), result
            while self.script and not self.script[-1]:
                self.script.pop()
            if not self.script:
                return
            self.script[-1] = False
        raise Unfit

    def fork(self, bit: Number) -> bool:
        if not bit.factors:
            return bool(bit.constant)
        if (key := bit.key()) not in self.taken:
            if len(self.taken) == len(self.script):
                self.script.append(True)
            way = self.script[len(self.taken)]
            self.taken[key] = way, 1 - bit if way else bit
        return self.taken[key][0]

    def of(self, variable: int) -> Number:
        domain = self.flat.domains[variable]
        return (
            Number(self, {}, domain[0]) if domain[0] == domain[-1] else Number(self, {variable: 1})
        )

    def number(self, value: Any) -> Number:
        if type(value) is Number:
            return value
        if type(value) not in (int, bool):
            raise Unfit
        return Number(self, {}, int(value))

    def at_least(self, number: Number, least: int) -> None:
        self.flat.bound(number.factors, least - number.constant, LARGEST)

    def flag(self, number: Number) -> Number:
        """1 if a number is at most 0, and else 0."""
        flat, (least, most) = self.flat, number.ends()
        self.comparisons += 1
        if self.comparisons > MAX_COMPARISONS:
            raise Unfit
        if most <= 0 or least > 0:
            return self.number(most <= 0)
        if (least, most) == (0, 1):
            return 1 - number
        if number.factors[min(number.factors)] < 0:  # so that opposites share a variable
            return 1 - self.flag(1 - number)
        if (key := ("flag", number.key())) not in flat.defined:
            flat.defined[key] = made = flat.between(0, 1)
            flat.sums.append(Sum(number.factors, least - number.constant, -number.constant, made))
        return self.of(flat.defined[key])

    def is_zero(self, number: Number) -> Number:
        self.equates = True
        flat, bit = self.flat, (number <= 0) - (number < 0)
        if bit.is_bit():
            return bit
        if (key := ("zero", number.key())) not in flat.defined:
            flat.defined[key] = made = flat.between(0, 1)
            flat.bound(bit.factors | {made: -1}, -bit.constant, -bit.constant)
        return self.of(flat.defined[key])

    def product(self, one: Number, other: Number) -> Number:
        flat = self.flat
        x, y = sorted(flat.total(number.factors, number.constant) for number in (one, other))
        if (key := ("product", x, y)) not in flat.defined:
            corners = [a * b for a in one.ends() for b in other.ends()]
            flat.defined[key] = flat.between(
                max(min(corners), 0) if x == y else min(corners), max(corners)
            )
            flat.products.append((x, y, flat.defined[key]))
        return self.of(flat.defined[key])

    def divide(self, number: Number, divisor: Number) -> tuple[Number, Number]:
        """Only by what is always positive, so that nothing can raise."""
        flat, self.equates = self.flat, True
        if divisor.ends()[0] < 1:
            raise Unfit
        if is_new := (key := ("quotient", number.key(), divisor.key())) not in flat.defined:
            corners = [a // b for a in number.ends() for b in divisor.ends()]
            flat.defined[key] = flat.between(min(corners), max(corners))
            flat.between(0, divisor.ends()[1] - 1)
        quotient, rest = self.of(flat.defined[key]), self.of(flat.defined[key] + 1)
        if is_new:
            error = quotient * divisor + rest - number
            flat.bound(error.factors, -error.constant, -error.constant)
            self.at_least(divisor - rest, 1)
        return quotient, rest

    def greater(self, one: Number, other: Number, floor: int = -LARGEST) -> Number:
        flat, (least, most) = self.flat, (one - other).ends()
        if least >= 0 or most <= 0:
            return one if least >= 0 else other
        if (key := ("greater", one.key(), other.key())) not in flat.defined:
            low, high = map(max, one.ends(), other.ends())
            flat.defined[key] = flat.between(max(low, floor), high)
            made = self.of(flat.defined[key])
            self.at_least(made - one, 0)
            self.at_least(made - other, 0)
            self.at_least((made <= one) + (made <= other), 1)
        return self.of(flat.defined[key])

    def extreme(self, sign: int, *items: Any) -> Any:
        """`max`, or with a negative sign `min`, without a fork for each item."""
        numbers = [self.number(item) * sign for item in (items if len(items) > 1 else items[0])]
        return reduce(self.greater, numbers) * sign
