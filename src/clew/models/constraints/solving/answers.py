"""What the solvers of a model share: they report costs, and check an answer before giving it."""

from abc import abstractmethod
from typing import NamedTuple

from clew.models.constraints.objectives import Objective
from clew.models.constraints.planning import Plan
from clew.problem import Path
from clew.results import Best, ProblemError
from clew.search.formulations import Solver
from clew.search.run import Run


class Found(NamedTuple):
    """A solution, and at most how much cheaper another is in the objective's ints, if known."""

    path: Path
    gap: int | None


class ModelSolver(Solver):
    """`objective` is None for `solve`."""

    def __init__(self, plan: Plan, objective: Objective | None) -> None:
        self.plan, self.objective, self.variables = plan, objective, plan.model.variables

    @abstractmethod
    def latest(self) -> Found | None:
        """The best solution so far."""

    def report(self, run: Run) -> None:
        """Give the meter the best cost and the lower bound."""
        if self.objective and (found := self.latest()):
            given = {self.variables.owners[literal]: literal for literal in found.path}
            run.meter.cost = self.objective.at(self.variables, given)
            run.meter.note = f"best {run.meter.cost}"
            if found.gap is not None:
                run.meter.bound = self.objective.at(self.variables, given, less=found.gap)

    def best_so_far(self, run: Run) -> Best | None:
        if not (found := self.latest()):
            return None
        given = {self.variables.owners[literal]: literal for literal in found.path}
        for rule in self.plan.model.rules:
            if not rule.holds([given[variable] for variable in rule.scope]):
                raise ProblemError(
                    f"the rule on {rule.names()} rejects the solution that was found: "
                    "a predicate must depend only on its arguments"
                )
        self.report(run)
        return Best(found.path, run.meter.cost)
