"""Turns `linear(terms, relation, total)` into rules."""

import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor, prod
from typing import Any

from clew.models.constraints.rules import Fractional, Linear, Predicate, Rule, dot
from clew.models.constraints.sums import (
    Exact,
    Scaled,
    Terms,
    as_typed,
    exactly,
    is_computed,
    number,
)
from clew.models.constraints.variables import Scope, Variables
from clew.results import InputError

FEW = 10_000  # combinations, which are tried sooner than pruned
RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def linear(terms: Terms, relation: str, total: Any) -> list[Rule]:
    """Exact if every number is as typed. Floats that were computed are added up as Python does,
    since `3 * math.pi` equals three times `math.pi` in no other arithmetic."""
    if relation not in RELATIONS:
        raise InputError(f"the relation must be one of {', '.join(RELATIONS)}, not {relation!r}")
    total, scaled = number(total, "the total"), terms.scaled()
    if not terms.is_whole and any(map(is_computed, (*terms.numbers(), total))):
        return rounded(terms, scaled, relation, total)
    exact = exactly(total)
    if scaled and isinstance(exact, Exact):
        exact = exact if scaled.unit == 1 else Fraction(exact, scaled.unit)
        if relation != "!=":
            return [
                within(terms.variables, terms.scope, scaled, *span(relation, exact, scaled.reach))
            ]
        if exact != total or not terms.is_whole:
            total = int(exact) if exact.denominator == 1 else scaled.reach + 1  # out of reach
            return [comparison(terms, scaled.factors, relation, total, scaled.numbers)]
    if terms.is_whole:
        return [comparison(terms, terms.factors, relation, total, {})]
    return [unscaled(terms, relation, total)]


def span(relation: str, total: Exact, reach: int) -> tuple[int, int]:
    """The least and the greatest int that stand in a relation to a total."""
    low = -reach if "<" in relation else floor(total) + 1 if relation == ">" else ceil(total)
    high = reach if ">" in relation else ceil(total) - 1 if relation == "<" else floor(total)
    return low, high


def within(variables: Variables, scope: Scope, scaled: Scaled, low: int, high: int) -> Linear:
    given = variables, scope, scaled.factors, low, high
    return Fractional(*given, scaled.numbers) if scaled.numbers else Linear(*given)


def comparison(
    terms: Terms, factors: tuple[Any, ...], relation: str, total: Any, numbers: Mapping[int, Any]
) -> Predicate:
    """A sum as a predicate, in which `numbers` replace the values of their literals."""
    variables, scope, compare = terms.variables, terms.scope, RELATIONS[relation]
    if not numbers:
        return Predicate(variables, scope, lambda *values: compare(dot(factors, values), total))
    tables = tuple(
        {variables.values[x]: numbers[x] for x in variables.literals[v] if x in numbers}
        for v in scope
    )

    def test(*values: Any) -> Any:
        pairs = zip(tables, values, strict=True)
        return compare(dot(factors, [own.get(value, value) for own, value in pairs]), total)

    return Predicate(variables, scope, test)


def unscaled(terms: Terms, relation: str, total: Any) -> Predicate:
    """For infinities, beside which the finite numbers are still exact, and for other types."""
    if not all(isinstance(x, int | float | Fraction | Decimal) for x in (*terms.numbers(), total)):
        return comparison(terms, terms.factors, relation, total, {})

    def read(given: Any) -> Any:
        return float(given) if (typed := as_typed(given)) is None else typed

    numbers = {literal: read(value) for literal, value in terms.values.items()}
    return comparison(terms, tuple(map(read, terms.factors)), relation, read(total), numbers)


def rounded(terms: Terms, scaled: Scaled | None, relation: str, total: Any) -> list[Rule]:
    """Floats have the last word, and ints prune what no rounding could let through."""
    plain = comparison(terms, terms.factors, relation, total, {})
    if not scaled or relation == "!=" or not isinstance(exact := exactly(total), Exact):
        return [plain]
    exact = Fraction(exact, scaled.unit)
    error = (scaled.reach + abs(exact)) * (len(terms.scope) + 2) / 2**50
    below, above = (span(relation, end, scaled.reach) for end in (exact - error, exact + error))
    loose = within(terms.variables, terms.scope, scaled, below[0], above[1])
    if below == above:
        return [loose]
    if prod(len(terms.variables.literals[v]) for v in terms.scope) <= FEW:
        return [plain]
    factors, less, equal, more = terms.factors, "<" in relation, "=" in relation, ">" in relation

    def judge(*values: Any) -> Any:  # the same as `plain`, in words that compile
        found = sum(factor * value for factor, value in zip(factors, values))  # noqa: B905
        return (less and found < total) or (equal and found == total) or (more and found > total)

    return [loose, Predicate(terms.variables, terms.scope, judge)]
