"""Shares a search among workers, and puts what they find back in depth-first order."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import dataclass, field, replace
from typing import Any

from clew.engine.task import UNLIMITED, Orders, Outcome, Task, shared_length
from clew.problem import Problem
from clew.results import Stats
from clew.search.crews import Crew, Job
from clew.search.options import Options
from clew.search.staffing import Staffing

MAX_BATCH = 1 << 14  # solutions from one slice of work
MAX_WAITING = 1 << 16  # solutions found ahead of their turn
SHORT_SLICE = 0.005  # seconds, while workers wait for a share


class LimitReached(Exception):
    """The arguments are the option's name and a message."""


@dataclass(eq=False)
class Part:
    """A stretch of the search, with what has been found in it but not yet passed on."""

    task: Task | None
    job: Job | None = None
    orders: Orders = field(default_factory=Orders)
    finished: bool = False
    active_depth: int = 0  # the shallowest depth that its last slice changed
    solutions: list[Any] = field(default_factory=list)
    failure: BaseException | None = None


class Schedule:
    """`parts` covers all that is left of the search, in depth-first order.

    `wanted` is how many solutions to pass on; 0 only counts them, and then order is no concern.
    """

    def __init__(self, problem: Problem, options: Options, wanted: int, pictures: bool) -> None:
        self.problem, self.options, self.wanted, self.pictures = problem, options, wanted, pictures
        self.stats = Stats()
        self.parts = [Part(None)]
        self.began = time.perf_counter()
        self.deadline = self.began + (options.timeout or math.inf)
        self.busy_seconds = 0.0  # not counting the time that the caller keeps us waiting
        self.batch = 1
        self.nodes_by_walker: Counter[str] = Counter()

    def run(self) -> Generator[list[Any], None, None]:
        """Search to the end, yielding batches of solutions."""
        try:
            with Staffing(self.problem, self.options, counting=not self.wanted) as self.staffing:
                while self.parts:
                    began = time.perf_counter()
                    if began > self.deadline:
                        raise LimitReached("timeout", f"timed out after {self.options.timeout:g} s")
                    self.dispatch(self.staffing.review(self.busy_seconds, self.stats.nodes))
                    self.collect()
                    self.busy_seconds += time.perf_counter() - began
                    self.stats.seconds = time.perf_counter() - self.began
                    yield from self.release()
        finally:
            self.stats.seconds = time.perf_counter() - self.began

    def dispatch(self, crew: Crew) -> None:
        running = [part for part in self.parts if part.job]
        idle = crew.size - len(running)
        ready = self.ready()[: max(idle, 0)]
        for part in ready:  # which grows as parts are split
            while len(ready) < idle and (later := self.split(part)):
                ready.append(later)
                if not self.wanted:
                    break
        seconds = crew.slice_seconds if len(ready) == idle else SHORT_SLICE
        seconds = min(seconds, self.deadline - time.perf_counter())
        nodes = UNLIMITED
        if self.options.max_nodes:
            nodes = self.options.max_nodes - self.stats.nodes - sum(p.orders.nodes for p in running)
        for number, part in enumerate(ready):
            share = nodes if nodes == UNLIMITED else -(-nodes // (len(ready) - number))
            if share or not (running or number):
                keep = min(self.wanted, self.batch)
                part.orders = Orders(keep, share, seconds, self.options.max_depth, self.pictures)
                part.job = crew.submit(part.task, part.orders)
                nodes -= share if nodes < UNLIMITED else 0
        self.stats.workers = max(self.stats.workers, len(running) + len(ready))

    def ready(self) -> list[Part]:
        """The parts that are worth starting."""
        ready, waiting = [], 0
        for part in self.parts:
            waiting += len(part.solutions)
            if part.failure or (self.wanted and waiting >= min(self.wanted, MAX_WAITING)):
                break
            if not (part.job or part.finished):
                ready.append(part)
        return ready

    def split(self, part: Part) -> Part | None:
        """A count gives away its largest share. Where order matters, the share that is due next."""
        if part.task is None:
            return None
        part.task, *later = part.task.split(part.active_depth if self.wanted else 0)
        if not later:
            return None
        new = Part(later[0], active_depth=part.active_depth)
        self.parts.insert(self.parts.index(part) + 1, new)
        return new

    def collect(self) -> None:
        jobs = [part.job for part in self.parts if part.job]
        done = wait(jobs, 0.1, FIRST_COMPLETED).done
        for part in self.parts:
            if part.job and part.job in done:
                outcome, part.job = part.job.result(), None
                if outcome is None:
                    self.staffing.note_bounce()
                    patient = replace(part.orders, seconds=4 * part.orders.seconds)
                    outcome = self.staffing.solo.walker.work(part.task, patient)
                self.record(part, outcome)

    def record(self, part: Part, outcome: Outcome) -> None:
        stats = self.stats
        stats.nodes += outcome.nodes
        stats.tests += outcome.tests
        stats.solutions += 0 if self.wanted else outcome.count
        self.nodes_by_walker[outcome.walker] += outcome.nodes - (part.task is None)
        stats.walker = max(reversed(self.nodes_by_walker), key=self.nodes_by_walker.__getitem__)
        if len(outcome.solutions) == self.batch:
            self.batch = min(4 * self.batch, MAX_BATCH)
        part.solutions += outcome.solutions
        if part.task and outcome.rest:
            part.active_depth = shared_length(part.task.path, outcome.rest.path)
        part.task, part.finished = outcome.rest, outcome.rest is None
        if outcome.error:
            part.failure = outcome.error
        elif outcome.too_deep is not None:
            part.failure = LimitReached("max_depth", too_deep(outcome.too_deep))
        elif part.task and part.task.pending and not part.orders.nodes:
            part.failure = LimitReached("max_nodes", f"stopped after {stats.nodes} nodes")

    def release(self) -> Iterator[list[Any]]:
        for part in list(self.parts):
            if part.solutions:
                solutions, part.solutions = part.solutions, []
                yield solutions
            if part.failure:
                raise part.failure
            if part.finished:
                self.parts.remove(part)
            elif self.wanted:
                return


def too_deep(depth: int) -> str:
    return (
        f"stopped at depth {depth}. If the choices can go round in a cycle, keep the visited "
        "places in the state; if solutions are really this long, raise max_depth"
    )
