"""Cuts wide ranges down to what the sums allow, so that a model may be small enough to count."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from clew.models.constraints.objectives import ScaledObjective
from clew.models.constraints.plain import AsWritten
from clew.models.constraints.rules import (
    AllDifferent,
    Fractional,
    Linear,
    Rule,
    Table,
    all_different,
)
from clew.models.constraints.variables import MAX_VALUES, Variables
from clew.models.constraints.wide import WideVariables

MAX_ROUNDS = 100  # since two sums can take turns to shave off one value


def narrowed(model: AsWritten, wide: WideVariables) -> AsWritten | None:
    """A model with the same solutions whose values can be listed, if the sums leave so few."""
    domains = [*wide.domains]
    sums = [rule for rule in model.rules if type(rule) is Linear]
    for _ in range(MAX_ROUNDS):
        before = domains.copy()
        for rule in sums:
            tighten(rule, domains)
        if domains == before:
            break
    if not all(domains):
        domains = [() for _ in domains]
    if sum(map(len, domains)) > MAX_VALUES:
        return None
    variables = Variables(dict(zip(wide.names, domains, strict=True)))
    literals: dict[int, int] = {}  # the new for the old
    for variable, (old, new) in enumerate(zip(wide.domains, domains, strict=True)):
        first = old.index(new[0]) if new and isinstance(old, range) else 0
        literals.update(
            zip(wide.literals[variable][first:], variables.literals[variable], strict=False)
        )
    twin = copy.copy(model)
    twin.variables = variables
    twin.rules = [restated(rule, variables, literals) for rule in model.rules]
    if isinstance(objective := model.objective, ScaledObjective):
        numbers = renumbered(objective.scaled.numbers, literals)
        twin.objective = replace(objective, scaled=objective.scaled._replace(numbers=numbers))
    return twin


def tighten(rule: Linear, domains: list[Sequence[Any]]) -> None:
    """Keep of each range the values that the other terms can make up to the sum."""
    if not all(domains[variable] for variable in rule.scope):
        return
    terms = [*zip(rule.scope, rule.factors, strict=True)]
    ends = [sorted([factor * domains[v][0], factor * domains[v][-1]]) for v, factor in terms]
    least, most = sum(low for low, _ in ends), sum(high for _, high in ends)
    for (variable, factor), (own_least, own_most) in zip(terms, ends, strict=True):
        if factor and isinstance(domain := domains[variable], range):
            low, high = rule.low - (most - own_most), rule.high - (least - own_least)
            low, high = (low, high) if factor > 0 else (-high, -low)
            domains[variable] = between(domain, -(-low // abs(factor)), high // abs(factor))


def between(values: range, low: int, high: int) -> range:
    """Of a rising range."""
    first, last = -((values.start - low) // values.step), (high - values.start) // values.step
    return values[max(first, 0) : max(last + 1, 0)]


def restated(rule: Rule, variables: Variables, literals: dict[int, int]) -> Rule:
    match rule:
        case AllDifferent():
            return all_different(variables, rule.scope)
        case Table():
            rows = (row for row in rule.rows if all(literal in literals for literal in row))
            return Table(variables, rule.scope, {tuple(literals[x] for x in row) for row in rows})
        case Fractional():
            return replace(rule, variables=variables, numbers=renumbered(rule.numbers, literals))
    return replace(rule, variables=variables)


def renumbered(numbers: dict[int, int], literals: dict[int, int]) -> dict[int, int]:
    return {literals[old]: number for old, number in numbers.items() if old in literals}
