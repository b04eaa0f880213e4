"""The plainest search for a model: the variables in order, and each rule once it has its values."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from typing import Any

from clew.models.constraints.objectives import Objective
from clew.models.constraints.rules import Rule
from clew.models.constraints.variables import Variables
from clew.problem import Path, Trusted


class AsWritten(Trusted):
    """The hooks of `Constraints`. A choice is a literal: the number of a variable's value."""

    variables: Variables
    rules: list[Rule]
    objective: Objective | None
    shown: dict[int, None]  # the variables that a solution has
    hides: bool  # whether there are others

    def __init__(self, model: AsWritten) -> None:
        vars(self).update(vars(model), rules=model.rules[:])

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

    def rows(self, path: Path) -> list[tuple[Rule, list[int]]]:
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
