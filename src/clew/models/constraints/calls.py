"""Predicates that are not tabulated. Each is asked once it has one variable left."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from types import FunctionType
from typing import Any

from clew.models.constraints.rules import Predicate
from clew.models.constraints.store import Store
from clew.models.constraints.variables import Scope, Variables
from clew.problem import Shared

MAX_INLINED, MAX_ARGUMENTS = 8, 16


def can_inline(scopes: list[Scope]) -> bool:
    return len(scopes) <= MAX_INLINED and all(len(scope) <= MAX_ARGUMENTS for scope in scopes)


def constants_of(test: Callable[..., Any]) -> tuple[Hashable, tuple[Any, ...]]:
    """What the functions from one `lambda` share, and this one's closure and defaults."""
    if type(test) is FunctionType and not test.__kwdefaults__:
        with suppress(ValueError):  # from a variable that is not yet assigned
            cells = [cell.cell_contents for cell in test.__closure__ or ()]
            return (id(test.__code__), id(test.__globals__)), (*cells, *(test.__defaults__ or ()))
    return id(test), ()


class Values(Shared):
    """Each literal's value, without those of other variables, which might not compile."""

    def __init__(self, variables: Variables, scopes: list[Scope]) -> None:
        used, pairs = (
            set[int]().union(*scopes),
            zip(variables.owners, variables.values, strict=True),
        )
        self.of = [value if variable in used else 0 for variable, value in pairs]


class InlinedCalls(Shared):
    """A few predicates, which are compiled into the search if the compiler takes them."""

    def __init__(self, variables: Variables, rules: list[Predicate]) -> None:
        self.rules = tuple((rule.test, rule.scope) for rule in rules)
        self.values = Values(variables, [rule.scope for rule in rules])

    def ask(self, test: Callable[..., Any], scope: Scope, chosen: list[int]) -> Any:
        return test(*tuple(self.values.of[chosen[variable]] for variable in scope))

    def apply(self, store: Store, chosen: list[int], variable: int) -> None:
        for test, scope in self.rules:
            if variable in scope and sum(store.cells[v] for v in scope) == 1:
                last = sum(v * store.cells[v] for v in scope)
                for literal in store.literals(last):
                    chosen[last] = literal
                    try:
                        if not self.ask(test, scope, chosen):
                            store.remove(literal)
                    except Exception:  # see `confirm`
                        continue

    def confirm(self, chosen: list[int]) -> None:
        """Raise what a predicate raises on values that nothing else has rejected."""
        for test, scope in self.rules:
            bool(self.ask(test, scope, chosen))


class Calls(Shared):
    """Any number of predicates, for the interpreter."""

    def __init__(self, rules: list[Predicate]) -> None:
        self.rules_of: dict[int, list[Predicate]] = defaultdict(list)
        self.doubtful = dict.fromkeys(rule for rule in rules if len(rule.scope) == 1)
        for rule in rules:
            for variable in rule.scope:
                self.rules_of[variable].append(rule)

    def apply(self, store: Store, chosen: list[int], variable: int) -> None:
        for rule in self.rules_of[variable]:
            left = [v for v in rule.scope if store.cells[v]]
            if len(left) == 1:
                others = tuple([chosen[v] for v in rule.scope if v != left[0]])
                literals = [*store.literals(left[0])]
                kept, raised = rule.sift(others, rule.scope.index(left[0]), literals)
                for literal in sorted(set(literals).difference(kept)):
                    store.remove(literal)
                if raised:
                    self.doubtful[rule] = None

    def confirm(self, chosen: list[int]) -> None:
        for rule in self.doubtful:
            rule.holds([chosen[v] for v in rule.scope])
