"""`sample`: count, draw ranks, and fetch the solutions with those ranks in depth-first order.

So a seed gives the same sample whatever the walker and the number of workers.
"""

from __future__ import annotations

import random
from bisect import bisect_left
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from clew.engine.data.workspace import Version
from clew.engine.presenting import detached
from clew.engine.task import UNLIMITED, Orders, Outcome, Task
from clew.engine.walkers.interpreted import Interpreter
from clew.engine.walkers.memo import CompiledMemo, InterpretedMemo, Memo
from clew.engine.walkers.moves import MoveGenerator, NeedsInterpreter
from clew.problem import Draws, core
from clew.search.run import Run, warn
from clew.search.scheduling.schedule import Part, Schedule
from clew.search.scheduling.tiering import Tiering
from clew.search.verbs.counting import Counting
from clew.search.verbs.listing import batches
from clew.search.verbs.merging import Merged

Slice = tuple[Task | None, int]  # where some work began, and how many solutions it met
MAX_SLICES = 1024
PATIENCE_SECONDS = 5.0  # by when merging has had its first trial
HOPELESS = 1000  # times the nodes so far
MUST_COUNT = (
    "sample has to count all the solutions first, and that looks set to take hours or far longer: "
    "make some of the choices beforehand, or use solve, which needs no count"
)


class Surveying(Counting):
    """Counts, and keeps in order the slices of work that met solutions."""

    def __init__(self, run: Run, tiering: Tiering) -> None:
        super().__init__(run, tiering)
        self.slices: list[Slice] = []  # after all of `parts`
        self.runs_on: dict[Part, int] = {}  # how many of a part's last slices ran straight on
        self.is_judged = False
        tiering.begin_sharing()  # since slices are replayed

    def restart(self) -> None:
        super().restart()
        self.slices, self.runs_on = [], {}

    def take(self, part: Part, outcome: Outcome) -> None:
        super().take(part, outcome)
        self.warn_if_hopeless()
        if not outcome.count:
            return
        # A task holds all that follows it in its part, so slices of one part can be joined.
        part.found.append((part.task, outcome.count))
        own = self.runs_on[part] = self.runs_on.get(part, 0) + 1
        if own > MAX_SLICES:
            pairs = zip(part.found[-own + 1 :: 2], part.found[-own + 2 :: 2], strict=True)
            part.found[-own + 1 :] = [(task, one + other) for (task, one), (_, other) in pairs]
            self.runs_on[part] = 1 + MAX_SLICES // 2

    def warn_if_hopeless(self) -> None:
        if not self.is_judged and self.busy_seconds > PATIENCE_SECONDS:
            self.is_judged = True
            if self.run.audit.estimate_nodes() > HOPELESS * self.stats.nodes:
                warn(MUST_COUNT)

    def retire(self) -> None:
        for at, part in enumerate(self.parts):
            if part.finished:
                following = self.parts[at + 1].found if self.parts[at + 1 :] else self.slices
                following[:0] = part.found
                self.runs_on.pop(part, None)
        super().retire()


class Picking(Schedule):
    """Runs again just the slices that hold a drawn rank."""

    def __init__(self, run: Run, tiering: Tiering, slices: list[Slice], ranks: list[int]) -> None:
        super().__init__(run, tiering)
        self.drawn = ranks
        self.plan(slices) if tiering.begin_sharing() else self.restart()

    def restart(self) -> None:
        super().restart()
        self.plan([(None, self.stats.solutions)])

    def plan(self, slices: list[Slice]) -> None:
        self.solutions: dict[int, Any] = {}
        self.ranks: dict[Part, list[int]] = {}
        self.next_rank: dict[Part, int] = {}
        self.parts, first, ranks = [], 0, self.drawn
        for task, count in slices:
            if wanted := ranks[bisect_left(ranks, first) : bisect_left(ranks, first + count)]:
                self.parts.append(part := Part(task))
                self.ranks[part], self.next_rank[part] = wanted, first
            first += count

    def split_depth(self, part: Part) -> None:
        return None

    def orders(self, part: Part, limits: Orders) -> Orders:
        picks = frozenset(rank - self.next_rank[part] for rank in self.ranks[part])
        return replace(limits, keep=len(picks), picks=picks)

    def take(self, part: Part, outcome: Outcome) -> None:
        self.solutions.update(zip(self.ranks[part], outcome.solutions, strict=False))
        del self.ranks[part][: len(outcome.solutions)]
        self.next_rank[part] += outcome.count
        part.finished |= not self.ranks[part]


def sample(run: Run, k: int, seed: Any) -> list[Any]:
    """Count the solutions, draw k ranks, and fetch the solution of each."""
    if isinstance(core(run.problem), Draws):
        with closing(batches(run, UNLIMITED)) as lists:
            return [*islice(chain.from_iterable(lists), k)]
    with run.limits(), Tiering(run, run.problem, counting=True) as tiering:
        surveying = Surveying(run, tiering)
        try:
            merged = surveying.finish()
        finally:
            run.found = None
        if not (total := run.stats.solutions):
            return []
        generator = random.Random(seed)
        drawn = [generator.randrange(total) for _ in range(k)]
        ranks = sorted(set(drawn))
        if merged:
            solutions = dict(zip(ranks, unrank(run, merged, ranks), strict=True))
        else:
            picking = Picking(run, tiering, surveying.slices, ranks)
            picking.nodes_by_walker = surveying.nodes_by_walker
            for _ in picking.rounds():
                pass
            solutions = picking.solutions
        first = dict(solutions)  # a solution that is drawn again must not be the same list
        run.space.give_back()
        return [
            first.pop(r) if r in first else detached(solutions[r], (), run.space) for r in drawn
        ]


def unrank(run: Run, merged: Merged, ranks: list[int]) -> list[Any]:
    """The solutions of some ranks after a merged count, from the counts below each state."""

    def fetch(memo: Memo) -> list[Any]:
        with Version(run.space):
            paths = [*map(memo.unrank, ranks)]
        walker, solutions = Interpreter(run.problem, run.space), []
        with walker.version:
            for path in paths:
                solutions.append(walker.solution_at(path, run.pictures))
                memo.tick(0, 0)
        return solutions

    if keyed := merged.keyed:
        sizes = merged.total, merged.states, merged.depth
        with suppress(NeedsInterpreter):
            return run.in_threads(
                lambda _, tick: fetch(CompiledMemo(keyed, *sizes, tick, run.max_memory())),
                keyed.halt,
            )
    move_generator = MoveGenerator(run.problem, run.space.root(run.problem))
    return fetch(InterpretedMemo(move_generator, run.tick, run.max_memory()))
