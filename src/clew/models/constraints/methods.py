"""The ways to search a model, and when each is chosen."""

from __future__ import annotations

from functools import cached_property
from math import prod

from clew.models.constraints.bundling import BundlingSweep
from clew.models.constraints.objectives import Objective, ScaledObjective
from clew.models.constraints.ordering import Part
from clew.models.constraints.plain import AsWritten
from clew.models.constraints.planning import MAX_SWEPT, BeamSweep, Impossible, Plan
from clew.models.constraints.sweep import CountingSweep, Sweep
from clew.models.constraints.variables import MAX_VALUES
from clew.models.constraints.wide import WideVariables
from clew.problem import VERBS, Method, Problem
from clew.results import InputError
from clew.search.formulations import Solver
from clew.search.options import Options

SWEEP, BEAM, PROPAGATION, LEARNING = "sweep", "beam sweep", "propagation", "learning"
TOO_WIDE = (
    f"the domains pass the limit of {MAX_VALUES:,} values, even as the sums narrow them, so the "
    f"model answers only solve and best, by the method {LEARNING!r}"
)
NO_COSTS = "needs an objective that is small enough for a table, or is arithmetic on 60-bit ints"
MAX_HIDDEN = 10_000  # combinations for the plain hooks, which try them all within one node
MAX_REPEATS = 1000  # of the search of one part, under the solutions of those before it


class Methods:
    """The table of one model. Its rows share a plan, which is slow to make."""

    def __init__(self, model: AsWritten) -> None:
        self.model = model

    def rows(self) -> list[Method]:
        """Each way to search the model, with the verbs that it serves and when it is chosen."""
        return [
            Method(
                "in the order given",
                AsWritten,
                VERBS - {"best"},
                fits=lambda model: prod(map(len, model.hidden())) <= MAX_HIDDEN,
            ),
            Method(
                PROPAGATION,
                lambda _: self.probed.propagation(self.probed.parts),
                VERBS - {"best"},
                chosen=lambda _, verb: True,
                shown=lambda _, goal: goal != "best",
            ),
            Method(
                SWEEP,
                lambda _: self.sweep(self.probed, Sweep),
                ["solve", "solutions"],
                fits=lambda _: self.plan.is_narrow(),
                chosen=lambda _, verb: self.plan.is_small(),
                shown=lambda _, goal: goal != "best" and self.plan.is_small(),
                compared=False,
            ),
            Method(
                BEAM,
                lambda _: self.sweep(self.plan, BeamSweep),
                ["count"],
                fits=lambda _: self.plan.is_narrow(beam=True),
                chosen=lambda _, verb: True,
                compared=False,
            ),
            Method(
                SWEEP,
                lambda _: self.sweep(self.plan, CountingSweep),
                ["count"],
                fits=lambda _: self.plan.is_narrow(),
                chosen=lambda _, verb: True,
                compared=False,
            ),
            Method(
                SWEEP,
                lambda _: self.sweep(self.plan, Sweep, self.must_merge()),
                ["sample"],
                fits=lambda _: self.plan.is_narrow(self.must_merge()),
                chosen=lambda _, verb: True,
                compared=False,
            ),
            Method(
                "branch and bound",
                lambda _: self.minimizing(separately=False),
                ["best"],
                chosen=lambda _, verb: True,
                shown=lambda _, goal: goal == "best",
                compared=False,
            ),
            Method(
                "part by part",
                lambda _: self.minimizing(separately=True),
                ["best"],
                fits=lambda model: model.objective and model.objective.factors is not None,
                chosen=lambda _, verb: True,
                compared=False,
            ),
        ]

    def solver(self, verb: str, options: Options) -> Solver | None:
        """What answers `solve` or `best` in place of a walk, if anything does."""
        objective = self.objective() if verb == "best" else None
        if options.engine == "cpsat":
            from clew.models.constraints.solving.cpsat import CpSat

            return CpSat(Plan(self.model), objective)
        if options.method not in (None, LEARNING):
            return None
        insists = options.method or isinstance(self.model.variables, WideVariables)
        if options.checkpoint or options.cluster is not None:
            if insists:
                why = "" if options.method else ", which ranges this wide need,"
                raise InputError(f"the method {LEARNING!r}{why} can have no checkpoint or cluster")
            return None
        if not insists and prod(map(len, self.model.variables.literals)) <= MAX_SWEPT:
            return None
        if not ((plan := Plan(self.model)).has_large_part() or insists):
            return None
        from clew.models.constraints.solving.flat import Unfit
        from clew.models.constraints.solving.solvers import Learner

        try:
            return Learner(plan, objective, may_give_up=not insists)
        except Unfit:
            if insists:
                raise InputError(f"the method {LEARNING!r} {NO_COSTS}") from None
            return None

    def objective(self) -> Objective:
        if not self.model.objective:
            raise InputError("the model has nothing to minimize: call minimize first")
        return self.model.objective

    @cached_property
    def plan(self) -> Plan:
        if not isinstance(variables := self.model.variables, WideVariables):
            return Plan(self.model)
        from clew.models.constraints.narrowing import narrowed

        if not (model := narrowed(self.model, variables)):
            raise InputError(TOO_WIDE)
        return Plan(model)

    @cached_property
    def probed(self) -> Plan:
        """The plan, now with any part that may have no solution put first."""
        plan = self.plan
        linked = [part for part in plan.parts if part.rules]
        if plan.combinations([v for part in linked[:-1] for v in part.variables]) > MAX_REPEATS:
            from clew.models.constraints.separating import put_doubtful_first

            put_doubtful_first(plan, linked)
        return plan

    def must_merge(self) -> bool:
        """Only a sweep merges where one part ends, and so spares searching the next anew."""
        sizes = sorted(self.plan.combinations(part.variables) for part in self.plan.parts)
        return prod(sizes[:-1]) > MAX_SWEPT

    def sweep(self, plan: Plan, cls: type[Sweep], insist: bool = False) -> Problem:
        return plan.sweep(plan.parts, cls, insist) or Impossible()

    def minimizing(self, separately: bool) -> Problem:
        """Branch and bound; if `separately`, after fixing each part at its cheapest."""
        from clew.models.constraints.minimizing import LeastScaled, LeastSum, LeastValue
        from clew.models.constraints.separating import fix_cheapest

        objective = Methods((plan := self.probed).model).objective()
        if separately:
            fix_cheapest(plan, objective)
        if plan.impossible:
            return Impossible()
        if isinstance(objective, ScaledObjective):
            return LeastScaled(plan.model, plan.domains, plan.tabulated(plan.parts), objective)
        cls = LeastValue if objective.factors is None else LeastSum
        return cls(plan.model, plan.domains, plan.tabulated(plan.parts), objective)

    def factors(self) -> list[tuple[str, Problem]]:
        """A count takes each part alone, by a sweep if it can."""
        return [*map(self.factor, sorted(self.plan.parts, key=lambda part: len(part.variables)))]

    def factor(self, part: Part) -> tuple[str, Problem]:
        if all(variable in self.model.shown for variable in part.variables):
            for name, cls in (SWEEP, CountingSweep), (BEAM, BeamSweep):
                if swept := self.plan.sweep([part], cls):
                    return name, swept
        return PROPAGATION, self.plan.propagation([part])

    def bundled(self) -> tuple[str, Problem] | None:
        if not (self.plan.is_small() and self.plan.is_narrow()):
            return None
        return SWEEP, self.sweep(self.probed, BundlingSweep)
