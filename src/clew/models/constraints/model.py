"""`Constraints`: how a model is stated. `plain` searches it, and `methods` lists faster ways."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, Unpack

from clew.bytecode import NO_RETURN, lacks_return_true
from clew.engine.presenting import makes_new_solutions
from clew.engine.variants import check_max_cost
from clew.models.constraints import rules
from clew.models.constraints.bindings import warn_if_reassigned
from clew.models.constraints.conflicts import Statement, irreducible
from clew.models.constraints.linear import linear
from clew.models.constraints.methods import Methods
from clew.models.constraints.objectives import Objective, of_terms
from clew.models.constraints.plain import AsWritten
from clew.models.constraints.sums import Terms
from clew.models.constraints.variables import ordered
from clew.models.constraints.wide import variables_of
from clew.problem import Method, Named, Portfolio, Trusted
from clew.results import InputError
from clew.search.api import solve
from clew.search.formulations import Solvable, Solver
from clew.search.options import Keywords, Options


class Constraints(AsWritten, Portfolio, Solvable, Trusted):
    """Give each variable one of its values so that every constraint holds.

    `domains` is a dict from names to values of any type. A solution is a dict of the same names.

    >>> import clew
    >>> model = Constraints({"a": range(1, 20), "b": range(1, 20), "c": range(1, 20)})
    >>> model.linear({"a": 1, "b": -1}, "<", 0)
    >>> model.require(lambda a, b, c: a * a + b * b == c * c)
    >>> clew.count(model), clew.solve(model)
    (5, {'a': 3, 'b': 4, 'c': 5})
    """

    checkpoint_version = 1

    def __init__(self, domains: Mapping[Any, Iterable[Any]]) -> None:
        self.variables = variables_of(domains)
        self.dtypes = {
            name: dtype
            for name, domain in domains.items()
            if hasattr(domain, "dtype") and (dtype := str(domain.dtype)) in ("float16", "float32")
        }
        self.rules = []
        self.stated: list[tuple[str, int, int]] = []  # each call's method, and its span of `rules`
        self.objective = None
        self.project(self.variables.names)

    def require(
        self, predicate: Callable[..., Any], variables: Iterable[Any] | None = None
    ) -> None:
        """The predicate must be true of the variables, by default those its parameters name."""
        rule = rules.Predicate(self.variables, *self.variables.bind(predicate, variables))
        if lacks_return_true(predicate):
            raise InputError(NO_RETURN.format(predicate.__name__))
        warn_if_reassigned(self.variables, predicate)
        self._state("require", rule)

    def all_different(self, variables: Iterable[Any] | None = None) -> None:
        """No two of the variables, by default all, are equal."""
        names = self.variables.names if variables is None else variables
        self._state(
            "all_different", rules.all_different(self.variables, self.variables.scope(names))
        )

    def linear(self, terms: Mapping[Any, Any], relation: str, total: Any) -> None:
        """`linear({"a": 2, "b": -3}, "<=", 12)` requires that 2a - 3b <= 12."""
        self._state("linear", *linear(Terms(self.variables, terms, self.dtypes), relation, total))

    def table(self, variables: Iterable[Any], rows: Iterable[Iterable[Any]]) -> None:
        """The variables' values must be one of the rows."""
        scope = self.variables.scope(ordered(variables))
        self._state("table", rules.table(self.variables, scope, rows))

    def _state(self, method: str, *added: rules.Rule) -> None:
        self.stated.append((method, len(self.rules), len(self.rules) + len(added)))
        self.rules += added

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

    def conflict(self, **options: Unpack[Keywords]) -> list[Statement] | None:
        """Rules that leave no solution, and of which none is spare; or None if there is a solution.

        It calls `solve` many times, with the options. A rule stays if `solve` without it is
        stopped by a limit, or raises.
        """

        def conflicts(numbers: list[int]) -> bool:
            trial = copy.copy(self)
            trial.rules = [
                rule for at in numbers for rule in self.rules[slice(*self.stated[at][1:])]
            ]
            with suppress(Exception):
                return solve(trial, **options) is None
            return False

        def statement(number: int) -> Statement:
            method, first, _ = self.stated[number]
            names = (self.variables.names[variable] for variable in self.rules[first].scope)
            return Statement(number, method, tuple(names))

        if solve(self, **options) is not None:
            return None
        return [*map(statement, irreducible([*range(len(self.stated))], conflicts))]

    def methods(self) -> list[Method]:
        return Methods(self).rows()

    def up_to_cost(self, max_cost: Any) -> Constraints:
        model, objective = copy.copy(self), Methods(self).objective()
        if (example := objective.example(self.variables)) is not None:
            check_max_cost(max_cost, example)
        model.rules = self.rules + objective.at_most(self.variables, max_cost)
        return model

    def solver(self, verb: str, options: Options) -> Solver | None:
        return Methods(self).solver(verb, options)

    def factors(self) -> Iterable[Named]:
        return Methods(self).factors()

    def bundled(self) -> Named | None:
        return Methods(self).bundled() if makes_new_solutions(self) else None  # it skips `solution`
