"""`best`: branch and bound, with every worker told of the best so far."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from clew.engine.interpreted import Interpreter
from clew.engine.presenting import present
from clew.engine.task import UNLIMITED, Bar, LimitReached, Orders, Outcome, Task
from clew.engine.wrappers import Bounded, kept
from clew.problem import Path, defines
from clew.results import Best, Unproved
from clew.search.run import Run
from clew.search.schedule import Part, Schedule
from clew.search.staffing import Staffing

if TYPE_CHECKING:
    from clew.search.saving.checkpoint import Checkpoint

SLICE_SECONDS = 0.02  # how stale a worker's bar can be


class Optimizing(Schedule):
    """A finished part, `champion`, marks where in depth-first order the best so far was found.
    Parts before it still look for ties."""

    champion: Part | None = None
    best: Best | None = None

    def __init__(self, run: Run, staffing: Staffing) -> None:
        super().__init__(run, staffing)
        if saved := run.checkpoint and run.checkpoint.standing.champion:
            self.crown(Best(saved.path, replayed(run, saved.path).cost), saved.position)

    def restart(self) -> None:
        super().restart()
        self.best = self.champion = None
        self.stats.solutions = 0

    def crown(self, best: Best, position: int) -> None:
        self.best, self.champion = best, Part(None, finished=True)
        self.parts.insert(position, self.champion)
        self.run.meter.note = f"best {best.cost}"

    def note(self, checkpoint: Checkpoint) -> None:
        parts = [part for part in self.parts if not part.finished or part is self.champion]
        tasks = [part.task for part in parts if not part.finished]
        if self.best and self.champion:
            checkpoint.note(
                tasks, (self.best.solution, str(self.best.cost), parts.index(self.champion))
            )
        else:
            checkpoint.note(tasks)

    def presented(self) -> Best | None:
        if not (self.best and self.run.checkpoint):
            return self.best
        return Best(replayed(self.run, self.best.solution).solution, self.best.cost)

    def is_early(self, part: Part) -> bool:
        return self.champion in self.parts[self.parts.index(part) :]

    def orders(self, part: Part, limits: Orders) -> Orders:
        bar = Bar(self.best.cost, self.is_early(part)) if self.best else Bar(None, False)
        seconds = min(limits.seconds, max(SLICE_SECONDS, self.staffing.crew.slice_seconds / 5))
        paths = bool(self.run.checkpoint)  # which it can hold as data
        return replace(limits, keep=UNLIMITED, bar=bar, seconds=seconds, paths=paths)

    def take(self, part: Part, outcome: Outcome) -> None:
        if not outcome.solutions:
            return
        best, cost = self.best, outcome.cost
        if best is None or cost < best.cost or (cost == best.cost and self.is_early(part)):
            self.crown(Best(outcome.solutions[-1], cost), self.parts.index(part))
            self.stats.solutions += 1

    def retire(self) -> None:
        for part in self.parts:
            if part.failure:
                raise part.failure
        self.parts = [part for part in self.parts if not part.finished or part is self.champion]


def replayed(run: Run, path: Path) -> Best:
    """The solution at the end of a saved path, with its cost or else its length."""
    walker = Interpreter(run.problem, run.space)
    with walker.version:
        walker.replay(Task([*path], {}))
        cost = kept(run.problem.cost(walker.state)) if defines(run.problem, "cost") else len(path)
        return Best(present(run.problem, walker.path(), run.pictures, run.space), cost)


def best(run: Run) -> Best | None:
    with run.limits(), Staffing(run, Bounded(run.problem), counting=False) as staffing:
        optimizing = Optimizing(run, staffing)
        try:
            for _ in optimizing.rounds():
                pass
        except LimitReached:
            found = optimizing.presented()
            run.found = found and Unproved(*found)
            raise
        return optimizing.presented()
