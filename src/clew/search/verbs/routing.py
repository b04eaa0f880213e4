"""`best` with `revisit = False` and a `cost`.

With `dominance` it is A*. Without, ties go to the first in depth-first order, so it is IDA* with a
table of the states seen, which also keeps fewer of them.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from clew.engine.task import UNLIMITED, Incumbent, LimitReached
from clew.engine.walkers.beam import DEPTH_PER_WIDTH
from clew.engine.walkers.prices import NO_CEILING, Found, Pricer
from clew.results import Best
from clew.search.run import Run, warn
from clew.search.verbs.deepening import is_runaway, pace
from clew.search.verbs.pricing import Job, Priced, Walkers
from clew.search.verbs.waiting import waiting_pays
from clew.search.verbs.widening import FIRST_WIDTH, passes_from, wider

THRIFT = 4  # nodes of the search for each of the beams, which find the best so far
LIMITED_START, UNLIMITED_START = 1 << 10, 1 << 22  # nodes before the first of those
SECOND_LOOK = 1 << 18  # nodes
GLANCES = 1 << 12, 1 << 15  # tests in the look for a wait that pays; more if a move stays in place
GLANCE_THRIFT = 256  # nodes of the search for each further test
UNBOUNDED = (
    "waiting can pay here, so best may have missed a cheaper solution: add a bound hook, or put "
    "the time in the key of dominance"
)


def best(run: Run, amounts: int | None) -> Best | None:
    search = Priced(run, amounts, "best_first")
    search.resume()
    return search.finish(jobs_of(search))


def jobs_of(search: Priced) -> Iterator[Job]:
    """The search for a route; and then, if that has dropped a wait that may pay, beams."""
    run, pricing, first = search.run, search.pricing, search.run.stats.nodes
    has_stalled = False

    def route(walkers: Walkers) -> None:
        nonlocal has_stalled
        try:
            has_stalled = Routing(search, walkers).finish()
        except LimitReached as limit:
            if limit.args[0] != "max_memory" or pricing.amounts is None or not pricing.bound:
                raise
        else:
            return
        passes_from(search, FIRST_WIDTH)(walkers)  # Beams make do with any memory.

    yield route
    if not pricing.amounts:
        return
    tests = GLANCES[has_stalled] + (run.stats.nodes - first) // GLANCE_THRIFT
    with run.move_generator() as generator:
        ceiling = Incumbent(search.best and search.best.cost, False)
        if not waiting_pays(Pricer(generator, pricing), ceiling, tests, run.tick):
            return
    if pricing.bound:
        run.meter.bound = None  # which A* has not proved after all
        search.prove(search.root_bound)
        yield passes_from(search, FIRST_WIDTH)
    else:
        warn(UNBOUNDED, UserWarning)


class Routing:
    """Neither search meets a solution until its end, so beams look for some on the side."""

    def __init__(self, search: Priced, walkers: Walkers) -> None:
        self.search, self.walkers, self.stats = search, walkers, search.run.stats
        self.walker, self.beams, options = walkers.best_first(), self.scout(), search.run.options
        limits = options.timeout, options.max_nodes, options.max_memory, options.checkpoint
        self.due = self.stats.nodes + (LIMITED_START if any(limits) else UNLIMITED_START)
        self.nodes = 0  # of the walker's present pass
        self.found: Found | None = None

    def finish(self) -> bool:
        """Return whether it has dropped a move that stays in place."""
        search, pricing = self.search, self.search.pricing
        if pricing.bound and pricing.amounts is None:
            self.deepen()
        else:
            for _ in self.steps(NO_CEILING, depth_first=not (pricing.bound or pricing.amounts)):
                if self.found and pricing.bound:
                    break
                search.prove(self.walker.floor())
        if self.found and not (search.best and search.best.cost < self.found.cost):
            search.best = self.found  # A cheaper one shows a bad bound, which its replay names.
        if has_stalled := pricing.amounts is not None and self.walker.has_stalled():
            self.look_again()
        return has_stalled

    def look_again(self) -> None:
        """A move that keeps the key is taken to be idle, yet it may be a wait that pays off. Beams
        would see that, but in a graph with no route they never end. So they get a while."""
        end = self.stats.nodes + self.nodes + SECOND_LOOK
        for _ in self.scout():
            if self.stats.nodes > end:
                break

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
                next(self.beams, None)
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
                return


def further(extra: Any, proved: Any, ceiling: Any, factor: float) -> Any:
    """How far above what is proved the next ceiling should be. Tuples allow no such sum."""
    with suppress(TypeError, OverflowError):
        if (step := proved - ceiling) < float("inf"):
            return 2 * extra + step if factor > 1 else extra if factor == 1 else 0
    return 0
