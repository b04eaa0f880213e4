"""Looks for an order of the variables in which a search has little to remember."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import log2, prod
from typing import NamedTuple

from clew.models.constraints.rules import Linear, Rule
from clew.models.frontier.growing import beam_search, least_held

MAX_STATES = 100_000  # at one depth
MAX_SCOPE = 64  # of a rule that needs all its values at once
BEYOND_MENDING = 10**7  # states in the greedy order, from which a beam search seldom helps
BREADTH, MAX_BEAM_VARIABLES = 50, 2000


class Part(NamedTuple):
    """Variables that no rule ties to any others, and their rules."""

    variables: list[int]
    rules: list[Rule]


class Ordering:
    """Orders a part as a graph, whose edges join the variables of each rule that is not a sum.

    A state holds each value that a later rule needs, and each unfinished sum.
    """

    def __init__(self, part: Part, domains: list[list[int]]) -> None:
        self.domains = domains
        self.neighbors: dict[int, set[int]] = {v: set() for v in part.variables}
        self.sums: dict[int, list[tuple[Linear, int]]] = {v: [] for v in part.variables}
        self.fits = all(len(r.scope) <= MAX_SCOPE or isinstance(r, Linear) for r in part.rules)
        for rule in part.rules if self.fits else ():
            for at, variable in enumerate(rule.scope):
                if isinstance(rule, Linear):
                    self.sums[variable].append((rule, rule.factors[at]))
                else:
                    self.neighbors[variable].update(rule.scope[:at], rule.scope[at + 1 :])

    def narrow(self, insist: bool = False) -> list[int] | None:
        """The greedy order, if it has few states at each depth, or if we `insist`."""
        if not self.fits:
            return None
        states, order = self.first
        return order if states <= MAX_STATES else [*self.greedy()] if insist else None

    @cached_property
    def beam(self) -> list[int] | None:
        """An order with few states where the greedy one has too many, if a beam search finds it."""
        if not self.fits or len(self.neighbors) > MAX_BEAM_VARIABLES:
            return None
        if not MAX_STATES < self.first[0] <= BEYOND_MENDING:
            return None
        # Backward, the vertices that wait outside the region are the variables that are held.
        states, order = self.measure(beam_search(self.neighbors, self.neighbors, BREADTH)[::-1])
        return order if states <= MAX_STATES else None

    @cached_property
    def first(self) -> tuple[int, list[int]]:
        return self.measure(self.greedy())

    def greedy(self) -> Iterator[int]:
        return least_held(self.neighbors, {v: log2(len(self.domains[v])) for v in self.neighbors})

    def measure(self, variables: Iterable[int]) -> tuple[int, list[int]]:
        """The most states at one depth, and the order. It stops where that is beyond mending."""
        domains, most, order = self.domains, 0, []
        waiting = {v: len(near) for v, near in self.neighbors.items()}
        held: list[int] = []
        totals: dict[Linear, Total] = {}
        for variable in variables:
            order.append(variable)
            for v in self.neighbors[variable]:
                waiting[v] -= 1
            held = [v for v in (*held, variable) if waiting[v]]
            for rule, factor in self.sums[variable]:
                values = rule.numbers_of(domains[variable])
                totals[rule] = totals.get(rule, Total(0, 1, 1)).plus(factor, values)
                if totals[rule].terms == len(rule.scope):
                    del totals[rule]
            states = prod(len(domains[v]) for v in held) * prod(t.size for t in totals.values())
            if (most := max(most, states)) > BEYOND_MENDING:
                break
        return most, order


class Total(NamedTuple):
    """At most how many different values the first terms of a sum can have."""

    terms: int
    span: int
    size: int

    def plus(self, factor: int, values: list[int]) -> "Total":
        span = self.span + abs(factor) * (max(values) - min(values))
        return Total(self.terms + 1, span, min(span, self.size * len(values)))
