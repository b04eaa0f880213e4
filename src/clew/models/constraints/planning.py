"""Splits a model into independent parts, and picks the formulation that suits each."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod
from typing import TYPE_CHECKING

from clew.models.constraints.bundling import BundlingSweep
from clew.models.constraints.objectives import ScaledObjective
from clew.models.constraints.ordering import Part, narrow_order
from clew.models.constraints.rules import AllDifferent, Predicate, Rule
from clew.models.constraints.sweep import CountingSweep, Sweep
from clew.problem import Problem
from clew.results import InputError

if TYPE_CHECKING:
    from clew.models.constraints.model import Constraints

MAX_SWEPT = 10**7  # combinations in a part, for a sweep that cannot merge
MAX_REPEATS = 1000  # of the search of one part, under the solutions of those before it
MAX_TABLE, MAX_TABLES = 200_000, 1_000_000  # calls to tabulate one predicate, and all of them


class Plan:
    """`domains` are what the rules on one variable leave, and `parts` hold the other rules."""

    def __init__(self, model: Constraints) -> None:
        self.model = model
        self.domains = [list(literals) for literals in model.variables.literals]
        rules = [rule for rule in model.rules if len(rule.scope) != 1 or not self.applies(rule)]
        self.parts = split(len(self.domains), rules)
        self.impossible = not all(self.domains) or any(map(self.is_hopeless, rules))
        for rule in () if self.impossible else rules:
            if not rule.scope:
                rule.holds(())  # in case it raises

    def applies(self, rule: Rule) -> bool:
        (variable,) = rule.scope
        self.domains[variable], raised = rule.sift((), 0, self.domains[variable])
        return not raised

    def is_hopeless(self, rule: Rule) -> bool:
        if isinstance(rule, AllDifferent):
            kinds = {rule.kinds[literal] for v in rule.scope for literal in self.domains[v]}
            return len(kinds) < len(rule.scope)
        return not rule.scope and rule.verdict(()) is False

    def combinations(self, variables: tuple[int, ...] | list[int]) -> int:
        return prod(len(self.domains[variable]) for variable in variables)

    def formulation(self, verb: str) -> Problem:
        if verb == "best":
            return self.minimizing()
        merges = verb in ("count", "sample") and not self.model.hides
        cls = CountingSweep if verb == "count" else Sweep
        # Only a sweep merges where one part ends, and so spares searching the next anew.
        repeats = prod(sorted(self.combinations(part.variables) for part in self.parts)[:-1])
        insist = verb == "sample" and repeats > MAX_SWEPT
        if merges and (swept := self.sweep(self.parts, cls, insist)):
            return swept
        self.probe()
        swept = self.sweep(self.parts, cls) if not merges and self.is_small() else None
        return swept or self.propagation(self.parts)

    def bundled(self) -> Problem | None:
        if not self.is_small():
            return None
        self.probe()
        return self.sweep(self.parts, BundlingSweep)

    def probe(self) -> None:
        linked = [part for part in self.parts if part.rules]
        if self.combinations([v for part in linked[:-1] for v in part.variables]) > MAX_REPEATS:
            from clew.models.constraints.separating import put_doubtful_first

            put_doubtful_first(self, linked)

    def is_small(self) -> bool:
        """Whether a sweep will do even though it cannot merge."""
        sizes = (self.combinations(part.variables) for part in self.parts if part.rules)
        return not self.model.hides and max(sizes, default=0) <= MAX_SWEPT

    def factors(self) -> Iterator[Problem]:
        shown = set(self.model.shown)
        for part in sorted(self.parts, key=lambda part: len(part.variables)):
            swept = shown.issuperset(part.variables) and self.sweep([part], CountingSweep)
            yield swept or self.propagation([part])

    def sweep(self, parts: list[Part], cls: type[Sweep], insist: bool = False) -> Sweep | None:
        order: list[int] = []
        for part in parts:
            if self.impossible or (own := narrow_order(part, self.domains, insist)) is None:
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

    def minimizing(self, separately: bool = True) -> Problem:
        from clew.models.constraints.minimizing import LeastScaled, LeastSum, LeastValue
        from clew.models.constraints.separating import fix_cheapest

        if not (objective := self.model.objective):
            raise InputError("the model has nothing to minimize: call minimize first")
        self.probe()
        if separately and objective.factors is not None:
            fix_cheapest(self, objective)
        if self.impossible:
            return Impossible()
        if isinstance(objective, ScaledObjective):
            return LeastScaled(self.model, self.domains, self.tabulated(self.parts), objective)
        cls = LeastValue if objective.factors is None else LeastSum
        return cls(self.model, self.domains, self.tabulated(self.parts), objective)

    def tabulated(self, parts: list[Part]) -> list[Part]:
        """Predicates as tables, which prune sooner. That gains little unless the rest compile."""
        from clew.models.constraints.calls import can_inline

        rules = [rule for part in parts for rule in part.rules if isinstance(rule, Predicate)]
        calls = {rule: self.combinations(rule.scope) for rule in rules}
        small = [rule for rule in rules if calls[rule] <= MAX_TABLE]
        large = [rule.scope for rule in rules if calls[rule] > MAX_TABLE]
        if sum(map(calls.__getitem__, small)) > MAX_TABLES or not can_inline(large):
            return parts
        tables: dict[Rule, Rule] = {rule: rule.tabulated(self.domains) for rule in small}
        return [Part(part.variables, [tables.get(r, r) for r in part.rules]) for part in parts]


class Impossible(Problem):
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
