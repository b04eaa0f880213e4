"""Looks for an order of the variables in which a search has little to remember."""

from math import log2, prod
from typing import NamedTuple

from clew.models.constraints.rules import Linear, Rule
from clew.models.frontier.growing import least_held

MAX_STATES = 100_000  # at one depth
MAX_SCOPE = 64  # of a rule that needs all its values at once


class Part(NamedTuple):
    """Variables that no rule ties to any others, and their rules."""

    variables: list[int]
    rules: list[Rule]


def narrow_order(part: Part, domains: list[list[int]], insist: bool = False) -> list[int] | None:
    """An order with few states at each depth, if a greedy choice finds one, or if we `insist`,
    however many. A state holds each value that a later rule needs, and each unfinished sum."""
    neighbors: dict[int, set[int]] = {v: set() for v in part.variables}
    sums: dict[int, list[tuple[Linear, int]]] = {v: [] for v in part.variables}
    for rule in part.rules:
        if len(rule.scope) > MAX_SCOPE and not isinstance(rule, Linear):
            return None
        for at, variable in enumerate(rule.scope):
            if isinstance(rule, Linear):
                sums[variable].append((rule, rule.factors[at]))
            else:
                neighbors[variable].update(rule.scope[:at], rule.scope[at + 1 :])
    size = {variable: log2(len(domains[variable])) for variable in part.variables}
    totals: dict[Linear, Total] = {}
    order = []
    for variable, held in least_held(neighbors, size):
        order.append(variable)
        for rule, factor in sums[variable]:
            values = rule.numbers_of(domains[variable])
            totals[rule] = totals.get(rule, Total(0, 1, 1)).plus(factor, values)
            if totals[rule].terms == len(rule.scope):
                del totals[rule]
        states = prod(len(domains[v]) for v in held) * prod(t.size for t in totals.values())
        if states > MAX_STATES and not insist:
            return None
    return order


class Total(NamedTuple):
    """At most how many different values the first terms of a sum can have."""

    terms: int
    span: int
    size: int

    def plus(self, factor: int, values: list[int]) -> "Total":
        span = self.span + abs(factor) * (max(values) - min(values))
        return Total(self.terms + 1, span, min(span, self.size * len(values)))
