"""`best`: branch and bound, with every worker told of the best so far."""

from dataclasses import replace

from clew.engine.task import UNLIMITED, Bar, Orders, Outcome
from clew.engine.wrappers import Bounded
from clew.results import Best, Unproved
from clew.search.run import Run
from clew.search.schedule import Part, Schedule
from clew.search.staffing import Staffing

SLICE_SECONDS = 0.02  # how stale a worker's bar can be


class Optimizing(Schedule):
    """A finished part, `champion`, marks where in depth-first order the best so far was found.
    Parts before it still look for ties."""

    champion: Part | None = None
    best: Best | None = None

    def is_early(self, part: Part) -> bool:
        return self.champion in self.parts[self.parts.index(part) :]

    def orders(self, part: Part, limits: Orders) -> Orders:
        bar = Bar(self.best.cost, self.is_early(part)) if self.best else Bar(None, False)
        return replace(limits, keep=UNLIMITED, bar=bar, seconds=min(limits.seconds, SLICE_SECONDS))

    def take(self, part: Part, outcome: Outcome) -> None:
        if not outcome.solutions:
            return
        best, cost = self.best, outcome.cost
        if best is None or cost < best.cost or (cost == best.cost and self.is_early(part)):
            self.best = Best(outcome.solutions[-1], cost)
            self.run.found = Unproved(*self.best)
            self.run.meter.note = f"best {cost}"
            self.stats.solutions += 1
            self.champion = Part(None, finished=True)
            self.parts.insert(self.parts.index(part), self.champion)

    def retire(self) -> None:
        for part in self.parts:
            if part.failure:
                raise part.failure
        self.parts = [part for part in self.parts if not part.finished or part is self.champion]


def best(run: Run) -> Best | None:
    with run.limits(), Staffing(run, Bounded(run.problem), counting=False) as staffing:
        optimizing = Optimizing(run, staffing)
        for _ in optimizing.rounds():
            pass
    return optimizing.best
