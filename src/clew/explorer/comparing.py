"""`clew compare`: the work that each rung of a ladder does."""

import math
import operator
import random
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Literal

from clew.engine.shielding import offers, shielded
from clew.engine.task import LimitReached
from clew.engine.variants import stopping
from clew.problem import Choice, Problem, State, Wrapper
from clew.results import Incomplete, ProblemError
from clew.search.options import Options
from clew.search.run import Run
from clew.search.verbs import counting, estimating, visiting

PROBE_SECONDS, PROBES = 0.3, 2000
TRIAL_SECONDS = 0.1  # finds the pace of a rung that has no hope of finishing
HOPELESS_PACE = 2e7  # tests a second, which no interpreter reaches


@dataclass
class Rung:
    """One formulation on a ladder, and the work that it does.

    Candidates are the paths followed to their end. None stands for what is not known.

    The seconds of a rung that was not run follow from the pace of a short trial.
    """

    name: str
    method: Literal["run", "computed", "estimated", "stopped"]
    candidates: int | None
    tests: int
    nodes: int
    solutions: int | None
    seconds: float | None
    lopsided: bool = False  # an estimate that rests on a few probes, and may fall far short


def compare(problem: Problem, seconds: float) -> list[Rung]:
    """Every rung runs in the interpreter on one core, so that times differ only by the idea."""
    options = Options(workers=1, timeout=seconds, engine="python")
    rungs = []
    problem = shielded(problem)
    ladder = problem.ladder() if offers(problem, "ladder") else Problem.ladder(problem)
    for name, rung in ladder.items():
        if not isinstance(rung, Problem):
            raise ProblemError(f"the rung {name!r} is {rung!r}, not a problem")
        rungs.append(measure(str(name), stopping(shielded(rung)), options))
    answers = {rung.solutions for rung in rungs if rung.method == "run"}
    for measured in rungs:
        if measured.method == "computed" and len(answers) == 1:
            [measured.solutions] = answers  # a ladder promises that its rungs agree
    return rungs


def measure(name: str, problem: Problem, options: Options) -> Rung:
    """Count with one rung. If the time runs out, give its computed or estimated size."""
    guess = None
    if problem.revisit and not problem.merge:
        guess = computed(name, problem) or estimated(name, problem)
    if guess and guess.tests > HOPELESS_PACE * (options.timeout or 0):
        options = replace(options, timeout=min(TRIAL_SECONDS, options.timeout or 1))
    run = Run(problem, options)
    run.audit  # noqa: B018 (which is no part of the time)
    run.deadline += (waited := time.perf_counter() - run.began)
    run.began += waited
    try:
        counting.count(run) if problem.revisit else visiting.solve(run)
    except Incomplete as limit:
        stats = run.stats
        if not guess or limit.limit != "timeout" or guess.tests < stats.tests:
            return Rung(name, "stopped", None, stats.tests, stats.nodes, None, stats.seconds)
        with suppress(OverflowError, ZeroDivisionError):
            time_taken = guess.tests / stats.tests * stats.seconds
            guess.seconds = time_taken if math.isfinite(time_taken) else None
        return guess
    stats, ends = run.stats, None
    if problem.revisit and not problem.merge:
        ends = counting.count(Run(Ends(problem), replace(options, timeout=None)))
    return Rung(name, "run", ends, stats.tests, stats.nodes, stats.solutions, stats.seconds)


def computed(name: str, problem: Problem) -> Rung | None:
    """The exact size of a tree whose problem tells the width of each level."""
    if not offers(problem, "tree_widths") or (widths := problem.tree_widths()) is None:
        return None
    levels = [*accumulate(widths, operator.mul, initial=1)]
    return Rung(name, "computed", levels[-1], sum(levels) - 1, sum(levels), None, None)


def estimated(name: str, problem: Problem) -> Rung | None:
    """The mean of Knuth's random probes."""
    generator = random.Random(0)
    run, deadline = Run(problem, Options(progress=False)), time.perf_counter() + PROBE_SECONDS
    reports: list[tuple[int, int, int, int]] = []
    with run.space, run.move_generator() as move_generator:
        run.audit  # noqa: B018 (names the usual mistakes)
        while len(reports) < PROBES and (not reports or time.perf_counter() < deadline):
            try:
                report = estimating.probe(run, move_generator, generator)
            except LimitReached:
                return None
            reports.append((report.paths, report.tests, report.nodes, report.solutions))
    paths, tests, nodes, solutions = (sum(c) // len(reports) for c in zip(*reports, strict=True))
    hits = sum(bool(report[3]) for report in reports)  # a few lucky probes say nothing
    guess = Rung(name, "estimated", paths, tests, nodes, solutions if hits >= 10 else None, None)
    sizes = sorted(report[2] for report in reports)
    guess.lopsided = sizes[0] < sizes[-1] and 2 * sum(sizes[-3:]) > sum(sizes)
    return guess


class Ends(Wrapper):
    """Its solutions are the ends of all paths, each with a weight of 1."""

    def choices(self, state: State) -> Iterable[Choice]:
        return self.inner.choices(state)

    def allows(self, state: State, choice: Choice) -> bool:
        return self.inner.allows(state, choice)

    def extend(self, state: State, choice: Choice) -> State:
        return self.inner.extend(state, choice)

    def retract(self, state: State, choice: Choice) -> None:
        self.inner.retract(state, choice)

    def is_solution(self, state: State) -> bool:
        inner = self.inner
        return inner.is_solution(state) or not any(
            inner.allows(state, choice) for choice in list(inner.choices(state))
        )
