"""`engine="cpsat"`: hands a flat model to the CP-SAT solver of OR-Tools."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from typing import Any

from clew.engine.task import LimitReached
from clew.models.constraints.objectives import Objective
from clew.models.constraints.ordering import Part
from clew.models.constraints.planning import Plan
from clew.models.constraints.solving.answers import Found, ModelSolver
from clew.models.constraints.solving.flat import NO_FLAG, Factors, Flat, Unfit
from clew.models.constraints.solving.flattening import Flattening, Tables
from clew.results import Best, InputError
from clew.search.run import Run

try:
    from ortools.sat.python import cp_model
except ImportError:
    raise InputError('engine="cpsat" needs OR-Tools: pip install "clew[cpsat]"') from None

LARGEST = 1 << 48  # With numbers near 2**57, OR-Tools 9.15 has called solvable models infeasible.
UNFIT = (
    'engine="cpsat" cannot take {}, which is too large for a table and is no plain arithmetic on '
    "small enough ints: split it up, round its floats, or use the default engine"
)
TOO_LARGE = (
    'engine="cpsat" is not exact for values or sums beyond 2**48: '
    "use smaller units, round the floats, or use the default engine"
)


def is_modest(flat: Flat) -> bool:
    sums = [flat.prices, *(row.factors for row in flat.sums)]
    try:
        for factors in *sums, *({variable: 1} for variable in range(len(flat.domains))):
            flat.ends(factors, LARGEST)
    except Unfit:
        return False
    return True


def translated(flat: Flat, check_time: Callable[[], None]) -> Any:
    """The model for OR-Tools, with the same variables in the same order."""
    model = cp_model.CpModel()

    def variable(domain: Sequence[int]) -> Any:
        if isinstance(domain, range):
            return model.new_int_var(domain[0], domain[-1], "")
        return model.new_int_var_from_domain(cp_model.Domain.from_values([*map(int, domain)]), "")

    def total(factors: Factors) -> Any:
        return cp_model.LinearExpr.weighted_sum([made[v] for v in factors], [*factors.values()])

    made = [*map(variable, flat.domains)]
    for factors, low, high, flag in flat.sums:
        if flag == NO_FLAG:
            model.add_linear_constraint(total(factors), low, high)
        else:
            model.add(total(factors) <= high).only_enforce_if(made[flag])
            model.add(total(factors) > high).only_enforce_if(~made[flag])
    for x, y, product in flat.products:
        model.add_multiplication_equality(made[product], [made[x], made[y]])
    for scope, relation in flat.tables:
        check_time()
        add = model.add_allowed_assignments if relation.allowed else model.add_forbidden_assignments
        add([made[v] for v in scope], relation.rows)
    for scope in flat.groups:
        model.add_all_different([made[v] for v in scope])
    if flat.prices:
        model.minimize(total(flat.prices))
    return model


class CpSat(ModelSolver):
    """Takes the whole model as one part."""

    name = "cpsat"

    def __init__(self, plan: Plan, objective: Objective | None) -> None:
        super().__init__(plan, objective)
        self.codes: list[int] | None = None  # of the latest solution
        self.floor = -math.inf
        if plan.impossible:
            return
        rules = [rule for part in plan.parts for rule in part.rules]
        self.flattening = Flattening(plan, Part([*range(len(plan.domains))], rules), Tables(plan))
        for _, rule in self.flattening.flat.asked:
            raise InputError(UNFIT.format(f"the rule on {rule.names()}"))
        try:
            if objective:
                self.flattening.minimize(objective, objective.prices())
        except Unfit:
            raise InputError(UNFIT.format("the objective")) from None
        if self.flattening.ceiling or not is_modest(self.flattening.flat):
            raise InputError(TOO_LARGE)
        self.model = translated(self.flattening.flat, plan.check_time)

    def search(self, run: Run) -> Best | None:
        if self.plan.impossible:
            return None
        solver, outer = cp_model.CpSolver(), self

        class Watcher(cp_model.CpSolverSolutionCallback):  # type: ignore[misc]
            """Keeps each solution as it is found."""

            def on_solution_callback(self) -> None:
                outer.codes = [*self.response_proto.solution]
                outer.note_floor(self.best_objective_bound)
                if run.meter.wanted:
                    outer.report(run)

        # With more than one worker, a race decides which solution comes back.
        run.stats.walker, run.stats.workers = self.name, run.options.workers or 1
        solver.parameters.num_workers = run.stats.workers
        solver.parameters.catch_sigint_signal = False  # Ctrl-C is the caller's
        solver.parameters.absolute_gap_limit = 0  # which it would compare in floats
        solver.parameters.max_time_in_seconds = max(run.deadline - time.perf_counter(), 0)
        solver.best_bound_callback = self.note_floor
        ended = run.in_threads(lambda *_: solver.solve(self.model, Watcher()), solver.stop_search)
        status, run.stats.nodes = solver.status_name(ended), solver.num_branches
        if status == "MODEL_INVALID":
            raise InputError(f"OR-Tools turns the model down: {self.model.validate()}")
        if status not in ("OPTIMAL", "INFEASIBLE"):
            raise LimitReached("timeout" if run.options.timeout else "max_memory")
        self.codes = [*solver.response_proto.solution] if status == "OPTIMAL" else None
        self.floor = math.inf
        return self.best_so_far(run)

    def note_floor(self, bound: float) -> None:
        if math.isfinite(bound):
            self.floor = max(self.floor, math.floor(bound))

    def latest(self) -> Found | None:
        if (codes := self.codes) is None:
            return None
        prices = self.flattening.flat.prices.items()
        gap = max(sum(price * codes[variable] for variable, price in prices) - self.floor, 0)
        is_known = gap < math.inf and not self.flattening.is_recoded
        return Found(self.flattening.path(codes), int(gap) if is_known else None)
