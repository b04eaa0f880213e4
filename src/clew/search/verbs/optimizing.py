"""`best`: branch and bound, with every worker told of the best so far."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from clew.engine.presenting import present
from clew.engine.task import UNLIMITED, Incumbent, LimitReached, Orders, Outcome, Task
from clew.engine.walkers.interpreted import Interpreter
from clew.engine.wrappers import Bounded, kept
from clew.problem import Path, defines
from clew.results import Best, Unproved
from clew.search.run import Run
from clew.search.scheduling.schedule import Part, Schedule
from clew.search.scheduling.tiering import Tiering

if TYPE_CHECKING:
    from clew.search.checkpoints.checkpoint import Checkpoint

SLICE_SECONDS = 0.02  # how stale a worker's incumbent can be


class Optimizing(Schedule):
    """Keeps the first of the cheapest solutions, and sends its cost out with each task.

    A finished part, `incumbent`, marks where in depth-first order the best so far was found.
    Parts before it still look for ties.
    """

    incumbent: Part | None = None
    best: Best | None = None
    earlier: Best | None = None  # from before a restart, in case a limit comes first

    def __init__(self, run: Run, tiering: Tiering) -> None:
        super().__init__(run, tiering)
        if saved := run.checkpoint and run.checkpoint.standing.incumbent:
            self.keep_best(Best(saved.path, replayed(run, saved.path).cost), saved.position)

    def restart(self) -> None:
        super().restart()
        self.earlier, self.best, self.incumbent = self.best or self.earlier, None, None
        self.stats.solutions = 0

    def keep_best(self, best: Best, position: int) -> None:
        self.best, self.incumbent = best, Part(None, finished=True)
        self.parts.insert(position, self.incumbent)
        self.run.meter.cost = best.cost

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
            return self.best
        return Best(replayed(self.run, self.best.solution).solution, self.best.cost)

    def is_early(self, part: Part) -> bool:
        return self.incumbent in self.parts[self.parts.index(part) :]

    def orders(self, part: Part, limits: Orders) -> Orders:
        incumbent = (
            Incumbent(self.best.cost, self.is_early(part)) if self.best else Incumbent(None, False)
        )
        seconds = min(limits.seconds, max(SLICE_SECONDS, self.tiering.executor.slice_seconds / 5))
        paths = bool(self.run.checkpoint)  # which it can hold as data
        return replace(limits, keep=UNLIMITED, incumbent=incumbent, seconds=seconds, paths=paths)

    def take(self, part: Part, outcome: Outcome) -> None:
        if not outcome.solutions:
            return
        best, cost = self.best, outcome.cost
        if best is None or cost < best.cost or (cost == best.cost and self.is_early(part)):
            self.keep_best(Best(outcome.solutions[-1], cost), self.parts.index(part))
            self.stats.solutions += 1

    def retire(self) -> None:
        for part in self.parts:
            if part.failure:
                raise part.failure
        self.parts = [part for part in self.parts if not part.finished or part is self.incumbent]


def replayed(run: Run, path: Path) -> Best:
    """The solution at the end of a saved path, with its cost or else its length."""
    walker = Interpreter(run.problem, run.space)
    with walker.version:
        walker.replay(Task([*path], {}))
        cost = kept(run.problem.cost(walker.state)) if defines(run.problem, "cost") else len(path)
        return Best(present(run.problem, walker.path(), run.pictures, run.space), cost)


def best(run: Run) -> Best | None:
    with run.limits():
        return branch_and_bound(run)


def branch_and_bound(run: Run) -> Best | None:
    with Tiering(run, Bounded(run.problem), counting=False) as tiering:
        optimizing = Optimizing(run, tiering)
        try:
            for _ in optimizing.rounds():
                pass
        except LimitReached:
            found = optimizing.presented() or optimizing.earlier
            run.found = found and Unproved(*found)
            raise
        return optimizing.presented()
