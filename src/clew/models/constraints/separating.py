"""Looks at independent parts alone, before a search that takes them one inside another."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from clew.models.constraints.minimizing import LeastSum
from clew.models.constraints.objectives import Objective, numbers_in
from clew.models.constraints.ordering import Part
from clew.models.constraints.planning import MAX_SWEPT, Plan
from clew.models.constraints.propagation import Propagation
from clew.models.constraints.sweep import Position, Sweep
from clew.problem import Path, Problem, Trusted
from clew.results import Incomplete
from clew.search.options import Engine, Options
from clew.search.preparing import ASKED
from clew.search.verbs import Search

GLANCE = 2000  # nodes, in the interpreter
LOOKS = GLANCE, 200_000, 20_000_000
MAX_STEPS = 2_000_000  # for `cheapest`


def undecided(plan: Plan, parts: list[Part], decide: Callable[[Part, int], None]) -> list[Part]:
    """Look ever longer at each part, until at most one is left. `decide` takes a number of nodes,
    and raises `Incomplete` if they are too few."""
    waiting = dict(enumerate(parts))
    for nodes in LOOKS:
        for at, part in [*waiting.items()]:
            if not plan.impossible and len(waiting) > 1:
                try:
                    decide(part, nodes)
                    del waiting[at]
                except Incomplete:
                    if nodes > max(GLANCE, ASKED.get(Options()).max_nodes or nodes):
                        raise  # the limit was the caller's own
    return [*waiting.values()]


def look(problem: Problem, part: Part, nodes: int) -> Search:
    if nodes == GLANCE:
        limit = nodes + len(part.variables)
        return Search(problem, max_nodes=limit, workers=1, engine="python", progress=False)
    asked = ASKED.get(Options())
    limit = min(nodes, asked.max_nodes or nodes)
    engine: Engine = "python" if asked.engine == "python" else "auto"
    return Search(problem, max_nodes=limit, workers=1, engine=engine, progress=False)


def put_doubtful_first(plan: Plan, parts: list[Part]) -> None:
    """A part with no solution would fail anew under each solution of the parts before it."""

    def decide(part: Part, nodes: int) -> None:
        small = nodes == GLANCE and plan.combinations(part.variables) <= MAX_SWEPT
        alone = (small and plan.sweep([part], Sweep)) or Propagation(
            plan.model, plan.domains, [part] if nodes == GLANCE else plan.tabulated([part]), ()
        )
        plan.impossible = look(alone, part, nodes).solve() is None

    doubtful = undecided(plan, parts, decide)
    plan.parts.sort(key=lambda part: part not in doubtful)


class LeastLiterals(LeastSum, Trusted):
    solution = Problem.solution


def fix_cheapest(plan: Plan, objective: Objective) -> None:
    """A sum is least where each part's share is, so leave each part only its cheapest values."""
    variables = plan.model.variables
    factors = dict(zip(objective.scope, objective.factors or (), strict=True))
    numbers, values = numbers_in(objective), variables.values
    prices = {x: f * numbers.get(x, values[x]) for v, f in factors.items() for x in plan.domains[v]}

    def fix(literals: Path | None) -> None:
        plan.impossible = literals is None
        for literal in literals or ():
            plan.domains[variables.owners[literal]] = [literal]

    def is_swept(part: Part) -> bool:
        with suppress(TooWide):
            if sweep := plan.sweep([part], Sweep):
                fix(cheapest(sweep, prices))
                return True
        return False

    def decide(part: Part, nodes: int) -> None:
        alone = LeastLiterals(plan.model, plan.domains, plan.tabulated([part]), objective)
        found = look(alone, part, nodes).best()
        fix(found and found.solution)

    priced = [p for p in plan.parts if p.rules and not factors.keys().isdisjoint(p.variables)]
    undecided(plan, [part for part in priced if not is_swept(part)], decide)


class TooWide(Exception):
    """Dynamic programming would take too long."""


def cheapest(sweep: Sweep, prices: dict[int, int]) -> Path | None:
    """Dynamic programming: of the ways to each position, only the cheapest matters."""
    level: dict[Position, tuple[int, Any]] = {sweep.start(): (0, None)}
    steps, ahead = 0, sum(len(step.literals) for step in sweep.steps)
    for step in sweep.steps:
        if steps + len(level) * ahead > MAX_STEPS:  # supposing that it gets no narrower
            raise TooWide
        steps, ahead = steps + len(level) * len(step.literals), ahead - len(step.literals)
        above, level = level, {}
        for position, (cost, way) in above.items():
            for literal in sweep.choices(position):
                child, total = sweep.extend(position, literal), cost + prices.get(literal, 0)
                if child not in level or total < level[child][0]:
                    level[child] = total, (literal, way)
    ends = [end for position, end in level.items() if sweep.is_solution(position)]
    if not ends:
        return None
    literals, way = [], min(ends, key=lambda end: end[0])[1]
    while way:
        literal, way = way
        literals.append(literal)
    return tuple(literals)
