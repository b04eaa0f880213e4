"""What `best` minimizes."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import partial
from numbers import Number
from typing import Any

from clew.models.constraints.calls import can_inline
from clew.models.constraints.linear import linear, within
from clew.models.constraints.rules import Predicate, Rule, dot
from clew.models.constraints.sums import Scaled, Terms, is_computed
from clew.models.constraints.variables import Scope, Variables
from clew.problem import Shared


@dataclass
class Objective(Shared):
    """A cost, as a function of some variables."""

    scope: Scope
    cost: Callable[..., Any]  # of the scope's values
    factors: tuple[int, ...] | None = None  # if it is a sum of whole numbers

    def prices(self) -> dict[int, int]:
        """The factors by variable, if there are any."""
        return dict(zip(self.scope, map(int, self.factors or ()), strict=False))

    def at(self, variables: Variables, literals: Mapping[int, int], less: int = 0) -> Any:
        """The cost, given each variable's literal, and with so much taken off its ints."""
        values = variables.values_of([literals[variable] for variable in self.scope])
        cost = self.cost(*values) if self.factors is None else dot(self.factors, values)
        return cost - less if less else cost

    def example(self, variables: Variables) -> Any:
        """A cost of the first values or the last. None if neither has one."""
        for end in 0, -1:
            with suppress(Exception):  # which is an error only for a solution
                cost = self.at(variables, {v: variables.literals[v][end] for v in self.scope})
                if isinstance(cost, Number | tuple):
                    return cost
        return None

    def at_most(self, variables: Variables, limit: Any) -> list[Rule]:
        """The rules that hold the cost to a limit."""
        if self.factors is None:
            cost = self.cost
            return [Predicate(variables, self.scope, lambda *values: cost(*values) <= limit)]
        names = [variables.names[variable] for variable in self.scope]
        return linear(
            Terms(variables, dict(zip(names, self.factors, strict=True)), {}), "<=", limit
        )


@dataclass
class ScaledObjective(Objective):
    """A sum that is searched in ints, and reported as a float, a fraction or a decimal."""

    scaled: Scaled = field(kw_only=True)
    kind: str = field(kw_only=True)

    def at(self, variables: Variables, literals: Mapping[int, int], less: int = 0) -> Any:
        own = (literals[variable] for variable in self.scope)
        whole = dot(
            self.scaled.factors, (self.scaled.numbers.get(x, variables.values[x]) for x in own)
        )
        return self.reported(whole - less)

    def reported(self, whole: int) -> Any:
        times, over = self.scaled.unit.as_integer_ratio()
        return quotient(whole * times, over, self.kind)

    def at_most(self, variables: Variables, limit: Any) -> list[Rule]:
        """By the cost as it is reported, which may have been rounded."""
        low, high = -self.scaled.reach - 1, self.scaled.reach  # around the most that will do
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if self.reported(middle) <= limit else (low, middle - 1)
        return [within(variables, self.scope, self.scaled, -self.scaled.reach, high)]


def quotient(total: int, over: int, kind: str) -> Any:
    if kind == "float":
        return total / over
    if kind == "Decimal":
        return Decimal(total) / over
    return Fraction(total, over) if kind == "Fraction" else total


def total(factors: tuple[Any, ...], *values: Any) -> Any:
    return dot(factors, values)


def of_terms(terms: Terms) -> Objective:
    """The objective for a sum, searched in ints where that is exact and pays."""
    scope, cost = terms.scope, partial(total, terms.factors)
    if terms.is_whole:
        return Objective(scope, cost, terms.factors)
    # Computed floats scale to ints too long for a compiled cost, so a few are faster as they are.
    compiles = can_inline([scope]) and any(map(is_computed, terms.factors))
    if compiles or not (scaled := terms.scaled()):
        return Objective(scope, cost)
    if scaled.reach * scaled.unit > sys.float_info.max and float in terms.types:
        return Objective(scope, cost)  # which overflows to infinity
    wanted = [k for k in (float, Fraction, Decimal) if any(issubclass(t, k) for t in terms.types)]
    kind = [*wanted, int][0].__name__
    return ScaledObjective(scope, cost, scaled.factors, scaled=scaled, kind=kind)


def numbers_in(objective: Objective) -> dict[int, int]:
    """The ints that stand for values of other types, by literal."""
    return objective.scaled.numbers if isinstance(objective, ScaledObjective) else {}
