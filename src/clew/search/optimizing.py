"""`best`: branch and bound, with every worker told of the best so far."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from clew.engine.presenting import present
from clew.engine.task import UNLIMITED, Bar, LimitReached, Orders, Outcome
from clew.engine.wrappers import Bounded
from clew.problem import Path
from clew.results import Best, Unproved
from clew.search.run import Run
from clew.search.schedule import Part, Schedule
from clew.search.staffing import Staffing

if TYPE_CHECKING:
    from clew.search.saving.checkpoint import Checkpoint

SLICE_SECONDS = 0.02  # how stale a worker's bar can be


class Routed(Bounded):
    """Its solutions are their paths, which a checkpoint can hold as data."""

    def solution(self, path: Path) -> Path:
        return path


class Optimizing(Schedule):
    """A finished part, `champion`, marks where in depth-first order the best so far was found.
    Parts before it still look for ties."""

    champion: Part | None = None
    best: Best | None = None

    def __init__(self, run: Run, staffing: Staffing) -> None:
        super().__init__(run, staffing)
        if saved := run.checkpoint and run.checkpoint.standing.champion:
            walker = staffing.solo.walker
            walker.seek(saved.path)
            self.crown(Best(saved.path, walker.state[2]), saved.position)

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
        walker, (path, cost) = self.staffing.solo.walker, self.best
        walker.set_bar(None)
        walker.seek(path)
        return Best(present(vars(walker.problem)["inner"], path, self.run.pictures), cost)

    def is_early(self, part: Part) -> bool:
        return self.champion in self.parts[self.parts.index(part) :]

    def orders(self, part: Part, limits: Orders) -> Orders:
        bar = Bar(self.best.cost, self.is_early(part)) if self.best else Bar(None, False)
        seconds = min(limits.seconds, max(SLICE_SECONDS, self.staffing.crew.slice_seconds / 5))
        pictures = limits.pictures and not self.run.checkpoint
        return replace(limits, keep=UNLIMITED, bar=bar, seconds=seconds, pictures=pictures)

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


def best(run: Run) -> Best | None:
    problem = (Routed if run.checkpoint else Bounded)(run.problem)
    with run.limits(), Staffing(run, problem, counting=False) as staffing:
        optimizing = Optimizing(run, staffing)
        try:
            for _ in optimizing.rounds():
                pass
        except LimitReached:
            found = optimizing.presented()
            run.found = found and Unproved(*found)
            raise
        return optimizing.presented()
