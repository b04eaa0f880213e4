"""Shares a search among workers. Each verb has a subclass that says what to do with the results."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from clew.engine.task import UNLIMITED, LimitReached, Orders, Outcome, Task, shared_length
from clew.search.executors.local import Executor, Job
from clew.search.run import Run
from clew.search.scheduling.tiering import Tiering

if TYPE_CHECKING:
    from clew.search.checkpoints.checkpoint import Checkpoint
    from clew.search.progress.eta import EtaEstimator

HURRY = 20  # how much shorter a slice is while workers wait for a share
UNWATCHED_SECONDS = 0.2  # of searching, before any guess at what is left
DESCENT = 500  # levels gained in one slice


@dataclass(eq=False)
class Part:
    """A stretch of the search, with what has been found in it but not yet passed on."""

    task: Task | None  # None is the whole search
    job: Job | None = None
    executor: Executor | None = None  # that has the job
    orders: Orders = field(default_factory=Orders)
    finished: bool = False
    nodes: int = 0  # entered so far
    active_depth: int = 0  # the shallowest depth that its last slice changed
    reach: int = 0  # how many of its shallowest forks to give away whole
    donor: Part | None = None  # until its first slice shows whether it was worth giving
    found: list[Any] = field(default_factory=list)
    failure: BaseException | None = None

    def is_sound(self) -> bool:
        """Whether its task is still all that is left of it."""
        return not self.failure or (
            isinstance(self.failure, LimitReached) and self.failure.args == ("max_nodes",)
        )


class Schedule(ABC):
    """Hands out the parts of a search to an executor, and takes in what comes back.

    `parts` covers all that is left of the search, in depth-first order.
    """

    def __init__(self, run: Run, tiering: Tiering) -> None:
        self.run, self.tiering, self.stats = run, tiering, run.stats
        self.parts = [*map(Part, run.checkpoint.standing.tasks if run.checkpoint else [None])]
        self.busy_seconds = 0.0  # not counting the time that the caller keeps us waiting
        self.nodes_by_walker: Counter[str] = Counter()
        self.descending = False  # down a path that may have no end
        self.eta: EtaEstimator | None = None

    @abstractmethod
    def take(self, part: Part, outcome: Outcome) -> None:
        """Use what a slice of work found. The part still has the task that it began with."""

    def restart(self) -> None:
        """Drop all that has been found, and begin again at the root."""
        self.parts, self.tiering.needs_restart = [Part(None)], False
        self.stats.nodes = self.stats.tests = 0
        self.eta = None

    def orders(self, part: Part, limits: Orders) -> Orders:
        return limits

    def ready(self) -> list[Part]:
        """The parts that are worth starting."""
        return [part for part in self.parts if not (part.job or part.finished)]

    def split_depth(self, part: Part) -> int | None:
        """Where to cut a part for an idle worker: by default, so as to give the largest share."""
        forks = sorted(part.task.pending) if part.task and part.reach else []
        return min(forks[: part.reach + 1][-1], part.active_depth) if forks else 0

    def retire(self) -> None:
        """Raise a part's failure, or else drop the parts that are finished."""
        for part in self.parts:
            if part.failure:
                raise part.failure
        self.parts = [part for part in self.parts if not part.finished]

    def rounds(self) -> Iterator[None]:
        """Search to the end, pausing each time that work comes back."""
        checkpoint = self.run.checkpoint
        while not all(part.finished and not part.failure for part in self.parts):
            began = time.perf_counter()
            self.run.tick()
            nodes = self.nodes_by_walker.total()
            executor = self.tiering.review(self.busy_seconds, nodes, self.descending)
            if self.tiering.needs_restart:
                self.restart()
            self.dispatch(executor)
            self.look_ahead()
            if checkpoint:
                checkpoint.save_if_due()
            self.collect()
            if checkpoint and all(part.is_sound() for part in self.parts):
                self.note(checkpoint)
            self.busy_seconds += time.perf_counter() - began
            yield
            self.retire()

    def note(self, checkpoint: Checkpoint) -> None:
        checkpoint.note([part.task for part in self.parts if not part.finished])

    def is_watched(self) -> bool:
        """Whether there is a use for a guess at what is left, and one can be made."""
        wanted = self.run.meter.wanted or self.tiering.executor.reserve
        ripe = self.busy_seconds >= UNWATCHED_SECONDS and not self.descending
        return bool(wanted and ripe)

    def look_ahead(self) -> None:
        """While the workers are busy, improve that guess."""
        if not self.is_watched():
            return
        from clew.search.progress.eta import EtaEstimator

        self.eta = self.eta or EtaEstimator(self.run, self.tiering)
        self.eta.update_advance(self.busy_seconds)
        if self.eta.is_due(self.busy_seconds) and (
            left := [part for part in self.parts if part.task and not part.finished]
        ):
            incumbent = self.orders(left[0], Orders()).incumbent
            self.eta.improve([part.task for part in left if part.task], incumbent)

    def dispatch(self, executor: Executor) -> None:
        """Give each idle worker a part, with its share of the time and nodes that are left."""
        options = self.run.options
        running = [part for part in self.parts if part.job]
        idle = executor.size - len(running)
        if idle <= 0:
            return
        ready = self.split_for(idle, executor.reserve)
        seconds = (
            self.slice_seconds(executor, running)
            if len(ready) >= idle
            else executor.slice_seconds / HURRY
        )
        del ready[idle:]
        seconds = min(seconds, self.run.deadline - time.perf_counter())
        nodes = UNLIMITED
        if options.max_nodes:
            nodes = options.max_nodes - self.stats.nodes - sum(p.orders.nodes for p in running)
        for number, part in enumerate(ready):
            share = nodes if nodes == UNLIMITED else -(-nodes // (len(ready) - number))
            if share or not (running or number):
                part.orders = self.orders(part, self.limits(share, seconds))
                part.job, part.executor = executor.submit(part.task, part.orders), executor
                nodes -= share if nodes < UNLIMITED else 0
        self.stats.workers = max(self.stats.workers, len(running) + len(ready))

    def limits(self, nodes: int, seconds: float) -> Orders:
        run, tiering = self.run, self.tiering
        orders = Orders(0, nodes, seconds, run.options.max_depth, run.pictures)
        orders.sharing, orders.ordered = tiering.sharing or "alone", tiering.ordered
        orders.scratch = frozenset(run.space.scratch)
        orders.tolerated = frozenset(run.space.tolerated) if run.checkpoint else None
        return orders

    def split_for(self, idle: int, reserve: int) -> list[Part]:
        """Parts for the idle workers, and then some in reserve."""
        ready = self.ready()[: idle + reserve]
        for part in ready:  # which grows as parts are split
            for _ in range(2):
                if len(ready) < idle + reserve and (later := self.split(part)):
                    ready.append(later)
        return ready

    def slice_seconds(self, executor: Executor, running: list[Part]) -> float:
        return executor.slice_seconds

    def split(self, part: Part) -> Part | None:
        """Cut a part in two if it can be, and return the later one."""
        depth = self.split_depth(part)
        if part.task is None or depth is None or not self.tiering.begin_sharing():
            return None
        part.task, *later = part.task.split(depth)
        if not later:
            return None
        new = Part(later[0], active_depth=part.active_depth, donor=part)
        self.parts.insert(self.parts.index(part) + 1, new)
        return new

    def collect(self) -> None:
        """Wait a moment for work to come back, and record whatever has."""
        jobs: list[Any] = [part.job for part in self.parts if part.job]
        if not any(job.done() for job in jobs):
            from concurrent.futures import FIRST_COMPLETED, wait

            wait(jobs, 0.05, FIRST_COMPLETED)
        for part in self.parts.copy():
            if part.job and part.job.done():
                outcome, part.job = part.job.result(), None
                if outcome is None:
                    self.tiering.note_refusal()
                    patient = replace(part.orders, seconds=4 * part.orders.seconds)
                    outcome = self.tiering.inline.walker.work(part.task, patient)
                outcome = outcome() if callable(outcome) else outcome
                if self.tiering.recover_from(outcome):
                    return self.restart()
                self.tiering.pacer.note(part.executor, outcome.nodes)
                self.record(part, outcome)
        return None

    def record(self, part: Part, outcome: Outcome) -> None:
        """Add a slice's work to the statistics, and leave its part with what is left."""
        stats = self.stats
        if outcome.files and self.run.checkpoint:
            self.run.checkpoint.question.admit(outcome.files)
        self.run.meter.working(outcome.walker, self.tiering.executor.size)
        stats.nodes += outcome.nodes
        stats.tests += outcome.tests
        part.nodes += outcome.nodes
        self.nodes_by_walker[outcome.walker] += outcome.nodes - (part.task is None)
        stats.walker = max(reversed(self.nodes_by_walker), key=self.nodes_by_walker.__getitem__)
        part.finished = outcome.rest is None
        self.take(part, outcome)
        if part.task and outcome.rest:
            part.active_depth = shared_length(part.task.path, outcome.rest.path)
        if part.donor:  # On a long spine the shallowest forks are dead ends: give more at a time.
            most = len(part.donor.task.pending) if part.donor.task else 0
            part.donor.reach = min(2 * part.donor.reach + 1, most) if part.finished else 0
        before, after = (len(task.path) if task else 0 for task in (part.task, outcome.rest))
        self.descending = after - before > DESCENT
        part.task, part.donor = outcome.rest, None
        if outcome.error:
            part.failure = outcome.error
        elif outcome.too_deep is not None:
            part.failure = LimitReached("max_depth", outcome.too_deep)
        elif part.task and part.task.pending and not part.orders.nodes:
            part.failure = LimitReached("max_nodes")
