"""`best` with `revisit = False` and a `cost`.

With `dominance` it is A*. Without, ties go to the first in depth-first order, so it is IDA* with a
table of the states seen, which also keeps fewer of them.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import repeat
from typing import Any

from clew.engine.task import UNLIMITED, Incumbent
from clew.engine.walkers.beam import DEPTH_PER_WIDTH
from clew.engine.walkers.prices import NO_CEILING, Found
from clew.results import Best
from clew.search.run import Run
from clew.search.verbs.deepening import is_runaway, pace
from clew.search.verbs.pricing import Priced, Walkers
from clew.search.verbs.widening import FIRST_WIDTH, wider

THRIFT = 4  # nodes of the search for each of the beams, which find the best so far
LIMITED_START, UNLIMITED_START = 1 << 10, 1 << 22  # nodes before the first of those


def best(run: Run, amounts: int | None) -> Best | None:
    search = Priced(run, amounts, "best_first")
    search.resume()
    return search.finish(lambda walkers: Routing(search, walkers).finish())


class Routing:
    """Neither search meets a solution until its end, so beams look for some on the side."""

    def __init__(self, search: Priced, walkers: Walkers) -> None:
        self.search, self.walkers, self.stats = search, walkers, search.run.stats
        self.walker, self.beams, options = walkers.best_first(), self.scout(), search.run.options
        is_limited = (
            options.timeout or options.max_nodes or options.max_memory or options.checkpoint
        )
        self.due = self.stats.nodes + (LIMITED_START if is_limited else UNLIMITED_START)
        self.nodes = 0  # of the walker's present pass
        self.found: Found | None = None

    def finish(self) -> None:
        search = self.search
        if not search.pricing.bound:
            for _ in self.steps(NO_CEILING, depth_first=True):
                pass
        elif search.pricing.amounts is None:
            self.deepen()
        else:
            for _ in self.steps(NO_CEILING, depth_first=False):
                if self.found:
                    break
                search.prove(self.walker.floor())
        if self.found and not (search.best and search.best.cost < self.found.cost):
            search.best = self.found  # A cheaper one shows a bad bound, which its replay names.

    def deepen(self) -> None:
        """Raise the ceiling to the least price that was above it, and if that is slow, further."""
        proved = self.search.root_bound
        extra, last = 0, 0
        while proved is not None:
            ceiling = proved + extra if extra else proved
            for _ in self.steps(Incumbent(ceiling, True), depth_first=True):
                if self.found and not proved < self.found.cost:
                    return
                if extra and not self.found and is_runaway(self.nodes, last):
                    extra = 0
                    break
            else:
                if self.found:
                    return
                self.search.prove(proved := self.walker.beyond())
                extra, last = further(extra, proved, ceiling, pace(self.nodes, last)), self.nodes

    def steps(self, ceiling: Incumbent, depth_first: bool) -> Iterator[None]:
        """One pass, in which each solution that is `found` lowers the ceiling."""
        walker, stats, self.nodes = self.walker, self.stats, 0
        walker.begin(ceiling, depth_first)
        while not walker.is_done:
            before = stats.nodes
            if found := walker.advance(self.walkers.tick):
                self.found, walker.ceiling = found, Incumbent(found.cost, False)
                self.search.improve(found)
            self.nodes += stats.nodes - before
            yield
            while (before := stats.nodes) > self.due and self.search.pricing.bound:
                next(self.beams)
                self.due += (THRIFT + 1) * (stats.nodes - before + 16)

    def scout(self) -> Iterator[None]:
        """Pauses after each level."""
        search, beam, width = self.search, self.walkers.beam(), FIRST_WIDTH
        beam.max_depth, beam.max_memory = UNLIMITED, lambda: search.run.max_memory() // 8
        while True:
            beam.begin(width, search.best)
            while beam.levels and beam.levels[-1].depth < DEPTH_PER_WIDTH * width:
                beam.advance()
                search.improve(beam.best)
                yield
            search.note()
            width = wider(width, has_improved=True)
            if beam.is_cramped or not (beam.dropped or beam.levels):
                del beam
                yield from repeat(None)


def further(extra: Any, proved: Any, ceiling: Any, factor: float) -> Any:
    """How far above what is proved the next ceiling should be. Tuples allow no such sum."""
    with suppress(TypeError, OverflowError):
        if (step := proved - ceiling) < float("inf"):
            return 2 * extra + step if factor > 1 else extra if factor == 1 else 0
    return 0
