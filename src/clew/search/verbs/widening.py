"""`best` with `dominance`: ever wider beams, until one has cut off nothing that could be better."""

from __future__ import annotations

from collections.abc import Hashable

from clew.engine.walkers.beam import Beam
from clew.engine.walkers.prices import NO_CEILING, Found, numbers_of
from clew.results import Best
from clew.search.run import Run
from clew.search.verbs.pricing import Job, Priced, Walkers

FIRST_WIDTH, NARROW = 8, 512  # Below that, a level takes about as long whatever its width.
DEEP = 1000  # levels, for which the first width is not worth a pass
DEEPEST = 1 << 16  # that the greedy path is followed


def wider(width: int, has_improved: bool) -> int:
    """A pass that finds nothing better suggests that only the proof is left."""
    return width * (4 if has_improved and width >= NARROW else 8)


def is_proof(beam: Beam) -> bool:
    """Whether a finished pass has missed no solution that is better than its own."""
    return not beam.dropped or bool(beam.best and not beam.dropped[0] < beam.best.cost)


def best(run: Run, amounts: int) -> Best | None:
    search = Priced(run, amounts, "beam")
    saved = search.resume()
    with search.stoppable():
        depth = 0 if search.is_over else greedy_depth(search)
    first = wider(FIRST_WIDTH, has_improved=False) if depth > DEEP else FIRST_WIDTH
    return search.finish([passes_from(search, saved.get("width", first), depth)])


def greedy_depth(search: Priced) -> int:
    """Take the cheapest child again and again, until one is a solution. Return how deep that
    goes, or 0 if it may have no end."""
    seen, most = set[Hashable](), min(DEEPEST, search.run.options.max_depth)
    with search.pricer() as pricer:
        state = pricer.root
        while len(seen) < most and (key := pricer.key(state)[0]) not in seen:
            seen.add(key)
            if not (offers := [*pricer.offers(state, NO_CEILING)]):
                return len(seen)
            label, state, price = min(offers, key=lambda offer: (not offer[0] & 1, offer[2]))
            pricer.link = pricer.link, label
            if label & 1:
                search.improve(Found(numbers_of(pricer.link), price))
                return len(seen)
            pricer.move_generator.report(search.run.tick)
    return 0


def passes_from(search: Priced, width: int | None, depth: int = 0) -> Job:
    """A job that goes on from its latest pass, if it is begun again in another engine."""
    start, stats = search.best, search.run.stats  # The first is what that pass began with.

    def widen(walkers: Walkers) -> None:
        nonlocal width, start
        beam = walkers.beam()
        beam.usual_depth = depth
        while True:
            search.note(width=width)
            beam.begin(width, start)
            while beam.levels:
                beam.advance()
                search.improve(beam.best)
                search.prove(beam.least())
                stats.workers = max(stats.workers, beam.busy)
            if not beam.dropped or (search.pricing.bound and is_proof(beam)):
                search.best = beam.best
                return
            width = None if beam.is_cramped else wider(width or 0, beam.best != start)
            start = beam.best

    return widen
