"""`Constraints`: the model, and the plainest search for it."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any

from clew.engine.presenting import makes_new_solutions
from clew.models.constraints import rules
from clew.models.constraints.linear import linear
from clew.models.constraints.objectives import Objective, of_terms
from clew.models.constraints.sums import Terms
from clew.models.constraints.variables import Variables, ordered
from clew.problem import Path, Problem, Trusted
from clew.results import InputError

if TYPE_CHECKING:
    from clew.models.constraints.planning import Plan

MAX_HIDDEN = 10_000  # combinations for the plain hooks, which try them all within one node


class Constraints(Trusted):
    """Give each variable one of its values so that every constraint holds.

    `domains` is a dict from names to values of any type. A solution is a dict of the same names.

    >>> import clew
    >>> model = Constraints({"a": range(1, 20), "b": range(1, 20), "c": range(1, 20)})
    >>> model.linear({"a": 1, "b": -1}, "<", 0)
    >>> model.require(lambda a, b, c: a * a + b * b == c * c)
    >>> clew.count(model), clew.solve(model)
    (5, {'a': 3, 'b': 4, 'c': 5})
    """

    def __init__(self, domains: Mapping[Any, Iterable[Any]]) -> None:
        self.variables = Variables(domains)
        self.dtypes = {
            name: dtype
            for name, domain in domains.items()
            if hasattr(domain, "dtype") and (dtype := str(domain.dtype)) in ("float16", "float32")
        }
        self.rules: list[rules.Rule] = []
        self.objective: Objective | None = None
        self.project(self.variables.names)

    def require(
        self, predicate: Callable[..., Any], variables: Iterable[Any] | None = None
    ) -> None:
        """The predicate must be true of the variables, by default those its parameters name."""
        self.rules.append(
            rules.Predicate(self.variables, *self.variables.bind(predicate, variables))
        )

    def all_different(self, variables: Iterable[Any] | None = None) -> None:
        """No two of the variables, by default all, are equal."""
        names = self.variables.names if variables is None else variables
        self.rules.append(rules.all_different(self.variables, self.variables.scope(names)))

    def linear(self, terms: Mapping[Any, Any], relation: str, total: Any) -> None:
        """`linear({"a": 2, "b": -3}, "<=", 12)` requires that 2a - 3b <= 12."""
        self.rules += linear(Terms(self.variables, terms, self.dtypes), relation, total)

    def table(self, variables: Iterable[Any], rows: Iterable[Iterable[Any]]) -> None:
        """The variables' values must be one of the rows."""
        self.rules.append(
            rules.table(self.variables, self.variables.scope(ordered(variables)), rows)
        )

    def minimize(self, objective: Any, variables: Iterable[Any] | None = None) -> None:
        """What `best` minimizes: a variable, terms as for `linear`, or a function of variables."""
        if self.variables.is_name(objective):
            scope = self.variables.scope([objective])
            whole = self.variables.whole[scope[0]]
            self.objective = Objective(scope, lambda value: value, (1,) if whole else None)
        elif isinstance(objective, Mapping):
            self.objective = of_terms(Terms(self.variables, objective, self.dtypes))
        elif isinstance(objective, str):
            raise InputError(f"there is no variable named {objective!r}")
        else:
            self.objective = Objective(*self.variables.bind(objective, variables))

    def project(self, variables: Iterable[Any]) -> None:
        """Solutions show only these variables, and those that look alike count as one."""
        self.shown = dict.fromkeys(self.variables.scope(variables))
        self.hides = len(self.shown) < len(self.variables.names)

    def start(self) -> Path:
        return ()

    def choices(self, path: Path) -> Iterable[int]:
        unfinished = len(path) < len(self.shown)
        return self.variables.literals[[*self.shown][len(path)]] if unfinished else ()

    def allows(self, path: Path, literal: int) -> bool:
        return all(rule.verdict(row) is not False for rule, row in self.rows((*path, literal)))

    def extend(self, path: Path, literal: int) -> Path:
        return *path, literal

    def is_solution(self, path: Path) -> bool:
        return len(path) == len(self.shown) and self.has_completion(path)

    def hidden(self) -> list[range]:
        return [own for v, own in enumerate(self.variables.literals) if v not in self.shown]

    def has_completion(self, path: Path) -> bool:
        return any(self.satisfies(path + rest) for rest in product(*self.hidden()))

    def satisfies(self, path: Path) -> bool:
        rows = self.rows(path)
        possible = all(rule.verdict(row) is not False for rule, row in rows)
        return possible and all(rule.holds(row) for rule, row in rows)

    def rows(self, path: Path) -> list[tuple[rules.Rule, list[int]]]:
        """The rules whose variables all have values, with those."""
        given = {self.variables.owners[literal]: literal for literal in path}
        ready = (rule for rule in self.rules if all(v in given for v in rule.scope))
        return [(rule, [given[v] for v in rule.scope]) for rule in ready]

    def solution(self, path: Path) -> dict[Any, Any]:
        if self.hides:
            path = tuple(x for x in path if self.variables.owners[x] in self.shown)
        return dict(map(self.variables.pairs.__getitem__, sorted(path)))

    def label(self, path: Path) -> str:
        name, value = self.variables.pairs[path[-1]]
        return f"{name} = {value!r}"

    def plan(self) -> Plan:
        from clew.models.constraints.planning import Plan

        snapshot = copy.copy(self)  # later constraints must not change a search under way
        snapshot.rules = self.rules[:]
        return Plan(snapshot)

    def for_verb(self, verb: str) -> Problem:
        return self.plan().formulation(verb)

    def for_view(self, goal: str | None) -> Problem:
        plan = self.plan()
        return plan.minimizing(separately=False) if goal == "best" else plan.formulation("solve")

    def factors(self) -> Iterable[Problem]:
        return self.plan().factors()

    def bundled(self) -> Problem | None:
        return (
            self.plan().bundled() if makes_new_solutions(self) else None
        )  # which skips `solution`

    def ladder(self) -> dict[str, Problem]:
        plan = self.plan()
        rungs = {
            "in the order given": AsWritten(plan.model),
            "propagation": plan.propagation(plan.parts),
        }
        if prod(map(len, self.hidden())) > MAX_HIDDEN:
            del rungs["in the order given"]
        return rungs


class AsWritten(Constraints):
    """A model that is searched by its own hooks."""

    def __init__(self, model: Constraints) -> None:
        vars(self).update(vars(model))

    for_verb, factors, bundled = Problem.for_verb, Trusted.factors, Trusted.bundled
