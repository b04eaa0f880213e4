"""A model whose variables are all ints, with the few kinds of rule that a solver knows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import gcd, inf
from typing import Any, NamedTuple

from clew.models.constraints.rules import Rule
from clew.models.constraints.variables import Scope

LARGEST = 1 << 60  # of any number or part of a sum, so that the difference of two fits a word
ROUGH_BITS = 26
NO_FLAG = -1
Factors = dict[int, int]  # by variable


class Unfit(Exception):
    """A rule cannot be written in this way."""


class Sum(NamedTuple):
    """A sum lies from `low` to `high`. With a flag, that is 1 if it is at most `high`, else 0."""

    factors: Factors
    low: int
    high: int
    flag: int = NO_FLAG


class Rough(NamedTuple):
    """A sum without the low bits of its factors, and the least and most that those can add."""

    factors: Factors
    shift: int
    least: int
    most: int

    def span(self, low: int, high: int) -> tuple[int, int]:
        """Where it lies, if the exact sum lies from `low` to `high`."""
        return low - self.most >> self.shift, high - self.least >> self.shift


@dataclass(eq=False)
class Relation:
    """The rows that some tables share. Only a pair lists those that are forbidden."""

    columns: list[Sequence[int]]  # the domains
    rows: list[tuple[int, ...]]
    allowed: bool = True


@dataclass
class Flat:
    """The variables' domains, each ascending, and the rules."""

    domains: list[Sequence[int]] = field(default_factory=list)
    sums: list[Sum] = field(default_factory=list)
    products: list[Scope] = field(default_factory=list)  # two variables, and their product
    tables: list[tuple[Scope, Relation]] = field(default_factory=list)
    groups: list[Scope] = field(default_factory=list)  # of variables that all differ
    asked: list[tuple[Scope, Rule]] = field(default_factory=list)  # which only Python can judge
    prices: Factors = field(default_factory=dict)  # whose sum is to be least
    defined: dict[object, int] = field(default_factory=dict)  # variables, by what they stand for

    def variable(self, domain: Sequence[int]) -> int:
        if max(-domain[0], domain[-1]) > LARGEST:
            raise Unfit
        self.domains.append(domain)
        return len(self.domains) - 1

    def between(self, low: int, high: int) -> int:
        return self.variable(range(low, high + 1))

    def ends(self, factors: Factors, largest: float = LARGEST) -> tuple[int, int]:
        """The least and the greatest value of a sum."""
        least = most = reach = 0
        for variable, factor in factors.items():
            one, other = factor * self.domains[variable][0], factor * self.domains[variable][-1]
            if one > other:
                one, other = other, one
            least, most = least + one, most + other
            reach += max(other, -one, abs(factor))
        if reach > largest:
            raise Unfit
        return least, most

    def rough(self, factors: Factors) -> Rough:
        """For a sum whose numbers are too long."""
        reach = sum(max(map(abs, self.ends({v: f}, inf))) for v, f in factors.items())
        shift = max(reach.bit_length() - ROUGH_BITS, 0)
        rest = {variable: factor % (1 << shift) for variable, factor in factors.items()}
        short = {variable: factor >> shift for variable, factor in factors.items()}
        return Rough({v: f for v, f in short.items() if f}, shift, *self.ends(rest, inf))

    def bound(self, factors: Factors, low: int, high: int) -> None:
        """Require a sum to lie in a range."""
        divisor = gcd(*factors.values()) or 1
        factors = {variable: factor // divisor for variable, factor in factors.items() if factor}
        low, high, (least, most) = -(-low // divisor), high // divisor, self.ends(factors)
        if low > most or high < least or low > high:
            self.sums.append(Sum({}, 1, 1))
        elif low > least or high < most:
            self.sums.append(Sum(factors, max(low, least), min(high, most)))

    def total(self, factors: Factors, constant: int = 0) -> int:
        """A variable that equals a sum."""
        if [*factors.values()] == [1] and not constant:
            return next(iter(factors))
        if (key := (frozenset(factors.items()), constant)) not in self.defined:
            least, most = self.ends(factors)
            made = self.between(least + constant, most + constant)
            self.bound(factors | {made: -1}, -constant, -constant)
            self.defined[key] = made
        return self.defined[key]

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        """Takes back all that a block adds, if it raises."""
        lists: list[list[Any]] = [self.domains, self.sums, self.products, self.tables]
        sizes, known = [*map(len, lists)], len(self.defined)
        try:
            yield
        except Unfit:
            for items, size in zip(lists, sizes, strict=True):
                del items[size:]
            while len(self.defined) > known:
                self.defined.popitem()
            raise
