"""Searches a model's parts in turn, each in the way that suits it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from clew.engine.presenting import collector_paused
from clew.engine.task import UNLIMITED
from clew.models.constraints.objectives import Objective, numbers_in
from clew.models.constraints.ordering import Part
from clew.models.constraints.planning import Plan
from clew.models.constraints.rules import Linear
from clew.models.constraints.separating import cheapest_by_sweep, prices_of
from clew.models.constraints.solving.answers import Found, ModelSolver
from clew.models.constraints.solving.branching import search
from clew.models.constraints.solving.flat import Unfit
from clew.models.constraints.solving.flattening import Flattening, Tables
from clew.models.constraints.solving.knapsack import Knapsack
from clew.models.constraints.solving.learning import Learning
from clew.models.constraints.solving.machine import Machine
from clew.models.constraints.solving.merging import merge
from clew.problem import Path
from clew.results import Best
from clew.search.formulations import GaveUp
from clew.search.progress.meter import REPORT_SECONDS
from clew.search.run import Run, warn
from clew.search.scheduling.compile_policy import WARNING_SECONDS

MAX_ASKED = 2_000_000  # work left to Python, after which compiled predicates are the better bet
TURNS = (2 * 10**7, 25), (10**9, math.inf)  # of a knapsack: so many states, then so many restarts
SLOW = 'this search is taking a while: engine="cpsat" may be faster for such a model'
Steps = Iterator[Found | None]  # any solution after each moment's work; the last is the answer


class Learner(ModelSolver):
    """Raises `Unfit` for an objective that it cannot put in ints."""

    name = "learning"

    def __init__(self, plan: Plan, objective: Objective | None, may_give_up: bool) -> None:
        super().__init__(plan, objective)
        self.may_give_up = may_give_up
        self.tables, self.factors = Tables(plan), objective.prices() if objective else {}
        self.settled: list[Path | None] = [None] * plan.impossible
        self.searched: list[Flattening] = []
        self.found: dict[int, Found | None] = {}  # for each of those
        with collector_paused():
            for part in () if plan.impossible else self.parts():
                self.prepare(part)

    def parts(self) -> list[Part]:
        """An objective that is no sum ties its variables together, as a rule does."""
        if not self.objective or self.objective.factors is not None:
            return self.plan.parts
        return self.plan.tied_by(self.objective.scope)

    def is_narrow_sum(self, part: Part) -> bool:
        return any(v in self.factors for v in part.variables) and self.plan.is_listable(part)

    def is_knapsack(self, part: Part) -> bool:
        is_sum = len(part.rules) == 1 and isinstance(part.rules[0], Linear)
        return is_sum and self.is_narrow_sum(part)

    def prices(self, part: Part) -> dict[int, int]:
        assert self.objective
        own = {v: self.factors[v] for v in part.variables if v in self.factors}
        return prices_of(self.plan, own, numbers_in(self.objective))

    def prepare(self, part: Part) -> None:
        priced = self.objective.scope if self.objective else ()
        if not part.rules and (self.factors or set(priced).isdisjoint(part.variables)):
            return self.settled.append(tuple(map(self.cheapest_literal, part.variables)))
        if self.is_narrow_sum(part) and not self.is_knapsack(part):
            is_decided, path = cheapest_by_sweep(self.plan, part, self.prices(part))
            if is_decided:
                return self.settled.append(path)
        self.searched.append(flattening := Flattening(self.plan, part, self.tables))
        if self.objective:
            flattening.minimize(self.objective, self.factors)
        return None

    def cheapest_literal(self, variable: int) -> int:
        literals: Sequence[int] = self.plan.domains[variable]
        if variable not in self.factors:
            return literals[0]
        if self.plan.model.variables.whole[variable]:
            return literals[-1 if self.factors[variable] < 0 else 0]
        return min(literals, key=self.prices(Part([variable], [])).__getitem__)

    def search(self, run: Run) -> Best | None:
        """The parts take turns, since any may show that there is no solution."""
        machines = Machine(run, merge), Machine(run, search)
        waiting = {at: self.steps(one, *machines) for at, one in enumerate(self.searched)}
        found = self.found = dict.fromkeys(waiting)
        if None in self.settled:
            return None
        while waiting:
            for at, steps in [*waiting.items()]:
                try:
                    found[at] = next(steps) or found[at]
                except StopIteration:
                    del waiting[at]
                    if found[at] is None:
                        return None
            if run.meter.wanted and run.stats.seconds > run.meter.due - REPORT_SECONDS / 5:
                self.report(run)
            if run.stats.seconds > WARNING_SECONDS and not run.warned:
                run.warned = True
                if not any(one.flat.asked for one in self.searched):
                    warn(SLOW)
        return self.best_so_far(run)

    def latest(self) -> Found | None:
        parts = [None if path is None else Found(path, 0) for path in self.settled]
        parts += self.found.values()
        if None in parts:
            return None
        paths, gaps = zip(*parts, strict=True)
        return Found(tuple(chain(*paths)), None if None in gaps else sum(gaps))

    def steps(self, flattening: Flattening, merging: Machine, machine: Machine) -> Steps:
        if not self.is_knapsack(flattening.part):
            return self.learn(Learning(flattening), machine)
        prices = self.prices(flattening.part)
        return improving(self.pack(flattening, prices, merging, machine), prices)

    def learn(self, learning: Learning, machine: Machine, restarts: float = math.inf) -> Steps:
        run = machine.run
        while not learning.is_done and learning.restarts < restarts:
            left = (run.options.max_nodes or UNLIMITED) + 1 - run.stats.nodes
            nodes = learning.advance(machine, left)
            yield learning.found()
            run.tick(nodes)
            if self.may_give_up and learning.calls > MAX_ASKED:
                raise GaveUp

    def pack(
        self, flattening: Flattening, prices: dict[int, int], merging: Machine, machine: Machine
    ) -> Steps:
        """Where many values tie, dynamic programming is slow, and the cheapest is easy to hit."""
        (rule,), learning = flattening.part.rules, None
        assert isinstance(rule, Linear)
        for steps, restarts in TURNS:
            with suppress(Unfit):
                yield from Knapsack(rule, self.plan.domains, prices).solutions(merging, steps)
                return
            learning = learning or Learning(flattening)
            yield from self.learn(learning, machine, restarts)
            if learning.is_done:
                return


def improving(steps: Steps, prices: dict[int, int]) -> Steps:
    """The steps without those solutions that cost more than an earlier one."""
    least = math.inf
    for found in steps:
        cost = sum(prices.get(literal, 0) for literal in found.path) if found else math.inf
        least = min(least, cost)
        yield found if cost == least else None
