"""Predicates that are not tabulated. Each is asked once it has one variable left."""

from __future__ import annotations

from collections.abc import Hashable

from clew.models.constraints.families import asker, family_of
from clew.models.constraints.rules import Predicate
from clew.models.constraints.store import Store
from clew.models.constraints.variables import Scope, Variables
from clew.problem import Shared

MAX_INLINED, MAX_ARGUMENTS = 8, 16


def can_inline(scopes: list[Scope]) -> bool:
    """Whether each predicate is worth compiling by itself, with its constants folded in."""
    return len(scopes) <= MAX_INLINED and all(len(scope) <= MAX_ARGUMENTS for scope in scopes)


class Values(Shared):
    """Each literal's value, without those of other variables, which might not compile."""

    def __init__(self, variables: Variables, scopes: list[Scope]) -> None:
        used, pairs = (
            set[int]().union(*scopes),
            zip(variables.owners, variables.values, strict=True),
        )
        self.of = [value if variable in used else 0 for variable, value in pairs]


class Family(Shared):
    """Predicates that are compiled as one. The first of them has the number `first`."""

    def __init__(self, rules: list[Predicate], first: int, values: Values) -> None:
        self.ask, self.constants = asker([rule.test for rule in rules], len(rules[0].scope))
        self.scopes, self.is_one = tuple(rule.scope for rule in rules), len(rules) == 1
        self.first, self.values = first, values

    def sift(self, rule: int, store: Store, chosen: list[int]) -> bool:
        """Remove what a predicate with one variable left rejects. Return whether it raised."""
        member = 0 if self.is_one else rule - self.first
        scope, left, place, last, raised = self.scopes[member], 0, 0, 0, False
        for at, variable in enumerate(scope):
            if store.cells[variable]:
                left, place, last = left + 1, at, variable
        if left == 1:
            ask, constants, of = self.ask, self.constants[member], self.values.of
            values = [of[chosen[variable]] for variable in scope]
            for literal in store.literals(last):
                values[place] = of[literal]
                try:
                    if not ask(constants, values):
                        store.remove(literal)
                except Exception:
                    raised = True
        return raised

    def confirm(self, chosen: list[int]) -> None:
        for member in range(len(self.scopes)):
            values = [self.values.of[chosen[variable]] for variable in self.scopes[member]]
            bool(self.ask(self.constants[member], values))


class Fork(Shared):
    """Finds a predicate's family by halves. Compiled code can call only functions that it knows."""

    def __init__(self, families: list[Family]) -> None:
        half = len(families) // 2
        self.cut = families[half].first
        self.lower, self.upper = tree(families[:half]), tree(families[half:])

    def sift(self, rule: int, store: Store, chosen: list[int]) -> bool:
        if rule < self.cut:
            return self.lower.sift(rule, store, chosen)
        return self.upper.sift(rule, store, chosen)

    def confirm(self, chosen: list[int]) -> None:
        self.lower.confirm(chosen)
        self.upper.confirm(chosen)


def tree(families: list[Family]) -> Family | Fork:
    return families[0] if len(families) == 1 else Fork(families)


class Calls(Shared):
    """One or more predicates. The store's cell `doubt` is 1 once one has raised on this path."""

    def __init__(self, variables: Variables, rules: list[Predicate], doubt: int) -> None:
        groups: dict[Hashable, list[Predicate]] = {}
        for rule in rules:
            key = family_of(rule.test, len(rule.scope)) if len(rules) > MAX_INLINED else rule
            groups.setdefault(key, []).append(rule)
        values, families, number = Values(variables, [rule.scope for rule in rules]), [], 0
        self.rules_of: list[list[int]] = [[] for _ in variables.names]
        for group in groups.values():
            families.append(Family(group, number, values))
            for rule in group:
                for variable in rule.scope:
                    self.rules_of[variable].append(number)
                number += 1
        self.families, self.doubt = tree(families), doubt
        self.has_unary = any(len(rule.scope) == 1 for rule in rules)  # which is here as it raises

    def apply(self, store: Store, chosen: list[int], variable: int) -> None:
        for rule in self.rules_of[variable]:
            if self.families.sift(rule, store, chosen):
                store.put(self.doubt, 1)

    def confirm(self, store: Store, chosen: list[int]) -> None:
        """Raise what a predicate raises on values that nothing else has rejected."""
        if self.has_unary or store.cells[self.doubt]:
            self.families.confirm(chosen)
