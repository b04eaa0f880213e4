"""`best` with `revisit = False` and a `cost`: A*, or without a `bound`, every state depth first."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import repeat

from clew.engine.task import UNLIMITED, Incumbent
from clew.engine.walkers.beam import DEPTH_PER_WIDTH
from clew.engine.walkers.best_first import BestFirst
from clew.engine.walkers.prices import NO_CEILING, Found
from clew.results import Best
from clew.search.run import Run
from clew.search.verbs.pricing import Priced, Walkers
from clew.search.verbs.widening import FIRST_WIDTH, wider

THRIFT = 4  # nodes of A* for each of the beams, which find the best so far
LIMITED_START, UNLIMITED_START = 1 << 10, 1 << 22  # nodes before the first of those


def best(run: Run, amounts: int | None) -> Best | None:
    search = Priced(run, amounts, "best_first")
    search.resume()

    def route(walkers: Walkers) -> None:
        walker = walkers.best_first()
        if not search.pricing.bound:
            return descend(search, walker, walkers, NO_CEILING)
        if found := cheapest(search, walker, walkers):
            search.best, run.meter.cost = found, found.cost
            search.prove(found.cost)
            if amounts is None:  # Ties go to the first in depth-first order.
                walker.begin(Incumbent(found.cost, True), depth_first=True)
                while not (walker.is_done or (first := walker.advance(walkers.tick))):
                    pass
                search.best = first or found
        return None

    return search.finish(route)


def descend(search: Priced, walker: BestFirst, walkers: Walkers, ceiling: Incumbent) -> None:
    """Branch and bound."""
    walker.begin(ceiling, depth_first=True)
    while not walker.is_done:
        if found := walker.advance(walkers.tick):
            search.improve(found)
            walker.ceiling = Incumbent(found.cost, False)


def cheapest(search: Priced, walker: BestFirst, walkers: Walkers) -> Found | None:
    """A*, which meets no solution until its last step. So beams look for some on the side."""
    run, beams = search.run, scouting(search, walkers)
    is_limited = run.options.timeout or run.options.max_nodes or run.checkpoint
    due = run.stats.nodes + (LIMITED_START if is_limited else UNLIMITED_START)
    walker.begin(NO_CEILING, depth_first=False)
    while not walker.is_done:
        if found := walker.advance(walkers.tick):
            search.improve(found)
            return found
        search.prove(walker.floor())
        while run.stats.nodes > due:
            before = run.stats.nodes
            next(beams)
            due += (THRIFT + 1) * (run.stats.nodes - before + 16)
    return None


def scouting(search: Priced, walkers: Walkers) -> Iterator[None]:
    """Pauses after each level."""
    beam, width = walkers.beam(), FIRST_WIDTH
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
            yield from repeat(None)
