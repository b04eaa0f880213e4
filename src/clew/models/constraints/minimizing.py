"""Propagation with a cost, for `best`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import total_ordering
from typing import Any

from clew.models.constraints.calls import Values, can_inline
from clew.models.constraints.objectives import Objective, ScaledObjective, numbers_in, quotient
from clew.models.constraints.ordering import Part
from clew.models.constraints.plain import AsWritten
from clew.models.constraints.propagation import Position, Propagation
from clew.models.constraints.propagators import extremes, is_unsorted
from clew.models.formulation import table
from clew.problem import Trusted


class LeastSum(Propagation, Trusted):
    """Minimizes a sum of whole numbers.

    The bound takes the cheaper end of each domain, and the search tries that end first.
    """

    def __init__(
        self, model: AsWritten, domains: list[list[int]], parts: list[Part], objective: Objective
    ) -> None:
        super().__init__(model, domains, parts, objective.scope)
        prices = objective.prices()
        self.prices = table(prices.get(variable, 0) for variable in range(len(domains)))
        self.amounts = table(self.numbers)
        scaled = numbers_in(objective)
        for literal, number in scaled.items():
            self.amounts[literal] = number
        literals = (model.variables.literals[v] for v in objective.scope if scaled)
        self.has_unsorted = any(is_unsorted(own, self.amounts) for own in literals)

    def choices(self, position: Position) -> Iterator[int]:
        variable = position[0]
        if variable >= 0:
            first, last = self.store.ends(variable)
            for step in range(last + 1 - first):
                literal = last - step if self.prices[variable] < 0 else first + step
                if self.store.has(literal):
                    yield literal

    def cost(self, position: Position) -> Any:
        total = 0
        for place in range(position[2]):
            if price := self.prices[self.order[place]]:
                first, last = self.store.ends(self.order[place])
                if self.has_unsorted:
                    first, last = extremes(self.store, self.order[place], self.amounts)
                total += price * self.amounts[last if price < 0 else first]
        return total

    def bound(self, position: Position) -> Any:
        return self.cost(position)


class LeastScaled(LeastSum, Trusted):
    """Adds up ints, and only then divides, so that 0.1 and 0.2 cost 0.3."""

    def __init__(
        self,
        model: AsWritten,
        domains: list[list[int]],
        parts: list[Part],
        objective: ScaledObjective,
    ) -> None:
        super().__init__(model, domains, parts, objective)
        self.times, self.over = objective.scaled.unit.as_integer_ratio()
        self.kind = objective.kind
        if self.kind != "float" or max(objective.scaled.reach * self.times, self.over) > 2**53:
            self.runs = "interpreted"

    def cost(self, position: Position) -> Any:
        return quotient(LeastSum.cost(self, position) * self.times, self.over, self.kind)


@total_ordering
class Unknown:
    """Below any cost, where costs are not numbers."""

    def __lt__(self, other: object) -> bool:
        return self is not other


UNKNOWN = Unknown()


class LeastValue(Propagation, Trusted):
    """Any function as the cost. Its variables are assigned first, and then it is the bound."""

    def __init__(
        self, model: AsWritten, domains: list[list[int]], parts: list[Part], objective: Objective
    ) -> None:
        super().__init__(model, domains, parts, objective.scope)
        self.objective, self.values = objective, Values(model.variables, [objective.scope])
        self.unknown: Any = UNKNOWN
        with suppress(Exception):
            if can_inline([objective.scope]) and type(self.cost(self.root)) in (int, float):
                self.unknown = -math.inf
        if self.unknown is UNKNOWN:
            self.runs = "interpreted"

    def cost(self, position: Position) -> Any:
        values = tuple(self.values.of[self.store.ends(v)[0]] for v in self.objective.scope)
        return self.objective.cost(*values)

    def bound(self, position: Position) -> Any:
        if position[0] < 0 or any(self.store.cells[v] for v in self.objective.scope):
            return self.unknown
        try:
            return self.cost(position)
        except Exception:  # an error only if these values turn out to be a solution
            return self.unknown
