"""`estimate`: the mean of random probes, each of which is a `Dive`, and a timed trial."""

from __future__ import annotations

import math
import random
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from clew.engine.diving import Dive
from clew.engine.task import UNLIMITED, LimitReached, Outcome
from clew.engine.variants import counts_in_passing
from clew.engine.walkers.moves import MoveGenerator
from clew.engine.wrappers import weigh
from clew.problem import defines
from clew.results import Estimate, Interval, Stats
from clew.search.run import Run
from clew.search.scheduling.schedule import Part
from clew.search.scheduling.tiering import Tiering
from clew.search.verbs.counting import Counting
from clew.search.verbs.merging import merged_count

TESTS = 400_000  # in all probes; counted in work, not time, so that a seed fixes the result
PROBE_SECONDS = {"seeded": 2.0, "unseeded": 0.7}  # for hooks too slow to get that far
MIN_PROBES = 8
TRIAL_SECONDS = 0.3
SPEED_DOUBT = 1.3  # how much a short trial's speed may differ from the whole search's


class Report(NamedTuple):
    """What one probe takes the whole tree to be."""

    nodes: int
    tests: int
    paths: int
    weight: int  # of each of those, solution or not
    solutions: int
    nanoseconds: int  # in the hooks


def estimate(run: Run, seed: Any) -> Estimate:
    """Time a short count, and unless that finishes, scale its pace by random probes."""
    with run.limits():
        options = replace(run.options, timeout=None, max_nodes=None, progress=False)
        pace = time_trial(trial := Run(run.problem, options), run.deadline)
        late = trial.stats.seconds > 2 * TRIAL_SECONDS and trial.stats.walker != "interpreted"
        if pace is None and late:  # The time went into a compile, which a count will not repeat.
            pace = time_trial(trial := Run(run.problem, options), run.deadline)
        total, seconds = trial.stats.solutions, trial.stats.seconds
        if pace is None and trial.stats.walker != "merged":
            return Estimate(exactly(trial.stats.nodes), exactly(total), exactly(seconds), 0)
        # A merged count that has finished leaves only the nodes to guess.
        reports = probes(run, seed, TESTS // 20 if pace is None else TESTS)
        nodes, solutions = interval([report.nodes for report in reports]), solutions_in(reports)
        if pace is None:
            return Estimate(nodes, exactly(total), exactly(seconds), len(reports))
        work = nodes
        if run.runs == "threaded":  # The probes ran the very code that a count would.
            work = interval([report.nanoseconds for report in reports])
            pace = 1e-9 / run.options.worker_count()
        factors = pace, pace / SPEED_DOUBT, pace * SPEED_DOUBT
        times = [min(size, 10**300) * factor for size, factor in zip(work, factors, strict=True)]
        return Estimate(nodes, solutions, Interval(*times), len(reports))


def solutions_in(reports: list[Report]) -> Interval:
    if any(report.solutions for report in reports):
        return interval([report.solutions for report in reports])
    # No probe met a solution, but three in as many again might have.
    return Interval(0, 0, -(-3 * max(r.paths * r.weight for r in reports) // len(reports)))


def exactly(value: float) -> Interval:
    return Interval(value, value, value)


def probes(run: Run, seed: Any, tests: int) -> list[Report]:
    generator, reports = random.Random(seed), list[Report]()
    deadline = time.perf_counter() + PROBE_SECONDS["unseeded" if seed is None else "seeded"]
    with run.move_generator() as move_generator:
        while len(reports) < MIN_PROBES or (
            run.stats.tests + 5 * run.stats.nodes < tests and time.perf_counter() < deadline
        ):
            reports.append(probe(run, move_generator, generator))
    return reports


def probe(run: Run, move_generator: MoveGenerator, generator: random.Random) -> Report:
    """Follow one random path, and take every node to branch as those on it do."""
    problem, weighted = move_generator.problem, defines(move_generator.problem, "weight")
    weight, tests, all_tests, nanoseconds, solutions = 1, 0, 0, 0, 0
    with Dive(problem, move_generator.root) as dive:
        while True:
            choices = dive.allowed()
            tests, all_tests = tests + dive.offered, all_tests + dive.paths * dive.offered
            if dive.solved or (
                counts_in_passing(problem) and problem.inner.is_solution(dive.state)
            ):
                solutions += dive.paths * weight
            if not choices:
                break
            if len(dive.path) >= min(run.options.max_depth, TESTS // MIN_PROBES):
                raise LimitReached("max_depth", len(dive.path))
            choice, began = generator.choice(choices), time.perf_counter_ns()
            weight *= weigh(problem, dive.state, choice) if weighted else 1
            dive.take(choice, len(choices))
            nanoseconds += dive.paths * (time.perf_counter_ns() - began)
    run.tick(len(dive.path) + 1, tests)
    solutions //= run.weight_of_a_solution
    return Report(dive.nodes, all_tests, dive.paths, weight, solutions, nanoseconds)


def interval(reports: Sequence[int]) -> Interval:
    """The mean, with room for two standard errors. Rare paths report huge numbers, so a sample
    tends to fall short: the top has a third error, and room for two more of the largest report."""
    n, total = len(reports), sum(reports)
    mean = (2 * total + n) // (2 * n)
    error = math.isqrt(
        (n * sum(report * report for report in reports) - total * total) // (n * n * (n - 1))
    )
    if min(reports) == max(reports):
        return Interval(mean, mean, mean)
    high = mean + 3 * error + 2 * max(reports) // n + 1
    return Interval(mean, max(mean - 2 * error - 1, mean * mean // high // 4), high)


class Timing(Counting):
    """A real count that is stopped once it has shown its speed."""

    def __init__(self, run: Run, tiering: Tiering) -> None:
        super().__init__(run, tiering)
        self.marks: list[tuple[float, int]] = []
        self.executor = tiering.executor

    def take(self, part: Part, outcome: Outcome) -> None:
        super().take(part, outcome)
        now = time.perf_counter()
        if self.executor is not self.tiering.executor:
            self.executor, self.marks = self.tiering.executor, []
        self.marks.append((now, self.stats.nodes))
        settled = self.tiering.build or self.tiering.policy.price == math.inf
        if settled and now - self.marks[0][0] > TRIAL_SECONDS:
            raise LimitReached("timeout")

    def pace(self) -> float:
        (began, before), (now, nodes) = self.marks[len(self.marks) // 3], self.marks[-1]
        return (now - began) / max(nodes - before, 1)


def time_trial(run: Run, deadline: float) -> float | None:
    """Seconds a node on this machine, or None if the whole count was over in that time."""
    with run.space:
        if run.problem.merge:
            run.deadline = min(deadline, time.perf_counter() + TRIAL_SECONDS)
            with suppress(LimitReached):
                if merged_count(run, UNLIMITED):
                    run.stats.seconds = time.perf_counter() - run.began
                    return None
            vars(run.stats).update(vars(Stats()))
        run.deadline = deadline
        with Tiering(run, run.problem, counting=True, keeps=False) as tiering:
            timing = Timing(run, tiering)
            try:
                for _ in timing.rounds():
                    pass
            except LimitReached as limit:
                if limit.args[0] != "timeout" or time.perf_counter() > deadline:
                    raise
                return timing.pace()
    run.stats.seconds = timing.busy_seconds
    return None
