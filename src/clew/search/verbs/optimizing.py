"""`best`: branch and bound, with every worker told of the best so far."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from clew.engine.presenting import present
from clew.engine.task import UNLIMITED, Incumbent, LimitReached, Orders, Outcome, Task
from clew.engine.walkers.interpreted import Interpreter
from clew.engine.walkers.prices import NO_CEILING
from clew.engine.wrappers import Bounded, kept
from clew.problem import Choice, Path, Problem, defines
from clew.results import Best, Unproved
from clew.search.run import Run
from clew.search.scheduling.schedule import DESCENT, Part, Schedule
from clew.search.scheduling.tiering import Tiering

if TYPE_CHECKING:
    from clew.search.checkpoints.checkpoint import Checkpoint

SLICE_SECONDS = 0.02  # how stale a worker's incumbent can be
BOUND_SECONDS = 0.2  # of searching between looks at the bound
THRIFT = 100  # seconds of searching for each second of those
LOOKED_AT = 30  # depths of a task, from its first fork
Scout = Callable[[], bool]  # takes its turn between rounds, and says whether the search is over


class Optimizing(Schedule):
    """Keeps the first of the cheapest solutions, and sends its cost out with each task.

    A finished part, `incumbent`, marks where in depth-first order the best so far was found.
    Parts before it still look for ties.
    """

    incumbent: Part | None = None
    best: Best | None = None
    other: Best | None = None  # from before a restart, in case a limit comes first
    ceiling = NO_CEILING  # that solutions must be under, besides beating the best so far
    answer: Best | None = None  # of a scout that has done the whole search
    path: Path = ()  # of the best so far
    bound_due, restarts = BOUND_SECONDS, 0

    def __init__(self, run: Run, tiering: Tiering) -> None:
        super().__init__(run, tiering)
        if saved := run.checkpoint and run.checkpoint.standing.incumbent:
            self.keep_best(Best(saved.path, replayed(run, saved.path).cost), saved.position)

    def restart(self) -> None:
        super().restart()
        self.other, self.best, self.incumbent = self.best_so_far(), None, None
        self.stats.solutions, self.restarts = 0, self.restarts + 1

    def keep_best(self, best: Best, position: int) -> None:
        self.best, self.incumbent = best, Part(None, finished=True)
        self.parts.insert(position, self.incumbent)
        self.show(best.cost)

    def show(self, cost: Any) -> None:
        meter = self.run.meter
        meter.cost = cost if meter.cost is None else min(meter.cost, cost)

    def offer(self, found: Best) -> None:
        """Take a scout's solution. The search must still find the first that is as cheap."""
        if self.ceiling.cost is None or found.cost < self.ceiling.cost:
            self.other, self.ceiling = found, Incumbent(found.cost, True)
            self.show(found.cost)

    def best_so_far(self) -> Best | None:
        return min(filter(None, [self.presented(), self.other]), key=itemgetter(1), default=None)

    def prove(self, bound: Any) -> None:
        """Note that no solution that is better than the best so far costs less than this."""
        if defines(self.run.problem, "bound"):
            self.run.meter.raise_bound(bound)

    def update_bound(self) -> None:
        """Whatever is still to be found lies below one of the tasks."""
        began, run = time.perf_counter(), self.run
        tasks = [part.task for part in self.parts if not part.finished or part.failure]
        if not defines(run.problem, "bound") or not tasks:
            return
        if self.tiering.sharing == "alone" or None in tasks:  # No replay can be trusted.
            tasks = [Task([], {})]
        with suppress(Exception):  # The search itself raises it, if it gets that far.
            self.prove(min(least_below(run, task) for task in tasks if task))
        self.bound_due = self.busy_seconds + max(
            BOUND_SECONDS, THRIFT * (time.perf_counter() - began)
        )

    def note(self, checkpoint: Checkpoint) -> None:
        parts = [part for part in self.parts if not part.finished or part is self.incumbent]
        tasks = [part.task for part in parts if not part.finished]
        if self.best and self.incumbent:
            checkpoint.note(
                tasks, (self.best.solution, str(self.best.cost), parts.index(self.incumbent))
            )
        else:
            checkpoint.note(tasks)

    def presented(self) -> Best | None:
        if not (self.best and self.run.checkpoint):
            return self.best or self.answer
        return Best(replayed(self.run, self.best.solution).solution, self.best.cost)

    def longest_path(self) -> list[Choice]:
        return max((part.task.path for part in self.parts if part.task), key=len, default=[])

    def is_too_deep(self) -> bool:
        failures = (part.failure for part in self.parts)
        return any(isinstance(f, LimitReached) and f.args[0] == "max_depth" for f in failures)

    def is_early(self, part: Part) -> bool:
        return self.incumbent in self.parts[self.parts.index(part) :]

    def orders(self, part: Part, limits: Orders) -> Orders:
        incumbent = Incumbent(self.best.cost, self.is_early(part)) if self.best else NO_CEILING
        if self.ceiling.cost is not None and not (
            self.best and not self.ceiling.cost < self.best.cost
        ):
            incumbent = self.ceiling
        seconds = limits.seconds
        if self.tiering.executor.size > 1:
            seconds = min(seconds, max(SLICE_SECONDS, self.tiering.executor.slice_seconds / 5))
        paths = bool(self.run.checkpoint)  # which it can hold as data
        return replace(limits, keep=UNLIMITED, incumbent=incumbent, seconds=seconds, paths=paths)

    def take(self, part: Part, outcome: Outcome) -> None:
        if not outcome.solutions:
            return
        best, cost = self.best, outcome.cost
        if best is None or cost < best.cost or (cost == best.cost and self.is_early(part)):
            self.keep_best(Best(outcome.solutions[-1], cost), self.parts.index(part))
            self.stats.solutions += 1
            self.path = outcome.path

    def retire(self) -> None:
        for part in self.parts:
            if part.failure:
                raise part.failure
        self.parts = [part for part in self.parts if not part.finished or part is self.incumbent]


def least_below(run: Run, task: Task) -> Any:
    """The least bound of a task's untried choices, or of the node that has its deeper ones."""
    first = min(task.pending, default=0)
    if first > DESCENT:  # whose replay would take too long
        return least_below(run, Task([], {}))
    depth = min(first + LOOKED_AT, len(task.path))
    walker = Interpreter(Bounded(run.problem), run.space)
    hooks, pending = walker.hooks, {d: left for d, left in task.pending.items() if d <= depth}
    with walker.version:
        try:
            walker.replay(Task(task.path[:depth], pending))
            bounds = (
                [walker.state[2]] if pending.keys() != task.pending.keys() or not pending else []
            )
            for fork in sorted(pending, reverse=True):
                walker.retreat(fork)
                state = walker.state
                for choice in [*(walker.untried or ())]:
                    if hooks.allows(state, choice):
                        bounds.append(hooks.extend(state, choice)[2])
                        hooks.retract(state, choice)
            return min(bounds, default=walker.state[2])
        finally:
            walker.retreat(0)


def replayed(run: Run, path: Path) -> Best:
    """The solution at the end of a saved path, with its cost or else its length."""
    walker = Interpreter(run.problem, run.space)
    with walker.version:
        walker.replay(Task([*path], {}))
        cost = kept(run.problem.cost(walker.state)) if defines(run.problem, "cost") else len(path)
        return Best(present(run.problem, walker.path(), run.pictures, run.space), cost)


def best(run: Run) -> Best | None:
    """Branch and bound alone, whose course does not depend on the clock."""
    with run.limits():
        return branch_and_bound(run, run.problem, lambda optimizing: [])


def branch_and_bound(
    run: Run, problem: Problem, scouts_for: Callable[[Optimizing], list[Scout]]
) -> Best | None:
    with Tiering(run, Bounded(problem), counting=False) as tiering:
        optimizing = Optimizing(run, tiering)
        scouts = scouts_for(optimizing)
        try:
            for _ in optimizing.rounds():
                if any(scout() for scout in scouts):
                    break
                if run.meter.wanted and optimizing.busy_seconds > optimizing.bound_due:
                    optimizing.update_bound()
        except LimitReached:
            optimizing.update_bound()
            found = optimizing.best_so_far()
            run.found = found and Unproved(*found)
            raise
        if answer := optimizing.presented():
            run.meter.cost = answer.cost
            optimizing.prove(answer.cost)
        return answer
