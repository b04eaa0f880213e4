"""Looks at independent parts alone, before a search that takes them one inside another."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from clew.engine.walkers.moves import Link, unwind
from clew.models.constraints.minimizing import LeastSum
from clew.models.constraints.objectives import Objective, numbers_in
from clew.models.constraints.ordering import Part
from clew.models.constraints.planning import MAX_SWEPT, Plan
from clew.models.constraints.propagation import Propagation
from clew.models.constraints.sweep import Position, Sweep
from clew.problem import Path, Problem, Trusted
from clew.results import Incomplete
from clew.search.api import Search
from clew.search.preparing import Preparation

T = TypeVar("T")
Verdict = tuple[bool, Path | None]  # whether a part is decided, and then its cheapest literals
GLANCE = 2000  # nodes, in the interpreter
LOOKS = GLANCE, 200_000, 20_000_000
MAX_STEPS = 2_000_000  # for `cheapest`


def undecided(plan: Plan, parts: list[Part], decide: Callable[[Part, int], bool]) -> list[Part]:
    """Look ever longer at each part, until at most one is left. `decide` takes a number of nodes,
    and returns whether they were enough."""
    waiting = dict(enumerate(parts))
    for nodes in LOOKS:
        for at, part in [*waiting.items()]:
            if not plan.impossible and len(waiting) > 1 and decide(part, nodes):
                del waiting[at]
    return [*waiting.values()]


def remembered(question: str, part: Part, compute: Callable[[], T]) -> T:
    """A checkpoint keeps each answer, so that a resumed run does not look again."""
    return Preparation.current().remember(f"{question}, part {part.variables[0]}", compute)


def glance(problem: Problem, part: Part) -> Search:
    """A search so short that it need not heed the caller's limits."""
    limit = GLANCE + len(part.variables)
    return Search(problem, max_nodes=limit, workers=1, engine="python", progress=False)


class AnySolution(Propagation, Trusted):
    """All solutions cost the same, so `best`, which a checkpoint can resume, stops at the first."""

    solution = Problem.solution

    def cost(self, position: Any) -> int:
        return 0

    def bound(self, position: Any) -> int:
        return 0


def put_doubtful_first(plan: Plan, parts: list[Part]) -> None:
    """A part with no solution would fail anew under each solution of the parts before it."""

    def solvable(part: Part, nodes: int) -> bool | None:
        if nodes > GLANCE:
            problem = AnySolution(plan.model, plan.domains, plan.tabulated([part]), ())
            found = Preparation.current().best(problem, nodes)
            return found is not None and (True if found.solution is not None else None)
        small = plan.combinations(part.variables) <= MAX_SWEPT
        swept = small and plan.sweep([part], Sweep)
        with suppress(Incomplete):
            alone = swept or Propagation(plan.model, plan.domains, [part], ())
            return glance(alone, part).solve() is not None
        return None

    def decide(part: Part, nodes: int) -> bool:
        verdict = remembered(f"solvable in {nodes} nodes", part, lambda: solvable(part, nodes))
        plan.impossible = verdict is False
        return verdict is not None

    doubtful = undecided(plan, parts, decide)
    plan.parts.sort(key=lambda part: part not in doubtful)


class LeastLiterals(LeastSum, Trusted):
    """Its solutions are literals, and not the model's dicts."""

    solution = Problem.solution


def fix_cheapest(plan: Plan, objective: Objective) -> None:
    """A sum is least where each part's share is, so leave each part only its cheapest values."""
    variables = plan.model.variables
    factors = objective.prices()
    prices = prices_of(plan, factors, numbers_in(objective))

    def fix(decided: bool, literals: Path | None) -> bool:
        if decided:
            plan.impossible = literals is None
            for literal in literals or ():
                plan.domains[variables.owners[literal]] = [literal]
        return decided

    def swept(part: Part) -> Verdict:
        return remembered(
            "cheapest by a sweep", part, lambda: cheapest_by_sweep(plan, part, prices)
        )

    def searched(part: Part, nodes: int) -> Verdict:
        alone = LeastLiterals(plan.model, plan.domains, plan.tabulated([part]), objective)
        if nodes > GLANCE:
            found = Preparation.current().best(alone, nodes)
        else:
            try:
                found = glance(alone, part).best()
            except Incomplete:
                return False, None
        return (True, None) if found is None else (found.proved, found.solution)

    def decide(part: Part, nodes: int) -> bool:
        return fix(*remembered(f"cheapest in {nodes} nodes", part, lambda: searched(part, nodes)))

    priced = [p for p in plan.parts if p.rules and not factors.keys().isdisjoint(p.variables)]
    wide = [p for p in priced if not fix(*swept(p))]
    undecided(plan, wide, decide)


def prices_of(plan: Plan, factors: dict[int, int], numbers: dict[int, int]) -> dict[int, int]:
    """What each literal of some variables adds to a sum."""
    values = plan.model.variables.values
    return {x: f * numbers.get(x, values[x]) for v, f in factors.items() for x in plan.domains[v]}


def cheapest_by_sweep(plan: Plan, part: Part, prices: dict[int, int]) -> Verdict:
    with suppress(TooWide):
        if sweep := plan.sweep([part], Sweep):
            return True, cheapest(sweep, prices)
    return False, None


class TooWide(Exception):
    """Dynamic programming would take too long."""


def cheapest(sweep: Sweep, prices: dict[int, int]) -> Path | None:
    """Dynamic programming: of the ways to each position, only the cheapest matters."""
    level: dict[Position, tuple[int, Link]] = {sweep.start(): (0, None)}
    steps, ahead = 0, sum(len(step.literals) for step in sweep.steps)
    for step in sweep.steps:
        Preparation.current().check_time()
        if steps + len(level) * ahead > MAX_STEPS:  # supposing that it gets no narrower
            raise TooWide
        steps, ahead = steps + len(level) * len(step.literals), ahead - len(step.literals)
        above, level = level, {}
        for position, (cost, way) in above.items():
            for literal in sweep.choices(position):
                child, total = sweep.extend(position, literal), cost + prices.get(literal, 0)
                if child not in level or total < level[child][0]:
                    level[child] = total, (way, literal)
    ends = [end for position, end in level.items() if sweep.is_solution(position)]
    return unwind(min(ends, key=lambda end: end[0])[1])[::-1] if ends else None
