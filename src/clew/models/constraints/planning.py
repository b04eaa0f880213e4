"""Splits a model into independent parts, and makes formulations of them."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from math import prod
from typing import Any, cast

from clew.models.constraints.ordering import Ordering, Part
from clew.models.constraints.plain import AsWritten
from clew.models.constraints.rules import AllDifferent, Predicate, Rule, Table
from clew.models.constraints.sweep import CountingSweep, Sweep
from clew.models.constraints.variables import Scope
from clew.problem import Problem, Trusted
from clew.search.preparing import Preparation

MAX_SWEPT = 10**7  # combinations in a part, for a sweep that cannot merge
MAX_TABLE, MAX_TABLES = 200_000, 1_000_000  # calls to tabulate one predicate, and all of them


class Plan:
    """A model cut into independent parts, from which each formulation is made.

    `domains` are what the rules on one variable leave, and `parts` hold the other rules.
    """

    def __init__(self, model: AsWritten) -> None:
        self.model = copy.copy(model)  # later constraints must not change a search under way
        self.model.rules = model.rules[:]
        self.check_time = Preparation.current().check_time
        self.orderings: dict[int, Ordering] = {}
        self.domains: list[Any] = [
            own if model.variables.is_wide(variable) else list(own)
            for variable, own in enumerate(model.variables.literals)
        ]
        rules = [
            rule for rule in model.rules if len(rule.scope) != 1 or not self.narrow_domain(rule)
        ]
        self.parts = split(len(self.domains), rules)
        self.impossible = not all(self.domains) or any(map(self.is_hopeless, rules))
        for rule in () if self.impossible else rules:
            if not rule.scope:
                rule.holds(())  # in case it raises

    def narrow_domain(self, rule: Rule) -> bool:
        """Apply a rule on one variable. Return whether that is the end of it."""
        self.check_time()
        (variable,) = rule.scope
        if rule.variables.is_wide(variable):
            return False
        self.domains[variable], raised = rule.sift((), 0, self.domains[variable])
        return not raised

    def is_hopeless(self, rule: Rule) -> bool:
        if isinstance(rule, AllDifferent) and not any(map(rule.variables.is_wide, rule.scope)):
            kinds = {rule.kinds[literal] for v in rule.scope for literal in self.domains[v]}
            return len(kinds) < len(rule.scope)
        return not rule.scope and rule.verdict(()) is False

    def values(self, variable: int) -> Sequence[Any]:
        """Those that are left in a domain."""
        return self.model.variables.values_of(self.domains[variable])

    def combinations(self, variables: tuple[int, ...] | list[int]) -> int:
        return prod(len(self.domains[variable]) for variable in variables)

    def is_listable(self, part: Part) -> bool:
        return not any(map(self.model.variables.is_wide, part.variables))

    def has_large_part(self) -> bool:
        return any(self.combinations(p.variables) > MAX_SWEPT for p in self.parts if p.rules)

    def is_small(self) -> bool:
        """Whether a sweep will do even though it cannot merge."""
        return not (self.model.hides or self.has_large_part())

    def tied_by(self, scope: Scope) -> list[Part]:
        """The parts, if one more rule were on these variables."""
        tie = Table(self.model.variables, scope, set())
        parts = split(len(self.domains), [tie, *(r for part in self.parts for r in part.rules)])
        return [Part(p.variables, [r for r in p.rules if r is not tie]) for p in parts]

    def is_narrow(self, insist: bool = False, beam: bool = False) -> bool:
        """Whether the whole model can be swept."""
        if self.model.hides or self.impossible:
            return False
        return all(self.order(part, insist, beam) is not None for part in self.parts)

    def order(self, part: Part, insist: bool, beam: bool) -> list[int] | None:
        if id(part) not in self.orderings:
            self.check_time()
            self.orderings[id(part)] = Ordering(part, self.domains)
        ordering = self.orderings[id(part)]
        return (beam and ordering.beam) or ordering.narrow(insist)

    def sweep(self, parts: list[Part], cls: type[Sweep], insist: bool = False) -> Sweep | None:
        """A sweep over some parts, or None if they are too wide or the model is impossible."""
        order: list[int] = []
        for part in parts:
            if self.impossible or (own := self.order(part, insist, cls is BeamSweep)) is None:
                return None
            order += own
        order.sort(key=lambda variable: len(self.domains[variable]) > 1)  # constants go first
        rules = [rule for part in parts for rule in part.rules]
        return cls(self.model, self.domains, order, rules)

    def propagation(self, parts: list[Part]) -> Problem:
        from clew.models.constraints.propagation import Projection, Propagation

        if self.impossible:
            return Impossible()
        cls = Projection if self.model.hides else Propagation
        return cls(self.model, self.domains, self.tabulated(parts), self.model.shown)

    def tabulated(self, parts: list[Part]) -> list[Part]:
        """Predicates as tables, which prune sooner. That gains little unless the rest compile."""
        from clew.models.constraints.calls import can_inline

        rules = [rule for part in parts for rule in part.rules if isinstance(rule, Predicate)]
        calls = {rule: self.combinations(rule.scope) for rule in rules}
        small = [rule for rule in rules if calls[rule] <= MAX_TABLE]
        large = [rule.scope for rule in rules if calls[rule] > MAX_TABLE]
        if sum(map(calls.__getitem__, small)) > MAX_TABLES or not can_inline(large):
            return parts
        tables: dict[Rule, Rule] = {}
        for rule in small:
            self.check_time()
            tables[rule] = rule.tabulated(self.domains)
        return [Part(part.variables, [tables.get(r, r) for r in part.rules]) for part in parts]


class BeamSweep(CountingSweep, Trusted):
    """Takes a beam search's order where the greedy one is too wide. It only counts, since its
    solutions would come in another order."""

    def ladder(self) -> dict[str, Problem]:
        """For a checkpoint of format 1, which counted such a part by propagation."""
        plan = Plan(cast(AsWritten, self.owner.model))
        first = plan.model.variables.owners[self.steps[0].literals[0]]
        part = next(part for part in plan.parts if first in part.variables)
        return {"propagation": plan.propagation([part])}


class Impossible(Problem):
    """Stands for a model that is already known to have no solution."""

    def start(self) -> int:
        return 0

    def choices(self, state: int) -> tuple[()]:
        return ()

    def extend(self, state: int, choice: int) -> int:
        return state

    def is_solution(self, state: int) -> bool:
        return False

    def cost(self, state: int) -> int:
        return 0


def split(size: int, rules: list[Rule]) -> list[Part]:
    """The sets of variables that rules link, smallest first; then all that no rule mentions."""
    leaders = list(range(size))

    def leader(variable: int) -> int:
        while leaders[variable] != variable:
            leaders[variable] = leaders[leaders[variable]]
            variable = leaders[variable]
        return variable

    for rule in rules:
        for variable in rule.scope:
            leaders[leader(variable)] = leader(rule.scope[0])
    parts: dict[int, Part] = {}
    for rule in rules:
        if rule.scope:
            parts.setdefault(leader(rule.scope[0]), Part([], [])).rules.append(rule)
    free = Part([], [])
    for variable in range(size):
        parts.get(leader(variable), free).variables.append(variable)
    linked = sorted(parts.values(), key=lambda part: len(part.variables))
    return linked + [free] * bool(free.variables or not linked)
