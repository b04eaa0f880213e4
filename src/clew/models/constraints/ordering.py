"""Looks for an order of the variables in which a search has little to remember."""

from itertools import islice
from math import log2, prod
from typing import NamedTuple

from clew.models.constraints.rules import Linear, Rule

MAX_STATES = 100_000  # at one depth
MAX_SCOPE = 64  # of a rule that needs all its values at once
LOOKAHEAD = 32  # candidates for the next variable


class Part(NamedTuple):
    variables: list[int]
    rules: list[Rule]


def narrow_order(part: Part, domains: list[list[int]], insist: bool = False) -> list[int] | None:
    """An order with few states at each depth, if a greedy choice finds one, or if we `insist`,
    however many. A state holds each value that a later rule needs, and each unfinished sum."""
    waiting: dict[int, set[int]] = {v: set() for v in part.variables}  # its unplaced neighbors
    sums: dict[int, list[tuple[Linear, int]]] = {v: [] for v in part.variables}
    for rule in part.rules:
        if len(rule.scope) > MAX_SCOPE and not isinstance(rule, Linear):
            return None
        for at, variable in enumerate(rule.scope):
            if isinstance(rule, Linear):
                sums[variable].append((rule, rule.factors[at]))
            else:
                waiting[variable].update(rule.scope[:at], rule.scope[at + 1 :])
    neighbors = {variable: sorted(others) for variable, others in waiting.items()}
    size = {variable: log2(len(domains[variable])) for variable in part.variables}
    unplaced = dict.fromkeys(sorted(part.variables, key=lambda v: (len(neighbors[v]), size[v])))
    next_door: dict[int, None] = {}
    held: set[int] = set()
    totals: dict[Linear, Total] = {}
    order = []

    def growth(variable: int) -> tuple[float, int]:
        freed = sum(size[v] for v in held if waiting[v] == {variable})
        return size[variable] * bool(waiting[variable]) - freed, len(waiting[variable])

    while unplaced:
        variable = min(islice(next_door, LOOKAHEAD), key=growth, default=next(iter(unplaced)))
        order.append(variable)
        del unplaced[variable]
        next_door.pop(variable, None)
        for other in neighbors[variable]:
            waiting[other].remove(variable)
            if other in unplaced:
                next_door[other] = None
        held = {v for v in (*held, variable) if waiting[v]}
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
